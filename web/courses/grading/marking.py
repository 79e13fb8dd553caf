"""One student's marks, as a pure function of their work and the rules.

All arithmetic is exact. A problem's points are rounded once, half up, to hundredths.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from web.catalog.groups import GroupScores
from web.courses.assignments.deadlines import Deadline, deadline_of
from web.courses.grading.rules import ZERO, Attempt, Counting, Credit, Rules, TaskRules, Work

CACHED_WORTHS = 20_000
_NO_WORK = Work()
_Weights = tuple[Decimal | None, ...]  # One for each of an attempt's groups.


class Status(StrEnum):
    AWAITED = "awaited"  # Nothing is handed in, and there is still time.
    MISSING = "missing"
    PENDING = "pending"  # A submission with no result may yet change the mark.
    MARKED = "marked"
    EXCUSED = "excused"


class Valued(NamedTuple):
    attempt: Attempt
    late_days: int
    penalty_percent: Decimal
    earned: Decimal | None  # Before the penalty. None: there is no telling yet.
    points: Decimal | None


class TaskMark(NamedTuple):
    attempts: tuple[Valued, ...]  # In order, without those that came after the close.
    counted: Valued | None
    is_pending: bool

    @property
    def points(self) -> Decimal:
        return (self.counted and self.counted.points) or ZERO


class Mark(NamedTuple):
    status: Status
    points: Decimal | None  # Only when it is missing or marked.
    possible: Decimal
    deadline: Deadline
    tasks: dict[int, TaskMark]
    adjustment: Decimal | None
    grace_days_usable: int
    grace_days_spent: int

    @property
    def late_days(self) -> int:
        counted = (task.counted.late_days for task in self.tasks.values() if task.counted)
        return max(counted, default=0)


class Transcript(NamedTuple):
    marks: dict[int, Mark]  # By assignment.
    grace_days_left: int


class Total(NamedTuple):
    points: Decimal
    possible: Decimal

    @property
    def percent(self) -> Decimal | None:
        return rescaled(self.points, self.possible, Decimal(100)) if self.possible else None


def transcript(
    assignments: Sequence[Rules],
    works: Mapping[int, Work],
    grace_days: int,
    zone: ZoneInfo,
    now: datetime,
) -> Transcript:
    """Grace days go to the assignments in the order of the student's own due times."""
    queue = []
    for rules in assignments:
        work = works.get(rules.id, _NO_WORK)
        deadline = deadline_of(rules.due_at, rules.closes_at, work.extended_to, zone)
        queue.append((deadline, rules, work))
    queue.sort(key=lambda each: (each[0].due_at, each[1].id))
    marks = {}
    is_balance_unsure = False
    for deadline, rules, work in queue:
        cap = grace_days if rules.max_grace_days is None else rules.max_grace_days
        mark = _mark(rules, work, deadline, min(grace_days, cap), now)
        is_late = any(each.late_days for task in mark.tasks.values() for each in task.attempts)
        if is_late and is_balance_unsure and mark.status is Status.MARKED:
            mark = mark._replace(status=Status.PENDING, points=None)
        if is_late and mark.grace_days_usable and mark.status is Status.PENDING:
            is_balance_unsure = True
        grace_days -= mark.grace_days_spent
        marks[rules.id] = mark
    return Transcript(marks, grace_days)


def total(marks: Iterable[Mark]) -> Total:
    """Of those that have points."""
    known = [(mark.points, mark.possible) for mark in marks if mark.points is not None]
    return Total(sum((p for p, _ in known), ZERO), sum((p for _, p in known), ZERO))


def penalty_percent(rules: Rules, late_days: int, grace_days: int) -> Decimal:
    return min(Decimal(100), rules.penalty_percent * max(0, late_days - grace_days))


def group_shares(task: TaskRules, scores: GroupScores) -> list[tuple[Fraction, Fraction]]:
    """What each group earns and could earn, as parts of the problem. Empty: there is no telling."""
    return _shares(task.credit, _weights(task, scores), scores)


