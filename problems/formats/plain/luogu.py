"""Luogu's config.yml, which has an entry for each test's file."""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from problems.formats.plain.pairing import Case
from problems.formats.plain.plan import Batch, Plan, fill_points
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


def read_luogu(reader: Reader, path: str, values: dict[str, Any], cases: list[Case]) -> Plan:
    plan = Plan(path)
    by_file = {}
    for name, value in values.items():
        by_file[plan.beside(name)] = validate(value, _Entry, path, reader.faults)
        if plan.beside(name) not in reader.tree:
            reader.faults.error(path, f"names {name}, which is missing")
    entries = [by_file.get(c.input) or by_file.get(c.answer or "") or _Entry() for c in cases]
    plan.time_ms = plan.one_limit(reader, "time limit", (entry.time_ms for entry in entries))
    memory_kib = plan.one_limit(reader, "memory limit", (entry.memory_kib for entry in entries))
    plan.memory_mib = -(-memory_kib // 1024) if memory_kib else None
    if all(entry.score is None for entry in entries):
        return plan

    batches: dict[int, Batch] = {}
    shares = fill_points([entry.score for entry in entries], Decimal(100))
    for case, entry, points in zip(cases, entries, shares, strict=True):
        empty = Batch(f"subtask{entry.subtask}", [], "sum", Decimal(0))
        batch = batches.setdefault(entry.subtask, empty)
        batch.cases.append(Case(case.input, case.answer, points))
        batch.points += points
    plan.batches = [batches[number] for number in sorted(batches)]
    if len(batches) > 1:
        # Luogu keeps that rule on its site. Where every test carries its subtask's whole score,
        # and those make 100, only all-or-nothing fits.
        worths = [{case.points or Decimal(0) for case in batch.cases} for batch in plan.batches]
        is_whole = all(len(worth) == 1 for worth in worths) and sum(map(max, worths)) == 100
        for batch, worth in zip(plan.batches, worths, strict=True) if is_whole else ():
            batch.rule, batch.points = "min", max(worth)
        rule = "is all or nothing" if is_whole else "adds up its tests' scores"
        reader.faults.warn(path, f"does not say how subtasks are scored, so each {rule}")
    return plan
