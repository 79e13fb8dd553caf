"""Side-by-side timing."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    measured: float
    baseline: float
    unit: str
    target: float | None = None  # The ratio to stay under. None: shown only for scale.

    @property
    def ratio(self) -> float:
        return self.measured / self.baseline

    @property
    def is_missed(self) -> bool:
        return self.target is not None and self.ratio > self.target


def median_ms(rounds: int, ways: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """Takes the ways in turn, so that a change in the machine's speed touches all alike."""
    times_ms: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(rounds):
        for name, way in ways.items():
            started_s = time.perf_counter()
            way()
            times_ms[name].append((time.perf_counter() - started_s) * 1000)
    return {name: statistics.median(times) for name, times in times_ms.items()}
