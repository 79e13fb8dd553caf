"""The keys of Hydro's config.yaml, and the older config.ini that stands in for it."""

import math
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from problems.reading.settings import Factor, Mebibytes, Milliseconds, Points, Settings, Words
from problems.reading.units import MEBIBYTES, SECONDS, amount

_MILLISECOND = SECONDS["ms"]
_TIME_UNITS = SECONDS | {"": _MILLISECOND, "m": _MILLISECOND, "u": SECONDS["us"]}
_LONGEST_MISTAKEN_MS = 20
_INI_FIELDS = 4  # The memory limit may be left out.


def _milliseconds(text: object) -> int:
    if (seconds := amount(text, _TIME_UNITS)) is None:
        raise ValueError("should be like 2s or 500ms")
    if 0 < (amount(text, {"": Decimal(1)}) or 0) <= _LONGEST_MISTAKEN_MS:
        raise ValueError(f"with no unit is in milliseconds; for seconds, write {text}s")
    return math.floor(seconds * 1000)


def _mebibytes(text: object) -> int:
    if (mebibytes := amount(text, MEBIBYTES | {"": Decimal(1)})) is None:
        raise ValueError("should be like 256m")
    return math.ceil(mebibytes)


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
    langs: Words = ()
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
