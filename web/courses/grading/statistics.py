"""How a class did: the spread of its marks, and the tests that it failed."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, undefer

from checkers.outcome import Verdict
from problems.model import Problem
from web.access.policy import Policy
from web.courses.grading.gradebook import Gradebook
from web.courses.grading.marking import Total
from web.courses.tables import Assignment, AssignmentProblem
from web.submissions.results import shown_result
from web.submissions.tables import IS_CURRENT, Judging, Submission

BINS = 10
MOST_FAILED = 10


class Distribution(NamedTuple):
    """In percent. Each bin includes its lower bound, and the last has 100 and above too."""

    bins: list[int]
    mean: Decimal
    median: Decimal


class FailedTest(NamedTuple):
    assigned: AssignmentProblem
    name: str
    failures: int
    students: int  # Those with a counted attempt at the problem.
    verdict: Verdict  # The commonest.
    example_id: int  # A submission that fails so.


def distribution_of(totals: Iterable[Total]) -> Distribution | None:
    percents = [each.points * 100 / each.possible for each in totals if each.possible]
    if not percents:
        return None
    counts = Counter(min(BINS - 1, int(percent * BINS / 100)) for percent in percents)
    bins = [counts[number] for number in range(BINS)]
    return Distribution(bins, statistics.mean(percents), statistics.median(percents))


def counted_ids(gradebook: Gradebook, assignment: Assignment) -> list[int]:
    return [
        each.counted.attempt.id
        for row in gradebook.rows
        for each in row.marks[assignment.id].problems.values()
        if each.counted
    ]


def most_failed(
    policy: Policy, gradebook: Gradebook, assignment: Assignment, manifest: Callable[[str], Problem]
) -> list[FailedTest]:
    """Among the attempts that count, so that each student is counted once."""
    problems = {each.id: each for each in assignment.problems}
    students = Counter[int]()
    failures: dict[tuple[int, str], Counter[Verdict]] = {}
    examples: dict[tuple[int, str, Verdict], int] = {}
    for submission, judging in _judged(policy.db, counted_ids(gradebook, assignment)):
        assigned_id = submission.assignment_problem_id or 0
        students[assigned_id] += 1
        if judging.solved:
            continue
        problem = manifest(judging.problem_version)
        for test in shown_result(policy, submission, judging, problem, with_detail=False).tests:
            if test.verdict is not Verdict.AC:
                failures.setdefault((assigned_id, test.name), Counter())[test.verdict] += 1
                examples[assigned_id, test.name, test.verdict] = submission.id
    found = []
    for (assigned_id, name), verdicts in failures.items():
        ((verdict, _),) = verdicts.most_common(1)
        counts, example = (
            (verdicts.total(), students[assigned_id]),
            examples[assigned_id, name, verdict],
        )
        found.append(FailedTest(problems[assigned_id], name, *counts, verdict, example))
    return sorted(found, key=lambda each: (-each.failures, each.name))[:MOST_FAILED]


def _judged(db: Session, submission_ids: list[int]) -> Iterable[tuple[Submission, Judging]]:
    # Written into the statement, as they may outnumber the parameters that it can take.
    chosen = Submission.id.in_(bindparam("ids", submission_ids, literal_execute=True))
    judged = select(Submission, Judging).join(Judging, IS_CURRENT).where(chosen)
    return db.execute(judged.options(undefer(Judging.report_json)))
