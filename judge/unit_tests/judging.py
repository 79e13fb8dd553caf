"""Runs an assignment's tests on a hand-in, stage by stage, and decides what a student may read."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import PurePosixPath

from checkers.outcome import Verdict
from judge.compiling.builder import CompileError
from judge.report import TestResult
from judge.text import shorten
from judge.unit_tests.framework import CaseResult, Framework, Layout
from judge.unit_tests.grouping import SANITIZED_PREFIX, STAGES, Stage
from problems.model import Group, Test

DETAILS_CHARACTERS = 6000
MAX_TIMED_OUT_MS = 300_000  # A hand-in that hangs in every test must not hold a worker for hours.

_NOT_REPORTED = "The test did not run, which earns nothing."
_NOT_BUILT = (
    "The hidden tests do not compile with this code. Check that it has the names and the types "
    "that the statement asks for."
)
_GIVEN_UP = "The test was not run, because too many tests before it ran out of time."


def lay_out(framework: Framework, hand_in: Mapping[str, bytes], stage: Stage) -> Layout:
    """The assignment's files win over the hand-in's."""
    task = framework.task
    files = task.visible_files | (task.hidden_files if stage.is_hidden else {})
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents}
    own = {
        path: content
        for path, content in hand_in.items()
        if path not in files
        and path not in folders
        and not any(str(folder) in files for folder in PurePosixPath(path).parents)
    }
    return Layout(own, framework.store.read_all(files), stage.is_hidden, stage.is_sanitized)


def run_tests(
    framework: Framework, hand_in: Mapping[str, bytes], *, only_visible: bool = False
) -> Iterator[TestResult]:
    """One result for each test. Raises `CompileError`, from a build with no hidden file."""
    groups = {g.name: g for g in framework.problem.root.members if isinstance(g, Group)}
    timeouts_left = max(3, MAX_TIMED_OUT_MS // framework.time_ms)
    for stage in STAGES:
        members = groups[stage.name].members if stage.name in groups else ()
        if (not members and stage != STAGES[0]) or (only_visible and stage.is_hidden):
            continue
        prefix = SANITIZED_PREFIX * stage.is_sanitized
        left = {t.name.removeprefix(prefix): t for t in members if isinstance(t, Test)}
        missing = CaseResult("", Verdict.WA, summary=_NOT_REPORTED)
        try:
            layout = lay_out(framework, hand_in, stage)
            for case in framework.run(layout, [*left]) if timeouts_left else ():
                if test := left.pop(case.name, None):
                    yield _result(test, case)
                    timeouts_left -= case.verdict is Verdict.TLE and case.is_own_run
                if not timeouts_left:
                    break
        except CompileError as error:
            if stage == STAGES[0]:
                raise
            summary = _NOT_BUILT if stage.is_hidden else "The code does not compile for this test."
            missing = CaseResult("", Verdict.RTE, str(error), summary)
        if not timeouts_left:
            missing = CaseResult("", Verdict.TLE, summary=_GIVEN_UP)
        yield from (_result(test, missing) for test in left.values())


def _result(test: Test, case: CaseResult) -> TestResult:
    details = shorten(case.details.encode(errors="backslashreplace"), DETAILS_CHARACTERS)
    message = "\n".join(filter(None, (case.summary, details)))
    return TestResult(
        name=test.name,
        verdict=case.verdict,
        cpu_ms=case.cpu_ms,
        memory_kib=case.memory_kib,
        message=message,
        public_message=message if test.is_sample else case.summary,
        score=test.accept_score if case.verdict is Verdict.AC else Decimal(0),
    )