def rounded(points: Fraction) -> Decimal:
    return Decimal((points.numerator * 200 + points.denominator) // (points.denominator * 2)) / 100


def rescaled(points: Decimal, out_of: Decimal, to: Decimal) -> Decimal:
    return points if out_of == to else rounded(Fraction(points) * Fraction(to) / Fraction(out_of))


def _mark(rules: Rules, work: Work, deadline: Deadline, grace_days: int, now: datetime) -> Mark:
    in_time = sorted(attempt for attempt in work.attempts if attempt.at <= deadline.closes_at)
    tasks = {
        task.id: _task_mark(
            rules,
            task,
            [
                _valued(rules, task, a, deadline, grace_days)
                for a in in_time
                if a.task_id == task.id
            ],
        )
        for task in rules.tasks
    }
    if rules.has_secret_tests:
        spenders = [task.attempts[-1] for task in tasks.values() if task.attempts]
    else:
        spenders = [task.counted for task in tasks.values() if task.counted and task.points]
    spent = min(grace_days, max((each.late_days for each in spenders), default=0))

    points = None
    if work.is_excused:
        status, spent = Status.EXCUSED, 0
    elif any(task.is_pending for task in tasks.values()):
        status = Status.PENDING
    elif in_time or work.adjustment is not None:
        earned = sum((task.points for task in tasks.values()), work.adjustment or ZERO)
        status, points = Status.MARKED, max(ZERO, earned)
    elif now > deadline.closes_at:
        status, points = Status.MISSING, ZERO
    else:
        status = Status.AWAITED
    return Mark(status, points, rules.points, deadline, tasks, work.adjustment, grace_days, spent)


def _valued(
    rules: Rules, task: TaskRules, attempt: Attempt, deadline: Deadline, grace_days: int
) -> Valued:
    late_days = deadline.late_days(attempt.at)
    penalty = penalty_percent(rules, late_days, grace_days)
    scores, worth = attempt.scores, None
    if scores is not None and task.credit is Credit.PROBLEM:
        whole = Fraction(task.points if attempt.is_solved else 0)
        worth = rounded(whole), _less(whole, penalty)
    elif scores is not None:
        worth = _worth(task.points, penalty, task.credit, _weights(task, scores), scores)
    return Valued(attempt, late_days, penalty, *(worth or (None, None)))


@lru_cache(CACHED_WORTHS)
def _worth(
    points: Decimal, penalty: Decimal, credit: Credit, weights: _Weights, scores: GroupScores
) -> tuple[Decimal, Decimal] | None:
    """Before and after the penalty. Fractions are slow, and a class has few different scores."""
    if not (shares := _shares(credit, weights, scores)):
        return None
    exact = Fraction(points) * sum(earned for earned, _ in shares)
    return rounded(exact), _less(exact, penalty)


def _weights(task: TaskRules, scores: GroupScores) -> _Weights:
    given = task.weights
    return tuple(group.possible if given is None else given.get(group.name) for group in scores)


def _shares(
    credit: Credit, weights: _Weights, scores: GroupScores
) -> list[tuple[Fraction, Fraction]]:
    known = [Fraction(weight) for weight in weights if weight is not None]
    if len(known) < len(scores) or not any(known) or any(group.possible <= 0 for group in scores):
        return []
    shares, whole = [], sum(known)
    for group, weight in zip(scores, known, strict=True):
        passed = Fraction(group.earned >= group.possible)
        if credit is Credit.TEST and 0 < group.earned < group.possible:
            passed = Fraction(group.earned) / Fraction(group.possible)
        shares.append((passed * weight / whole, weight / whole))
    return shares


def _task_mark(rules: Rules, task: TaskRules, attempts: list[Valued]) -> TaskMark:
    known = [each for each in attempts if each.points is not None]
    if rules.counting is Counting.LAST:
        is_pending = bool(attempts) and attempts[-1].points is None
        return TaskMark(tuple(attempts), known[-1] if known else None, is_pending)
    # Of equals the earliest counts, since it spends the fewest grace days.
    best = max(known, key=lambda each: each.points or ZERO, default=None)

    def might_count(unknown: Valued) -> bool:
        if best is None or best.points is None or rules.has_secret_tests:
            return True
        ceiling = _less(Fraction(task.points), unknown.penalty_percent)
        return (ceiling, -unknown.late_days) > (best.points, -best.late_days)

    is_pending = any(might_count(each) for each in attempts if each.points is None)
    return TaskMark(tuple(attempts), best, is_pending)


def _less(points: Fraction, penalty: Decimal) -> Decimal:
    return rounded(points * Fraction(100 - penalty) / 100)
