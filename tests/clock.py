"""Moves this process's wall clock. It is put right after each test."""

from contextlib import ExitStack
from datetime import timedelta

import time_machine

_travels = ExitStack()


def advance_clock(duration=timedelta(), /, **units):
    """Takes a `timedelta`, or its arguments."""
    _travels.enter_context(time_machine.travel(duration + timedelta(**units)))


def stop_clock():
    _travels.enter_context(time_machine.travel(timedelta(), tick=False))


def reset_clock():
    _travels.close()
