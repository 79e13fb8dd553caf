"""Luogu's config.yml, which has an entry for each test's file."""

from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from problems.formats.plain.pairing import Case, find_tests
from problems.formats.plain.plan import FULL_SCORE, TRIMMED_LINES, Batch, Plan, fill_points
from problems.reading.reader import Reader
from problems.reading.settings import Milliseconds, Points, Settings, validate


class _Entry(Settings):
    unused_keys = "isPretest"

    time_ms: Milliseconds | None = Field(None, alias="timeLimit")
    memory_kib: Annotated[int, Field(gt=0, le=1 << 30)] | None = Field(None, alias="memoryLimit")
    score: Points | None = None
    subtask: int = Field(0, alias="subtaskId")


def is_luogu(values: dict[str, Any]) -> bool:
    return bool(values) and all("." in k and isinstance(v, dict) for k, v in values.items())


def read_luogu(reader: Reader, path: str, values: dict[str, Any]) -> Plan:
    plan = Plan(reader, path, checker_args=TRIMMED_LINES, points_scale="fraction")
    cases = find_tests(reader)
    entries = _entries(reader, plan, values, cases)

    def one_limit(key: str, unit: str, given: list[int | None]) -> int | None:
        limit = plan.one_limit(key, unit, given)
        without = [case.input for case, value in zip(cases, given, strict=True) if not value]
        if limit:
            cause = f"has no `{key}` in {path}, so gets the other tests' {limit} {unit}"
            reader.faults.warn_of_all(without, cause)
        return limit

    plan.time_ms = one_limit("timeLimit", "ms", [entry.time_ms for entry in entries])
    memory_kib = one_limit("memoryLimit", "KiB", [entry.memory_kib for entry in entries])
    plan.memory_mib = -(-memory_kib // 1024) if memory_kib else None
    plan.states_scores = any(entry.score is not None for entry in entries)

    batches: dict[int, Batch] = {}
    shares = fill_points([entry.score for entry in entries], FULL_SCORE)
    for case, entry, points in zip(cases, entries, shares, strict=True):
        empty = Batch(f"subtask{entry.subtask}", [], "sum", Decimal(0))
        batch = batches.setdefault(entry.subtask, empty)
        batch.cases.append(replace(case, points=points))
        batch.points += points
    plan.batches = [batches[number] for number in sorted(batches)]
    if len(batches) > 1:
        # Luogu keeps that rule on its site. Where every test carries its subtask's whole score,
        # and those make 100, only all-or-nothing fits.
        worths = [{case.points or Decimal(0) for case in batch.cases} for batch in plan.batches]
        is_whole = all(len(worth) == 1 for worth in worths) and sum(map(max, worths)) == FULL_SCORE
        for batch, worth in zip(plan.batches, worths, strict=True) if is_whole else ():
            batch.rule, batch.points = "min", max(worth)
        rule = "is all or nothing" if is_whole else "adds up its tests' scores"
        reader.faults.warn(path, f"does not say how subtasks are scored, so each {rule}")
    return plan


def _entries(reader: Reader, plan: Plan, values: dict[str, Any], cases: list[Case]) -> list[_Entry]:
    """A test's entry may be under the name of its input, of its answer, or of both."""
    by_file = {plan.beside(name): value for name, value in values.items()}
    entries = []
    for case in cases:
        first, second = by_file.get(case.input, {}), by_file.get(case.answer or "", {})
        for key in sorted(key for key in first if second.get(key, first[key]) != first[key]):
            reader.faults.error(plan.path, f"`{key}` differs for {case.input} and {case.answer}")
        entries.append(validate(first | second, _Entry, plan.path, reader.faults))
    for path in sorted(by_file.keys() - {path for c in cases for path in (c.input, c.answer)}):
        state = "part of no test" if path in reader.tree else "missing"
        reader.faults.error(plan.path, f"names {path}, which is {state}")
    return entries
