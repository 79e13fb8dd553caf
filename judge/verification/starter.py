"""What an assignment's starter may earn, whatever runs its tests."""

from decimal import Decimal

from checkers.outcome import Verdict
from judge.report import Report
from judge.verification.parts import some_of

STARTERS_SHARE = Decimal("0.25")  # A starter that earns more is warned of.


def starter_fault(report: Report) -> str:
    if report.verdict is Verdict.JE:
        return f"meets a judge error. {report.message}"
    if report.verdict is Verdict.AC or (report.max_score and report.score >= report.max_score):
        return f"earns all the points, {points_of(report)}, so a student need write nothing"
    return ""


def starter_warning(report: Report) -> str:
    if not report.max_score or report.score <= report.max_score * STARTERS_SHARE:
        return ""
    earning = [test.name for test in report.tests if test.score]
    return f"earns {points_of(report)}" + (f": {some_of(earning)}" if earning else "")


def points_of(report: Report) -> str:
    return f"{report.score:f}" + (f" of {report.max_score:f}" if report.max_score else "")
