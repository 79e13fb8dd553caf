"""Hydro's subtasks, as listed or as told by the tests' names, and how it spreads their points."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from problems.formats.plain.hydro_config import Config, ListedCase, Subtask
from problems.formats.plain.pairing import EMPTY, Case
from problems.formats.plain.plan import FULL_SCORE, Batch, Plan, fill_points
from problems.reading.names import natural_key
from problems.reading.reader import Reader

_IN_SUBTASK = re.compile(r"(?<![0-9])([0-9]{1,9})[-_][0-9]+$")
_SubtaskCases = list[tuple[Subtask, list[Case]]]


def read_subtasks(
    reader: Reader, plan: Plan, config: Config, find: Callable[[], list[Case]]
) -> list[Subtask]:
    """Fills `plan.batches`, and returns the subtasks. `find` gives tests where none is listed."""
    subtasks = [
        subtask.model_copy(update={"id": subtask.id or str(number)})
        for number, subtask in enumerate(config.subtasks, 1)
    ]
    if config.cases:
        if subtasks:
            reader.faults.warn(plan.path, "`subtasks` is not used, since `cases` replaces it")
        subtasks = [Subtask(type="sum", cases=config.cases)]
    if any(subtask.cases for subtask in subtasks):
        plan.answer_key = "output"
        filled = [(subtask, _listed(reader, plan, subtask)) for subtask in subtasks]
    else:
        filled = _found(plan, subtasks, find())
    plan.states_scores = bool(config.subtasks) or any(case.score for case in config.cases)

    filled.sort(key=lambda each: natural_key(each[0].id or ""))
    # To Hydro, a score of 0 is no score.
    shares = fill_points([subtask.score or None for subtask, _ in filled], FULL_SCORE)
    for (subtask, cases), points in zip(filled, shares, strict=True):
        plan.batches.append(_batch(reader, plan.path, subtask, cases, points))
    return [subtask for subtask, _ in filled]


def _listed(reader: Reader, plan: Plan, subtask: Subtask) -> list[Case]:
    def locate(name: str, usual_folder: str) -> str:
        places = (plan.beside(name), plan.beside(f"{usual_folder}/{name}"))
        return reader.tree.first(*places) or places[0]

    def make_case(case: ListedCase) -> Case:
        given = locate(case.input, "input") if case.input else EMPTY
        return Case(given, locate(case.output, "output") if case.output else None, case.score)

    has_ids = all(case.id is not None for case in subtask.cases)
    ordered = sorted(subtask.cases, key=lambda case: case.id or 0) if has_ids else subtask.cases
    return [make_case(case) for case in ordered]


def _found(plan: Plan, stated: list[Subtask], found: list[Case]) -> _SubtaskCases:
    """2-3.in is in subtask 2, which is all or nothing. Any other test is in subtask 1."""
    cases = [case for case in found if not _is_unscored_sample(case)] or found
    if len(cases) < len(found):
        samples = [replace(case, points=Decimal(0)) for case in found if _is_unscored_sample(case)]
        plan.batches.append(Batch("sample", samples, "sum", Decimal(0)))
    filled: _SubtaskCases = [(subtask, []) for subtask in stated]
    by_id = {subtask.id: members for subtask, members in filled}
    for case in cases:
        match = _IN_SUBTASK.search(case.name)
        number = str(int(match[1])) if match else "1"
        if number not in by_id:
            by_id[number] = []
            filled.append((Subtask(id=number, type="min" if match else "sum"), by_id[number]))
        by_id[number].append(case)
    if not stated and len(filled) == 1:
        return [(filled[0][0].model_copy(update={"id": None}), cases)]
    return filled


def _is_unscored_sample(case: Case) -> bool:
    """Hydro would score sample1.in, but would find neither sample.in nor samples/1.in."""
    leaf = Case(posixpath.basename(case.input), None)
    return case.is_sample and not (leaf.is_sample and re.search("[0-9]", leaf.input))


def _batch(
    reader: Reader, path: str, subtask: Subtask, cases: list[Case], points: Decimal
) -> Batch:
    name = f"subtask{subtask.id}" if subtask.id else "secret"
    requires = tuple(f"subtask{other}" for other in subtask.requires)
    if not cases:
        reader.faults.error(path, f"subtask {subtask.id} has no tests; list them under `cases`")
    if subtask.score == 0 and points:
        reader.faults.warn(path, f"{name} is worth {points}, since to Hydro `score: 0` is no score")
    if subtask.type == "sum":
        shares = fill_points([case.points or None for case in cases], points)
        cases = [replace(case, points=share) for case, share in zip(cases, shares, strict=True)]
        worth = sum(shares, Decimal(0))
    else:
        worths = {case.points or points for case in cases} or {points}
        worth = min(points, *worths) if subtask.type == "min" else max(worths)
        if subtask.type == "max" and len(worths) > 1:
            reader.faults.error(path, f"in {name}, `max` of tests' own scores is not supported")
    if cases and worth != points:
        cause = f"the `{subtask.type}` of its tests' scores"
        reader.faults.warn(path, f"{name} is worth {worth}, {cause}, and not {points}")
    return Batch(name, cases, subtask.type, worth, requires)
