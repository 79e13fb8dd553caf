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

from judge.report import Visibility
from web.catalog.groups import GroupScores
from web.courses.assignments.deadlines import Deadline, deadline_of
from web.courses.grading.rules import (
    ZERO,
    Attempt,
    Counting,
    Credit,
    ProblemRules,
    Rules,
    StudentWork,
)

CACHED_SCORES = 20_000
_NO_WORK = StudentWork()
_Weights = tuple[Decimal | None, ...]  # One for each of an attempt's groups.


class Status(StrEnum):
    NOT_SUBMITTED = "not_submitted"  # Nothing is handed in, and there is still time.
    MISSING = "missing"
    PENDING = "pending"  # A submission with no result may yet change the mark.
    MARKED = "marked"
    EXCUSED = "excused"


class ScoredAttempt(NamedTuple):
    attempt: Attempt
    late_days: int
    penalty_percent: Decimal
    earned: Decimal | None  # Before the penalty. None: there is no telling yet.
    points: Decimal | None


class ProblemMark(NamedTuple):
    attempts: tuple[ScoredAttempt, ...]  # In order, without those that came after the close.
    counted: ScoredAttempt | None
    is_pending: bool

    @property
    def points(self) -> Decimal:
        return (self.counted and self.counted.points) or ZERO


class Mark(NamedTuple):
    status: Status
    points: Decimal | None  # Only when it is missing or marked.
    possible: Decimal
    deadline: Deadline
    problems: dict[int, ProblemMark]
    adjustment: Decimal | None
    grace_days_usable: int
    grace_days_spent: int
    awaits_regrade: bool = False  # Judging the student's work again could change it.

    @property
    def has_attempts(self) -> bool:
        return any(problem.attempts for problem in self.problems.values())

    @property
    def late_days(self) -> int:
        counted = (each.counted.late_days for each in self.problems.values() if each.counted)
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
    works: Mapping[int, StudentWork],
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
    is_balance_unsure = is_balance_outdated = False
    for deadline, rules, work in queue:
        cap = grace_days if rules.max_grace_days is None else rules.max_grace_days
        mark = _mark(rules, work, deadline, min(grace_days, cap), now)
        is_late = any(each.late_days for own in mark.problems.values() for each in own.attempts)
        if is_late and is_balance_unsure and mark.status is Status.MARKED:
            mark = mark._replace(status=Status.PENDING, points=None)
        if is_late and mark.grace_days_usable and mark.status is Status.PENDING:
            is_balance_unsure = True
        if not work.is_excused and (work.is_outdated or (is_late and is_balance_outdated)):
            mark = mark._replace(awaits_regrade=True)
            is_balance_outdated |= is_late and mark.grace_days_usable > 0
        grace_days -= mark.grace_days_spent
        marks[rules.id] = mark
    return Transcript(marks, grace_days)


def total(marks: Iterable[Mark]) -> Total:
    """Of those that have points."""
    known = [(mark.points, mark.possible) for mark in marks if mark.points is not None]
    return Total(sum((p for p, _ in known), ZERO), sum((p for _, p in known), ZERO))


def penalty_percent(rules: Rules, late_days: int, grace_days: int) -> Decimal:
    return min(Decimal(100), rules.penalty_percent * max(0, late_days - grace_days))


def group_shares(problem: ProblemRules, scores: GroupScores) -> list[tuple[Fraction, Fraction]]:
    """What each group earns and could earn, as parts of the problem. Empty: there is no telling."""
    return _shares(problem.credit, _weights(problem, scores), scores)


