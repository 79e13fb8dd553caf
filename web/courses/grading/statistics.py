"""How a class did: the distribution of its marks, and the tests that it failed."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import undefer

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


def most_failed(
    policy: Policy, gradebook: Gradebook, assignment: Assignment, manifest: Callable[[str], Problem]
) -> list[FailedTest]:
    """Among the attempts that count, so that each student is counted once."""
    marks = (each for row in gradebook.rows for each in row.marks[assignment.id].problems.values())
    counted = [each.counted.attempt for each in marks if each.counted]
    unsolved = [attempt.id for attempt in counted if not attempt.is_solved]
    # Written into the statement, as they may outnumber the parameters that it can take.
    chosen = Submission.id.in_(bindparam("ids", unsolved, literal_execute=True))
    judged = select(Submission, Judging).join(Judging, IS_CURRENT).where(chosen)
    failures: dict[tuple[int, str], dict[int, Verdict]] = defaultdict(dict)  # Then by submission.
    for submission, judging in policy.db.execute(judged.options(undefer(Judging.report_json))):
        problem, assigned_id = manifest(judging.problem_version), submission.assignment_problem_id
        for test in shown_result(policy, submission, judging, problem, with_detail=False).tests:
            if assigned_id and test.verdict is not Verdict.AC:
                failures[assigned_id, test.name][submission.id] = test.verdict
    problems = {each.id: each for each in assignment.problems}
    students, found = Counter(attempt.assigned_id for attempt in counted), []
    for (assigned_id, name), verdicts in failures.items():
        verdict = statistics.mode(verdicts.values())
        example = max(number for number in verdicts if verdicts[number] is verdict)
        counts = len(verdicts), students[assigned_id]
        found.append(FailedTest(problems[assigned_id], name, *counts, verdict, example))
    return sorted(found, key=lambda each: (-each.failures, each.name))[:MOST_FAILED]
