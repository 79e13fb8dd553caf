"""Adds up the time that this process and the programs in its boxes have used."""

import time

from judge.sandbox.command import Measurement, Stop

_boxes_us = 0


def count(measurement: Measurement) -> None:
    """A program that slept past its limit counts in full, or sleeping would cost nothing."""
    global _boxes_us
    _boxes_us += measurement.wall_us if measurement.stop is Stop.WALL else measurement.cpu_us


def used_cpu_s() -> float:
    """Only differences mean anything. A busy machine does not make them larger."""
    return time.process_time() + _boxes_us / 1e6
