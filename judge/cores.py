"""Keeps all of a machine's workers and commands from running more programs than it has cores."""

import errno
import logging
import math
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

RETRY_S = 0.005
COURTESY_S = 0.05
QUIET_WAIT_S = 15
_is_held = ContextVar("is_held", default=False)

log = logging.getLogger(__name__)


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
        _wait_for_core(lock)
        token = _is_held.set(True)
        try:
            yield
        finally:
            _is_held.reset(token)


def _wait_for_core(lock: socket.socket) -> None:
    # Whoever holds `turn` is next, so one who has just left a core cannot snatch it back. The rest
    # still look now and then, in case the holder has been suspended.
    cores = sorted(os.sched_getaffinity(0))
    line = f"next-{cores[0]}-{len(cores)}"  # Who may use other cores does not wait behind us.
    with socket.socket(socket.AF_UNIX) as turn:
        is_next, quiet_until = False, time.monotonic() + QUIET_WAIT_S
        while True:
            is_next = is_next or _take(turn, line)
            if not is_next:
                time.sleep(COURTESY_S)
            if any(_take(lock, str(core)) for core in cores):
                return
            if time.monotonic() > quiet_until:
                log.info("Waiting for a core: other Adjudge jobs, running or suspended, have all.")
                quiet_until = math.inf
            time.sleep(RETRY_S)


def _take(lock: socket.socket, name: str) -> bool:
    try:
        lock.bind(f"\0adjudge-core-{name}")
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True
