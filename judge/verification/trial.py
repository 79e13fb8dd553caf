"""One jury's solution on the tests: those that a contestant would meet, then those still needed."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from decimal import Decimal

from checkers.outcome import Verdict
from judge.engine import grade_tests, same_test_key
from judge.examiner import Examiner
from judge.jury import Jury
from judge.program import Executable
from judge.report import Report, TestResult
from judge.verification.expectations import forbidden_result, is_waiting, needs_score
from problems.globs import matches
from problems.model import Expectation, Test

# Where every test scores by itself, a slow solution would otherwise sit out the limit on each.
ENOUGH_TIMEOUTS = 6


class _SlowEnoughError(Exception):
    pass


class Trial:
    def __init__(
        self,
        jury: Jury,
        executable: Executable,
        expectations: Sequence[Expectation],
        on_test: Callable[[Test], object],
    ) -> None:
        self._jury, self._expectations, self._on_test = jury, expectations, on_test
        self._results: dict[str, TestResult] = {}
        self._by_key: dict[str, TestResult] = {}
        self._timeouts = 0
        limits = jury.problem.limits
        self.must_time_out = any(e.required == (Verdict.TLE,) for e in expectations)
        self.is_clearly_slow = False
        self.was_cut_short = False
        self._patient: Examiner | None = None
        with ExitStack() as closing:
            self._examiner = closing.enter_context(Examiner(jury, executable))
            self.limit_ms = self._examiner.time_ms
            if self.must_time_out and limits.too_slow_factor > 1:
                margin_ms = int(Decimal(limits.time_ms or 0) * limits.too_slow_factor)
                self._patient = closing.enter_context(Examiner(jury, executable, margin_ms))
            self.report = self._judge()
            self.reached = self.results
            if self.report.verdict is not Verdict.JE:
                self._run_the_rest()

    @property
    def results(self) -> list[TestResult]:
        return list(self._results.values())

    def _judge(self) -> Report:
        def examine(test: Test) -> TestResult:
            if self._timeouts >= ENOUGH_TIMEOUTS and self._is_decided():
                raise _SlowEnoughError
            return self._examine(test)

        def record(result: TestResult) -> None:
            self._results[result.name] = result

        try:
            return grade_tests(self._jury, examine, record)
        except _SlowEnoughError:
            self.was_cut_short = True
            return Report(verdict=Verdict.TLE, tests=self.results)

    def _is_decided(self) -> bool:
        return not any(
            needs_score(e) or is_waiting(e, self._results.values()) for e in self._expectations
        )

    def _run_the_rest(self) -> None:
        waiting = [e for e in self._expectations if is_waiting(e, self._results.values())]
        for test in self._jury.problem.tests:
            if test.name not in self._results and self._is_needed(test, waiting):
                result = self._results[test.name] = self._examine(test)
                waiting = [e for e in waiting if is_waiting(e, self._results.values())]
                if result.verdict is Verdict.JE:
                    return

    def _is_needed(self, test: Test, waiting: Sequence[Expectation]) -> bool:
        if any(matches(expectation.tests, test.name) for expectation in waiting):
            return True
        if self.must_time_out and not self.is_clearly_slow and self._timeouts < ENOUGH_TIMEOUTS:
            return True
        return any(
            self._is_worth_checking(e) and matches(e.tests, test.name) for e in self._expectations
        )

    def _is_worth_checking(self, expectation: Expectation) -> bool:
        """After a timeout, only where the next one would be a fault and end the search."""
        if not expectation.permitted or not self._timeouts:
            return bool(expectation.permitted)
        is_held = not forbidden_result(expectation, self._results.values())
        return is_held and Verdict.TLE not in expectation.permitted

    def _examine(self, test: Test) -> TestResult:
        key = same_test_key(test)
        if key not in self._by_key:
            self._on_test(test)
            self._by_key[key] = result = self._run(test)
            self._timeouts += result.verdict is Verdict.TLE
        return self._by_key[key].model_copy(update={"name": test.name})

    def _run(self, test: Test) -> TestResult:
        result = self._examiner.examine(test)
        if result.verdict is not Verdict.TLE or self.is_clearly_slow:
            return result
        if not self._patient or result.cpu_ms <= self.limit_ms:  # Then it was asleep.
            self.is_clearly_slow = True
            return result
        # Until it has shown how slow it is, a too-slow solution is run again with more time.
        longer = self._patient.examine(test)
        self.is_clearly_slow = longer.verdict is Verdict.TLE
        return result.model_copy(update={"cpu_ms": max(result.cpu_ms, longer.cpu_ms)})
