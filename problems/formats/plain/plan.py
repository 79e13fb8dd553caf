"""What another judge's settings file says about a folder of tests."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from problems.formats.plain.pairing import Case
from problems.reading.reader import Reader
from problems.reading.scores import share_evenly


@dataclass
class Batch:
    name: str
    cases: list[Case]
    rule: Literal["sum", "min", "max"]
    points: Decimal
    requires: tuple[str, ...] = ()


@dataclass
class Plan:
    path: str = ""  # Of the settings file.
    batches: list[Batch] = field(default_factory=list)  # Empty: pass-fail.
    cases: list[Case] = field(default_factory=list)  # Empty: every pair of files.
    time_ms: int | None = None
    memory_mib: int | None = None
    file_stem: str | None = None
    checker_args: tuple[str, ...] = ("case_sensitive",)
    checker: str | None = None
    interactor: str | None = None
    finds_checker: bool = True  # False: the settings choose, whatever files lie about.

    def beside(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.path), name))

    def one_limit(self, reader: Reader, what: str, values: Iterable[int | None]) -> int | None:
        distinct = set(filter(None, values))
        if len(distinct) > 1:
            reader.faults.error(self.path, f"a {what} that differs between tests is not supported")
        return max(distinct, default=None)


def fill_points(given: list[Decimal | None], total: Decimal) -> list[Decimal]:
    """Those that state no points share what the others leave."""
    left = max(total - sum(filter(None, given)), Decimal(0))
    shares = iter(share_evenly(left, given.count(None)))
    return [next(shares) if points is None else points for points in given]
