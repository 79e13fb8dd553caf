"""Keeps all of a machine's workers and commands from running more programs than it has cores."""

import errno
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

RETRY_S = 0.005
_is_held = ContextVar("is_held", default=False)


def core_count() -> int:
    return len(os.sched_getaffinity(0))


@contextmanager
def one_core() -> Iterator[None]:
    """Waits for a free core. A thread that has one already keeps it."""
    if _is_held.get():
        yield
        return
    # An abstract socket's name is a lock that needs no file and no rights, and dies with its owner.
    with socket.socket(socket.AF_UNIX) as lock:
        while not any(_take(lock, core) for core in os.sched_getaffinity(0)):
            time.sleep(RETRY_S)
        token = _is_held.set(True)
        try:
            yield
        finally:
            _is_held.reset(token)


def _take(lock: socket.socket, core: int) -> bool:
    try:
        lock.bind(f"\0adjudge-core-{core}")
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True
