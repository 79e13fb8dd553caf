"""How a class did: the spread of its marks, and the tests that it failed."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from checkers.outcome import Verdict
from problems.model import Problem
from web.accounts.tables import User
from web.courses.assignments import Sheet, Slot
from web.courses.book import Book
from web.courses.marking import Total
from web.submissions.results import shown_result
from web.submissions.tables import IS_CURRENT, Judging, Submission

BINS = 10
MOST_FAILED = 10


class Spread(NamedTuple):
    """In percent. Each bin includes its lower bound, and the last has 100 and above too."""

    bins: list[int]
    mean: Decimal
    median: Decimal


class FailedTest(NamedTuple):
    slot: Slot
    name: str
    failures: int
    students: int  # Those with a counted attempt at the problem.
    verdict: Verdict  # The commonest.
    example_id: int  # A submission that fails so.


def spread_of(totals: Iterable[Total]) -> Spread | None:
    percents = [each.points * 100 / each.possible for each in totals if each.possible]
    if not percents:
        return None
    counts = Counter(min(BINS - 1, int(percent * BINS / 100)) for percent in percents)
    bins = [counts[number] for number in range(BINS)]
    return Spread(bins, statistics.mean(percents), statistics.median(percents))


def counted_ids(book: Book, sheet: Sheet) -> list[int]:
    return [
        task.counted.attempt.id
        for line in book.lines
        for task in line.marks[sheet.id].tasks.values()
        if task.counted
    ]


def most_failed(
    db: Session, viewer: User, book: Book, sheet: Sheet, manifest: Callable[[str], Problem]
) -> list[FailedTest]:
    """Among the attempts that count, so that each student is counted once."""
    slots = {slot.task.id: slot for slot in sheet.slots}
    students = Counter[int]()
    failures: dict[tuple[int, str], Counter[Verdict]] = {}
    examples = {}
    counted = counted_ids(book, sheet)
    for start in range(0, len(counted) or 1, _IDS_AT_ONCE):
        judged = select(Submission, Judging).join(Judging, IS_CURRENT)
        judged = judged.where(Submission.id.in_(counted[start : start + _IDS_AT_ONCE]))
        for submission, judging in db.execute(judged.options(undefer(Judging.report_json))):
            task_id = submission.task_id or 0
            students[task_id] += 1
            if judging.solved:
                continue
            result = shown_result(viewer, submission, judging, manifest(judging.problem_version))
            for test in result.tests:
                if test.verdict is not Verdict.AC:
                    failures.setdefault((task_id, test.name), Counter())[test.verdict] += 1
                    examples[task_id, test.name, test.verdict] = submission.id
    found = []
    for (task_id, name), verdicts in failures.items():
        ((verdict, _),) = verdicts.most_common(1)
        example = examples[task_id, name, verdict]
        found.append(
            FailedTest(slots[task_id], name, verdicts.total(), students[task_id], verdict, example)
        )
    return sorted(found, key=lambda each: (-each.failures, each.name))[:MOST_FAILED]


_IDS_AT_ONCE = 30_000  # SQLite takes 32,766 values in a statement.
