"""Hydro's config.yaml."""

import math
import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from problems.formats.plain.pairing import Case
from problems.formats.plain.plan import Batch, Plan, fill_points
from problems.reading.reader import Reader
from problems.reading.settings import Mebibytes, Milliseconds, Points, Settings, validate


def _amount(units: dict[str, float], example: str) -> BeforeValidator:
    def parse(text: object) -> int:
        match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) *([a-z]*)", str(text).lower())
        if not match or match[2] not in units:
            raise ValueError(f"should be like {example}")
        return math.ceil(Decimal(match[1]) * Decimal(units[match[2]]))

    return BeforeValidator(parse)


_MEMORY_UNITS = {"": 1.0} | {
    prefix + rest: size
    for prefix, size in (("k", 1 / 1024), ("m", 1), ("g", 1024))
    for rest in ("", "b", "ib")
}
_Time = Annotated[Milliseconds, _amount({"": 1, "ms": 1, "s": 1000}, "2s or 500ms")]
_Memory = Annotated[Mebibytes, _amount(_MEMORY_UNITS, "256m")]
_Source = Annotated[str, BeforeValidator(lambda v: v.get("file") if isinstance(v, dict) else v)]
_TYPES = {"submit_answer": "output-only", "objective": "quiz", "remote_judge": "remotely judged"}


class _Limited(Settings):
    refuses_unknown_keys = True

    time: _Time | None = None
    memory: _Memory | None = None
    score: Points | None = None


class _Case(_Limited):
    unused_keys = "id"

    input: str = ""
    output: str = ""


class _Subtask(_Limited):
    id: str | None = None
    type: Literal["min", "max", "sum"] = "min"
    requires: tuple[str, ...] = Field((), alias="if")
    cases: tuple[_Case, ...] = ()


class _Config(_Limited):
    unused_keys = "detail validator langs judge_extra_files"

    type: str = "default"
    filename: Annotated[str, Field(pattern=r"^[^/\x00]*$", max_length=60)] = ""
    checker_type: str = "default"
    checker: _Source = ""
    interactor: _Source = ""
    user_extra_files: tuple[str, ...] = ()
    cases: tuple[_Case, ...] = ()
    subtasks: tuple[_Subtask, ...] = ()


def read_hydro(reader: Reader, path: str, values: dict[str, Any]) -> Plan:
    faults = reader.faults
    config = validate(values, _Config, path, faults)
    plan = Plan(path, file_stem=config.filename or None)
    plan.finds_checker = not config.model_fields_set & {"checker_type", "type"}
    if config.type == "interactive":
        plan.interactor = plan.beside(config.interactor or "interactor.cpp")
    elif config.type != "default":
        faults.error(path, f"{_TYPES.get(config.type, config.type)} problems are not supported")
    if config.user_extra_files:
        faults.error(path, "`user_extra_files` is not supported")
    if config.checker_type == "testlib" or (config.checker and plan.finds_checker):
        plan.checker = plan.beside(config.checker or "checker.cpp")
    elif config.checker_type == "strict":
        plan.checker_args += ("space_change_sensitive",)
    elif config.checker_type != "default":
        faults.error(path, f"{config.checker_type} checkers are not supported; use testlib")

    def make_case(case: _Case) -> Case:
        answer = plan.beside(case.output) if case.output not in ("", "/dev/null") else None
        return Case(plan.beside(case.input), answer, case.score)

    subtasks = config.subtasks
    if not subtasks and any(case.score is not None for case in config.cases):
        subtasks = (_Subtask(type="sum", cases=config.cases),)
    plan.cases = [make_case(case) for case in config.cases]
    shares = fill_points([subtask.score for subtask in subtasks], Decimal(100))
    for number, (subtask, points) in enumerate(zip(subtasks, shares, strict=True), 1):
        if not subtask.cases:
            faults.error(path, f"subtask {subtask.id or number} lists no `cases`")
        requires = tuple(f"subtask{name}" for name in subtask.requires)
        cases = [make_case(case) for case in subtask.cases]
        name = f"subtask{subtask.id or number}"
        plan.batches.append(Batch(name, cases, subtask.type, points, requires))

    levels: list[tuple[_Limited, ...]] = [(c, s, config) for s in subtasks for c in s.cases]
    levels = levels or [(case, config) for case in config.cases] or [(config,)]
    times = (next(filter(None, (each.time for each in level)), None) for level in levels)
    sizes = (next(filter(None, (each.memory for each in level)), None) for level in levels)
    plan.time_ms = plan.one_limit(reader, "time limit", times)
    if plan.time_ms and plan.time_ms <= 20:
        meant = f"if seconds were meant, write {plan.time_ms}s"
        faults.error(path, f"a `time` with no unit is in milliseconds; {meant}")
    plan.memory_mib = plan.one_limit(reader, "memory limit", sizes)
    return plan
