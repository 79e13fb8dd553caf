"""DMOJ's init.yml."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from problems.formats.plain.pairing import Case
from problems.formats.plain.plan import Batch, Plan
from problems.reading.reader import Reader
from problems.reading.settings import Points, Settings, read_settings

_TOLERANCES = {
    "default": "float_tolerance",
    "absolute": "float_absolute_tolerance",
    "relative": "float_relative_tolerance",
}
_FLOAT_CHECKERS = {"floats": None, "floatsabs": "absolute", "floatsrel": "relative"}


class _Strict(Settings):
    refuses_unknown_keys = True
    unused_keys = "output_prefix_length output_limit_length wall_time_factor unicode nobigmath"


class _CheckerArgs(Settings):
    precision: int = Field(6, ge=0, le=30)
    error_mode: Literal["default", "absolute", "relative"] = "default"


class _Checker(_Strict):
    name: str = "standard"
    args: _CheckerArgs = _CheckerArgs()


class _Case(_Strict):
    input: str = Field("", alias="in")
    output: str = Field("", alias="out")
    points: Points | None = None
    batched: tuple["_Case", ...] = ()
    dependencies: tuple[int, ...] = ()


class _Init(_Strict):
    archive: str = ""
    points: Points = Decimal(1)
    checker: Annotated[
        _Checker, BeforeValidator(lambda v: {"name": v} if isinstance(v, str) else v)
    ] = _Checker()
    test_cases: tuple[_Case, ...] = ()


def read_dmoj(reader: Reader, path: str) -> Plan:
    init = read_settings(reader, path, _Init)
    plan = Plan(path, finds_checker=False)
    if init.archive and plan.beside(init.archive) in reader.tree.files:
        reader.unpack_beside(plan.beside(init.archive))
    name, args = init.checker.name, init.checker.args
    if name in _FLOAT_CHECKERS:
        flag = _TOLERANCES[_FLOAT_CHECKERS[name] or args.error_mode]
        plan.checker_args += (flag, f"1e-{args.precision}")
    elif name == "identical":
        plan.checker_args += ("space_change_sensitive",)
    elif name != "standard":
        reader.faults.error(path, f"the checker `{name}` is not supported")
    if not init.test_cases and not reader.faults.errors:
        reader.faults.warn(path, "lists no `test_cases`, so the problem is pass-fail")

    def make_case(case: _Case, points: Decimal | None = None) -> Case:
        return Case(
            plan.beside(case.input), plan.beside(case.output) if case.output else None, points
        )

    batch_count = 0
    for number, entry in enumerate(init.test_cases, 1):
        points = init.points if entry.points is None else entry.points
        if entry.batched:
            batch_count += 1
            requires = tuple(f"batch{other}" for other in entry.dependencies)
            cases = [make_case(case) for case in entry.batched]
            plan.batches.append(Batch(f"batch{batch_count}", cases, "min", points, requires))
            continue
        if not plan.batches or plan.batches[-1].rule != "sum":
            name = f"tests{number}" if plan.batches else "tests"
            plan.batches.append(Batch(name, [], "sum", Decimal(0)))
        plan.batches[-1].cases.append(make_case(entry, points))
        plan.batches[-1].points += points
    return plan
