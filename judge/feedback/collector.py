"""Makes a test detail of the output that was checked last."""

import base64
import logging

from checkers.outcome import Verdict
from checkers.registry import find_explainer
from judge.feedback.detail import TestDetail, excerpt_of
from judge.report import TestResult
from judge.running.jury import Jury
from judge.running.outcome import TestOutcome
from judge.running.runner import TestRunner
from problems.model import BuiltinChecker, Test

MAX_IMAGE_BYTES = 256 * 1024
_IMAGE_TYPES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "svg": "svg+xml"}

log = logging.getLogger(__name__)


class DetailCollector:
    """Runs tests, and keeps the detail of the first rejection, or else a sample's picture."""

    def __init__(self, jury: Jury, runner: TestRunner) -> None:
        self._jury, self._runner = jury, runner
        self.detail: TestDetail | None = None

    def run_test(self, test: Test) -> TestResult:
        result = self._runner.run_test(test)
        if result.verdict is Verdict.AC:
            is_wanted = test.is_sample and not self.detail
        else:
            is_wanted = not self.detail or self.detail.verdict is Verdict.AC
        if is_wanted and result.verdict is not Verdict.JE:
            detail = detail_of_run(self._jury, self._runner, test, result)
            if result.verdict is not Verdict.AC or detail.explanation.replay or detail.image:
                self.detail = detail
        return result


def detail_of_run(jury: Jury, runner: TestRunner, test: Test, result: TestResult) -> TestDetail:
    assert runner.last_run
    stderr = runner.tidy_stderr(runner.last_run)
    outcome = TestOutcome(result.verdict, runner.last_message, result.public_message)
    detail = detail_of_output(jury, test, runner.last_run.stdout, outcome)
    detail.cpu_ms, detail.memory_kib = result.cpu_ms, result.memory_kib
    detail.stderr = excerpt_of(stderr) if stderr else None
    return detail


def detail_of_output(jury: Jury, test: Test, output: bytes, outcome: TestOutcome) -> TestDetail:
    problem, store = jury.problem, jury.store
    given, answer = store.read(test.input or ""), store.read(test.answer) if test.answer else None
    detail = TestDetail(
        name=test.name,
        verdict=outcome.verdict,
        message=outcome.message,
        public_message=outcome.public_message,
        input=excerpt_of(given),
    )
    if not problem.interactor:
        detail.output = excerpt_of(output)
        detail.answer = excerpt_of(answer) if answer else None
    if outcome.verdict not in (Verdict.AC, Verdict.WA):
        return detail
    try:
        if isinstance(problem.checker, BuiltinChecker) and not problem.interactor:
            explain = find_explainer(problem.checker.name)
            detail.explanation = explain(given, output, answer, test.checker_args)
        else:
            detail.image = _drawn_image(jury)
    except Exception:  # A picture that fails must not cost the verdict.
        log.exception("Test %s could not be explained.", test.name)
    return detail


def _drawn_image(jury: Jury) -> str:
    checker, interactor = jury.problem.checker, jury.problem.interactor
    if interactor and interactor.protocol == "kattis":
        program = interactor.program
    # Of several validators the later ones may not have run, and would show an earlier test.
    elif checker.kind == "program" and checker.protocol == "kattis" and len(checker.programs) == 1:
        program = checker.programs[0]
    else:
        return ""
    scratch = jury.start(program).box.scratch
    for stem in ("teamimage", "judgeimage"):
        for ending, kind in _IMAGE_TYPES.items():
            image = scratch.read(f"feedback/{stem}.{ending}", MAX_IMAGE_BYTES + 1)
            if image and len(image) <= MAX_IMAGE_BYTES:
                return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
    return ""
