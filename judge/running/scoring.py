"""Makes one result of a problem's tests, group by group, running only those that can matter."""

from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from checkers.outcome import Verdict
from judge.report import GroupResult, TestResult
from judge.running.jury import Jury
from judge.running.outcome import JuryError, TestOutcome
from judge.running.points import PRECISION, ZERO, combine, tidy
from problems.model import Group, Problem, Test

# A checker works in floats, and C prints six digits of one unless told otherwise.
_PRINTING_ERROR = Decimal("1e-5")
_WORST_FIRST = (Verdict.RTE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)


class Grade(NamedTuple):
    verdict: Verdict
    score: Decimal
    cause: TestResult | None = None  # The test that a rejection comes from.


def reject_partial_score(problem: Problem, outcome: TestOutcome) -> TestOutcome:
    """In a pass-fail problem, part of the points is WA."""
    fraction = outcome.fraction
    if outcome.verdict is not Verdict.AC or fraction is None:
        return outcome
    fraction = _unrounded(fraction, Decimal(1))
    if outcome.points is not None or not 0 <= fraction <= 1:
        raise JuryError(f"The checker gave {fraction} of the points; it must give 0 to 1, once.")
    verdict = Verdict.AC if problem.scored or fraction == 1 else Verdict.WA
    return outcome._replace(verdict=verdict, fraction=fraction)


def _unrounded(given: Decimal, full: Decimal) -> Decimal:
    """A hair under the full score is a real loss, unless that score cannot be written out."""
    is_near = abs(given - full) <= max(full * _PRINTING_ERROR, PRECISION)
    return full if is_near and (given > full or full != tidy(full)) else given


def score_test(
    problem: Problem, test: Test, outcome: TestOutcome
) -> tuple[TestOutcome, Decimal | None]:
    """The test's score, which is None in a pass-fail problem."""
    outcome = reject_partial_score(problem, outcome)
    worth, points, fraction = test.accept_score, outcome.points, outcome.fraction
    if not problem.scored:
        return outcome, None
    if problem.has_testlib_points and test.checker_score == "capped" and points == worth == 0:
        outcome = outcome._replace(verdict=Verdict.AC)  # No points are all that this test has.
    if outcome.verdict is not Verdict.AC:
        return outcome, test.reject_score
    if outcome.has_score and test.checker_score == "forbidden":
        raise JuryError("The checker gave a score in a pass-fail group.")
    if points is None:
        if worth is None:
            raise JuryError("The checker gave no score, and the test has none of its own.")
        return outcome, worth if fraction is None else worth * fraction
    if test.checker_score == "capped":
        points = points if worth is None else _unrounded(points, worth)
        if points < 0 or (worth is not None and points > worth):
            raise JuryError(f"The checker gave {points} points, but the test is worth {worth}.")
    return outcome, points


class Grading:
    """One pass over a problem's groups. Raises `JuryError` at the first judge error."""

    def __init__(self, jury: Jury, run_test: Callable[[Test], TestResult]) -> None:
        self._jury, self._run_test = jury, run_test
        self.groups: list[GroupResult] = []

    def grade(self, group: Group) -> Grade | None:
        """None if the group is skipped."""
        passed = {done.name for done in self.groups if self._is_passed(done)}
        grade = self._grade_members(group) if passed.issuperset(group.requires) else None
        self.groups.append(
            GroupResult(
                name=group.name,
                verdict=grade.verdict if grade else None,
                score=tidy(grade.score) if grade else ZERO,
                max_score=group.max_score,
            )
        )
        return grade

    def _is_passed(self, group: GroupResult) -> bool:
        is_short = group.max_score is not None and group.score < tidy(group.max_score)
        return group.verdict is Verdict.AC and not (
            is_short and self._jury.problem.has_testlib_points
        )

    def _grade_members(self, group: Group) -> Grade:
        grades: list[Grade] = []
        uncounted_rejection = None
        for member in group.members:
            grade = self._grade_test(member) if isinstance(member, Test) else self.grade(member)
            if grade and isinstance(member, Group) and not member.counts:
                if grade.verdict is not Verdict.AC:
                    uncounted_rejection = grade
                continue
            # A skipped group scores nothing, and is rejected even if what stopped it is ignored.
            grade = grade or (uncounted_rejection or Grade(Verdict.WA, ZERO))._replace(score=ZERO)
            grades.append(grade)
            if grade.verdict is not Verdict.AC and group.stop_on_reject:
                break
        if not grades:
            return Grade(Verdict.AC, ZERO)
        if group.grader_args is None:
            verdict, score = _verdict(group, grades), combine(group, [g.score for g in grades])
        else:
            verdict, score = self._ask_grader(group.grader_args, grades)
        causes = (grade.cause for grade in grades if grade.verdict is verdict and grade.cause)
        return Grade(verdict, score, next(causes, None))

    def _grade_test(self, test: Test) -> Grade:
        result = self._run_test(test)
        if result.verdict is Verdict.JE:
            raise JuryError(result.summary(is_public=False))
        cause = None if result.verdict is Verdict.AC else result
        return Grade(result.verdict, result.score or ZERO, cause)

    def _ask_grader(self, args: Sequence[str], grades: list[Grade]) -> tuple[Verdict, Decimal]:
        if not self._jury.problem.grader:
            raise JuryError("A group asks for a custom grader, but the problem has none.")
        grader = self._jury.start(self._jury.problem.grader)
        # Graders are written for judges that count these two as run-time errors.
        words = {Verdict.MLE: Verdict.RTE, Verdict.OLE: Verdict.RTE}
        lines = "".join(f"{words.get(g.verdict, g.verdict)} {g.score:f}\n" for g in grades)
        run = grader.run(args, lines.encode())
        if not run.measurement.succeeded:
            raise grader.fault(run.measurement, run.stderr)
        try:
            word, number = run.stdout.decode().split()
            if Verdict(word) in (Verdict.AC, *_WORST_FIRST) and tidy(Decimal(number)).is_finite():
                return Verdict(word), Decimal(number)
        except (ValueError, InvalidOperation):
            pass
        raise JuryError(f"{grader.name} printed {run.stdout[:80]!r}, not a verdict and a score.")


def _verdict(group: Group, grades: list[Grade]) -> Verdict:
    rejections = [grade.verdict for grade in grades if grade.verdict is not Verdict.AC]
    if not rejections or group.verdict_rule == "always_accept":
        return Verdict.AC
    if group.accept_if_any_accepted and len(rejections) < len(grades):
        return Verdict.AC
    if group.verdict_rule == "worst_error":
        return min(rejections, key=_WORST_FIRST.index)
    return rejections[0]
