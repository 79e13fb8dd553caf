"""What a solver is told of a program that was built with secret included files.

It can print them in any encoding, and a checker may quote what it printed. A compiled grader's
constants and calls are as open to it as a script's text. So only the judge's own words are left.
"""

from typing import TypeVar

from checkers.outcome import Verdict
from judge.feedback.detail import TestDetail
from judge.report import PartialReport, TestResult

OUTPUT_WITHHELD = (
    "What the program printed is not shown, because it runs with files that the problem keeps "
    "secret."
)
COMPILER_WITHHELD = (
    "The compiler’s message is not shown, because it may quote files that the problem keeps secret."
)
_CHECKERS_VERDICTS = (Verdict.AC, Verdict.WA)

_Report = TypeVar("_Report", bound=PartialReport)


def withheld_report(report: _Report, verdict: Verdict | None) -> _Report:
    """Changes only the public messages."""
    shown = report.model_copy(update={"tests": [_withheld_result(each) for each in report.tests]})
    if verdict is Verdict.CE and report.public_message == report.message:
        shown.public_message = COMPILER_WITHHELD  # An older worker made no message for solvers.
    if failed := next((each for each in shown.tests if each.name == report.failed_test), None):
        shown.fail_on(failed)
    return shown


def withheld_detail(detail: TestDetail) -> TestDetail:
    """Built anew, so that a new field stays hidden by default."""
    kept = detail.model_dump(include={"name", "verdict", "input", "answer", "cpu_ms", "memory_kib"})
    message = f"{_own_words(detail.verdict, detail.message)}\n{OUTPUT_WITHHELD}".strip()
    return TestDetail(message=message, public_message=message, **kept)


def _withheld_result(result: TestResult) -> TestResult:
    message = _own_words(result.verdict, result.public_message)
    return result.model_copy(update={"public_message": message})


def _own_words(verdict: Verdict | None, message: str) -> str:
    """The judge says in one line how a program ended. Its standard error may follow."""
    return "" if verdict in _CHECKERS_VERDICTS else message.partition("\n")[0]
