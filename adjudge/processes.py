"""Child processes that are restarted when they die, and that never outlive their parent."""

import ctypes
import logging
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import NoReturn, Self

from adjudge.errors import UNUSABLE, CommandError, explain_errors

STOP_PATIENCE_S = 8
RESTART_PAUSE_S = 1
_PR_SET_PDEATHSIG = 1
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

log = logging.getLogger(__name__)


@dataclass
class _Child:
    name: str
    work: Callable[[], None]
    restarts: bool
    process: BaseProcess


class Children:
    """Within the block, Ctrl-C and SIGTERM raise SystemExit. Leaving it stops every child."""

    def __init__(self, *, stop_in_turn: bool = False) -> None:
        """Unless they stop in turn, in the order of their starts, all are told to at once."""
        self._stop_in_turn = stop_in_turn
        self._children: list[_Child] = []

    def __enter__(self) -> Self:
        for number in _STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, _exit)
        return self

    def __exit__(self, *_: object) -> None:
        _ignore_stop_signals()
        # Told later, a worker would claim what another has just handed back, and strand it.
        for child in () if self._stop_in_turn else self._children:
            child.process.terminate()
        for child in self._children:
            if self._stop_in_turn:
                child.process.terminate()
            child.process.join(STOP_PATIENCE_S)
            child.process.kill()
            child.process.join()

    def start(self, name: str, work: Callable[[], None], *, restarts: bool = True) -> None:
        self._children.append(_Child(name, work, restarts, _fork(name, work)))

    def supervise(self, seconds: float) -> None:
        """Waits that long, or until a child has ended."""
        wait([child.process.sentinel for child in self._children], seconds)
        for child in [child for child in self._children if not child.process.is_alive()]:
            status = child.process.exitcode
            if not child.restarts:
                self._children.remove(child)
            elif status == UNUSABLE:
                raise CommandError(f"The {child.name} cannot run, for the reason above.")
            else:
                log.warning("The %s ended with status %s; starting it again.", child.name, status)
                time.sleep(RESTART_PAUSE_S)
                child.process = _fork(child.name, child.work)


def _fork(name: str, work: Callable[[], None]) -> BaseProcess:
    parent = os.getpid()

    def run() -> None:
        os.setpgid(0, 0)  # Ctrl-C then reaches only the parent, which stops us in order.
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, _exit)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        if os.getppid() == parent:
            with explain_errors():
                work()

    process = multiprocessing.get_context("fork").Process(target=run, name=name)
    process.start()
    return process


def _exit(*_: object) -> NoReturn:
    _ignore_stop_signals()
    raise SystemExit(0)


def _ignore_stop_signals() -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
