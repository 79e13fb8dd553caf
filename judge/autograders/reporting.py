"""Turns an autograder's run into a report."""

from collections.abc import Iterator
from decimal import Decimal

from checkers.outcome import Verdict
from judge.autograders.results import Results, UnreadableResultsError, as_plain_text, read_results
from judge.autograders.running import AutograderRun
from judge.feedback.visibility import ALWAYS, EVERYTHING, strictest, summary
from judge.report import Note, Report, TestResult, Visibility
from judge.running.points import ZERO, tidy
from judge.running.verdicts import describe_end, describe_refusal
from judge.sandbox.command import Measurement, Stop
from judge.text import shorten
from problems.model import Limits

_MAX_NAME_CHARACTERS = 200
_MAX_OUTPUT_CHARACTERS = 10_000
_MAX_ALL_OUTPUT_CHARACTERS = 1_000_000
_ADVICE = (
    "Check that your files have the right names, that they compile, and that they neither exit, "
    "print nor wait for input when they are loaded."
)


class NoResultsError(Exception):
    """The run was stopped, or left no results.json that can be read."""

    def __init__(self, verdict: Verdict, cause: str, run: AutograderRun) -> None:
        super().__init__(cause)
        self.verdict, self.cause = verdict, cause
        ending, printed = run.measurement, shorten(run.printed, _MAX_OUTPUT_CHARACTERS)
        parts = (
            "" if ending.stop else f"run_autograder {describe_end(ending.exit_code)}.",
            describe_refusal(ending.refusal, run.printed, None),
            f"It printed:\n{printed}" if printed else "",
        )
        self.for_staff = " ".join(filter(None, (cause, *parts)))

    def report(self, full_marks: Decimal | None) -> Report:
        told = f"{self.cause} {_ADVICE}" if self.verdict is Verdict.RTE else self.cause
        return Report(
            verdict=self.verdict, max_score=full_marks, message=self.for_staff, public_message=told
        )


def results_of(run: AutograderRun, limits: Limits) -> Results:
    """What a stopped run has written so far does not count, as on Gradescope."""
    if stop := run.measurement.stop:
        verdict, cause = Verdict.MLE, f"needed over {limits.memory_mib} MiB, counting its files"
        if stop in (Stop.CPU, Stop.WALL):
            verdict, cause = Verdict.TLE, f"took more than {(limits.time_ms or 0) / 1000:g} s"
        elif stop is Stop.THREADS:
            verdict, cause = Verdict.RTE, "had more than 256 processes and threads"
        raise NoResultsError(verdict, f"The autograder {cause}, so it was stopped.", run)
    try:
        return read_results(run.results)
    except UnreadableResultsError as error:
        cause = f"The autograder gave no marks: its results.json {error}."
        raise NoResultsError(Verdict.RTE, cause, run) from None


def report_of(
    results: Results, run: AutograderRun, full_marks: Decimal | None, *, is_stated: bool = False
) -> Report:
    """`full_marks` that are not stated are the reference's, which may have stopped short itself."""
    score, tests = results.total, list(_tests(results, run.measurement))
    named = results.worth if results.states_worth else ZERO
    if results.overrides_sum:
        best = full_marks or (named if score <= named else ZERO)
        is_whole = score >= best and score > 0
    else:
        best = full_marks if full_marks and is_stated else max(full_marks or ZERO, named)
        is_whole = max(score, results.worth) >= best if best else _says_passed(results)
    has_passed = is_whole and all(test.verdict is Verdict.AC for test in tests)
    output_format = results.output_format or "simple_format"
    printed = as_plain_text(run.printed.decode(errors="replace"), "", _MAX_OUTPUT_CHARACTERS)
    if has_passed and results.stdout_visibility is Visibility.HIDDEN:
        printed = ""  # Staff need it only to explain a failure.
    notes = [
        Note(
            text=as_plain_text(results.output, output_format, _MAX_OUTPUT_CHARACTERS),
            visibility=results.visibility or Visibility.VISIBLE,
        ),
        Note(
            text=printed and f"The autograder printed:\n{printed}",
            visibility=results.stdout_visibility,
        ),
    ]
    report = Report(
        verdict=Verdict.AC if has_passed else Verdict.WA,
        score=score,
        max_score=best or None,
        tests=tests,
        notes=[note for note in notes if note.text],
        visibility=strictest([test.visibility for test in tests] or [results.visibility]),
    )
    report.message, report.public_message = summary(report, EVERYTHING), summary(report, ALWAYS)
    if not has_passed and not report.message:
        report.message = f"The autograder gave a score of {score:f}, and named no failed test."
    return report


def _says_passed(results: Results) -> bool:
    return results.total > 0 or any(test.status for test in results.tests)


def _tests(results: Results, whole: Measurement) -> Iterator[TestResult]:
    """Tests are not measured one by one, so each has the figures of the whole run."""
    limit = min(_MAX_OUTPUT_CHARACTERS, _MAX_ALL_OUTPUT_CHARACTERS // (len(results.tests) or 1))
    counts: dict[str, int] = {}
    for position, test in enumerate(results.tests, 1):
        name_format = test.name_format or results.test_name_format
        given = as_plain_text(test.name or test.number, name_format, _MAX_NAME_CHARACTERS)
        name = given = " ".join(given.split()) or str(position)
        while name in counts:
            counts[given] += 1
            name = f"{given} ({counts[given]})"
        counts[name] = 1
        output = as_plain_text(test.output, test.output_format or results.test_output_format, limit)
        yield TestResult(
            name=name,
            verdict=Verdict.AC if test.has_passed else Verdict.WA,
            cpu_ms=whole.cpu_us // 1000,
            memory_kib=whole.memory_kib,
            message=output,
            public_message=output,
            score=None if test.score is None else tidy(test.score),
            max_score=None if test.max_score is None else tidy(test.max_score),
            visibility=test.visibility or results.visibility or Visibility.VISIBLE,
        )
