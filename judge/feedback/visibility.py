"""An autograder says of each test, and of what it prints, when the student may see it."""

from collections.abc import Collection, Iterable
from typing import TypeVar

from checkers.outcome import Verdict
from judge.report import PartialReport, Visibility

ALWAYS = frozenset({Visibility.VISIBLE})
EVERYTHING = frozenset(Visibility)
ReportT = TypeVar("ReportT", bound=PartialReport)


def strictest(visibilities: Iterable[Visibility | None]) -> Visibility | None:
    """None if all are visible."""
    return max(set(filter(None, visibilities)) - ALWAYS, key=list(Visibility).index, default=None)


def is_hidden(visibility: Visibility | None, shown: Collection[Visibility]) -> bool:
    return visibility is not None and visibility not in shown


def visible_part(report: ReportT, shown: Collection[Visibility]) -> ReportT:
    """The caller must still hide the score and the verdict, by the report's own `visibility`."""
    if not report.notes and not strictest(test.visibility for test in report.tests):
        return report
    kept = {
        "tests": [test for test in report.tests if test.visibility in shown],
        "notes": [note for note in report.notes if note.visibility in shown],
        "public_message": summary(report, shown),
        "failed_test": None,
    }
    return report.model_copy(update=kept)


def summary(report: PartialReport, shown: Collection[Visibility]) -> str:
    tests = (test for test in report.tests if test.visibility in shown)
    failed = [test.summary(is_public=True) for test in tests if test.verdict is not Verdict.AC]
    notes = [note.text for note in report.notes if note.visibility in shown]
    return "\n\n".join(failed[:1] + notes)
