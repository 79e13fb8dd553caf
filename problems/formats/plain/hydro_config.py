"""The keys of Hydro's config.yaml, and the older config.ini that stands in for it."""

import math
import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from problems.reading.settings import Factor, Mebibytes, Milliseconds, Points, Settings

_AMOUNT = re.compile(r"([0-9]{1,9}(?:\.[0-9]{0,9})?) *([a-z]*)")
_TIME_UNITS = {"": 1, "m": 1, "ms": 1, "s": 1000, "u": Decimal("0.001"), "us": Decimal("0.001")}
_MEMORY_UNITS = {"": Decimal(1)} | {
    prefix + rest: Decimal(1024) ** power
    for prefix, power in (("k", -1), ("m", 0), ("g", 1))
    for rest in ("", "b", "ib")
}
_LONGEST_MISTAKEN_MS = 20
_INI_FIELDS = 4  # The memory limit may be left out.


def _milliseconds(text: object) -> int:
    match = _AMOUNT.fullmatch(str(text).lower())
    if not match or match[2] not in _TIME_UNITS:
        raise ValueError("should be like 2s or 500ms")
    if not match[2] and 0 < Decimal(match[1]) <= _LONGEST_MISTAKEN_MS:
        raise ValueError(f"with no unit is in milliseconds; for seconds, write {match[1]}s")
    return math.floor(Decimal(match[1]) * Decimal(str(_TIME_UNITS[match[2]])))


def _mebibytes(text: object) -> int:
    match = _AMOUNT.fullmatch(str(text).lower())
    if not match or match[2] not in _MEMORY_UNITS:
        raise ValueError("should be like 256m")
    return math.ceil(Decimal(match[1]) * _MEMORY_UNITS[match[2]])


_Source = Annotated[str, BeforeValidator(lambda v: v.get("file") if isinstance(v, dict) else v)]


class Limited(Settings):
    refuses_unknown_keys = True

    time: Annotated[Milliseconds, BeforeValidator(_milliseconds)] | None = None
    memory: Annotated[Mebibytes, BeforeValidator(_mebibytes)] | None = None


class ListedCase(Limited):
    id: int | None = None
    input: str = ""
    output: str = ""
    score: Points | None = None


class Subtask(Limited):
    id: str | None = None
    type: Literal["min", "max", "sum"] = "min"
    score: Points | None = None
    requires: tuple[str, ...] = Field((), alias="if")
    cases: tuple[ListedCase, ...] = ()


class Config(Limited):
    # Hydro does not use `score`, and uses the last five only in kinds of problem that we refuse.
    unused_keys = "detail key score template subType target manager num_processes answers"

    type: str = "default"
    redirect: str = ""
    multi_pass: int = 1
    filename: Annotated[str, Field(pattern=r"^[^/\x00]*$", max_length=60)] = ""
    checker_type: str = ""
    checker: _Source = ""
    interactor: _Source = ""
    validator: _Source = ""
    user_extra_files: tuple[str, ...] = ()
    judge_extra_files: tuple[str, ...] = ()
    langs: tuple[str, ...] = ()
    time_limit_rate: dict[str, Factor] = Field(default_factory=dict)
    memory_limit_rate: dict[str, Factor] = Field(default_factory=dict)
    cases: tuple[ListedCase, ...] = ()
    subtasks: tuple[Subtask, ...] = ()


def values_of_ini(text: str) -> dict[str, Any] | None:
    """A count, then `input|output|seconds|score|KiB` for each test. None for any other text."""
    count, *lines = [line.strip() for line in text.strip().splitlines()] or [""]
    rows = [line.split("|") for line in lines if line]
    if count != str(len(rows)) or not rows or min(map(len, rows)) < _INI_FIELDS:
        return None
    cases = [
        {"input": given, "output": answer, "time": f"{seconds}s", "score": score}
        | ({"memory": f"{rest[0]}k"} if rest and rest[0].isdigit() else {})
        for given, answer, seconds, score, *rest in rows
    ]
    return {"cases": cases}