def rounded(points: Fraction) -> Decimal:
    return Decimal((points.numerator * 200 + points.denominator) // (points.denominator * 2)) / 100


def rescaled(points: Decimal, out_of: Decimal, to: Decimal) -> Decimal:
    return points if out_of == to else rounded(Fraction(points) * Fraction(to) / Fraction(out_of))


def _mark(
    rules: Rules, work: StudentWork, deadline: Deadline, grace_days: int, now: datetime
) -> Mark:
    in_time = sorted(attempt for attempt in work.attempts if attempt.at <= deadline.closes_at)
    if any(attempt.visibility is Visibility.HIDDEN for attempt in in_time):
        rules = rules._replace(has_secret_tests=True)
    problems = {}
    for problem in rules.problems:
        own = (attempt for attempt in in_time if attempt.assigned_id == problem.id)
        scored = [_scored(rules, problem, attempt, deadline, grace_days) for attempt in own]
        problems[problem.id] = _problem_mark(rules, problem, scored)
    if rules.has_secret_tests:
        deciding = [each.attempts[-1] for each in problems.values() if each.attempts]
    else:
        deciding = [each.counted for each in problems.values() if each.counted and each.points]
    spent = min(grace_days, max((each.late_days for each in deciding), default=0))

    points = None
    if work.is_excused:
        status, spent = Status.EXCUSED, 0
    elif any(problem.is_pending for problem in problems.values()):
        status = Status.PENDING
    elif in_time or work.adjustment is not None:
        earned = sum((problem.points for problem in problems.values()), work.adjustment or ZERO)
        status, points = Status.MARKED, max(ZERO, earned)
    elif now > deadline.closes_at:
        status, points = Status.MISSING, ZERO
    else:
        status = Status.NOT_SUBMITTED
    return Mark(
        status, points, rules.points, deadline, problems, work.adjustment, grace_days, spent
    )


def _scored(
    rules: Rules, problem: ProblemRules, attempt: Attempt, deadline: Deadline, grace_days: int
) -> ScoredAttempt:
    late_days = deadline.late_days(attempt.at)
    penalty = penalty_percent(rules, late_days, grace_days)
    scores, points = attempt.scores, None
    if scores is not None and problem.credit is Credit.PROBLEM:
        whole = Fraction(problem.points if attempt.is_solved else 0)
        points = rounded(whole), _after_penalty(whole, penalty)
    elif scores is not None:
        points = _points(problem.points, penalty, problem.credit, _weights(problem, scores), scores)
    return ScoredAttempt(attempt, late_days, penalty, *(points or (None, None)))


@lru_cache(CACHED_SCORES)
def _points(
    points: Decimal, penalty: Decimal, credit: Credit, weights: _Weights, scores: GroupScores
) -> tuple[Decimal, Decimal] | None:
    """Before and after the penalty. Fractions are slow, and a class has few different scores."""
    if not (shares := _shares(credit, weights, scores)):
        return None
    exact = Fraction(points) * sum(earned for earned, _ in shares)
    return rounded(exact), _after_penalty(exact, penalty)


def _weights(problem: ProblemRules, scores: GroupScores) -> _Weights:
    given = problem.weights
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


def _problem_mark(
    rules: Rules, problem: ProblemRules, attempts: list[ScoredAttempt]
) -> ProblemMark:
    known = [each for each in attempts if each.points is not None]
    if rules.counting is Counting.LAST:
        is_pending = bool(attempts) and attempts[-1].points is None
        return ProblemMark(tuple(attempts), known[-1] if known else None, is_pending)
    # Of equals the earliest counts, since it spends the fewest grace days.
    best = max(known, key=lambda each: each.points or ZERO, default=None)

    def might_count(unknown: ScoredAttempt) -> bool:
        if best is None or best.points is None or rules.has_secret_tests:
            return True
        ceiling = _after_penalty(Fraction(problem.points), unknown.penalty_percent)
        return (ceiling, -unknown.late_days) > (best.points, -best.late_days)

    is_pending = any(might_count(each) for each in attempts if each.points is None)
    return ProblemMark(tuple(attempts), best, is_pending)


def _after_penalty(points: Fraction, penalty: Decimal) -> Decimal:
    return rounded(points * Fraction(100 - penalty) / 100)
