"""Runs that were allowed more CPU time than the limit, and what they would get under it."""

from typing import NamedTuple

from checkers.outcome import Verdict
from judge.compiling.program import Executable
from judge.report import TestResult
from judge.running.grading import same_test_key
from judge.running.outcome import TestOutcome
from judge.running.runner import RERUN_MARGIN, TestRunner, wall_limit_ms
from judge.running.scoring import score_test
from judge.sandbox.command import Stop
from problems.model import Problem, Test


class LongRun(NamedTuple):
    result: TestResult
    stop: Stop
    wall_ms: int
    idle_limit_ms: int

    def under_limit(self, problem: Problem, test: Test, limit_ms: int) -> TestResult | None:
        """None where only a run under that limit can tell."""
        result, wall_ms = self.result, wall_limit_ms(problem, limit_ms)
        if result.verdict is Verdict.JE:
            return None
        if result.cpu_ms > limit_ms * RERUN_MARGIN:
            said = f"The program used more than {limit_ms / 1000:g} s of CPU time."
            score = score_test(problem, test, TestOutcome(Verdict.TLE))[1]
            changes = {"message": said, "public_message": said, "score": score}
            return result.model_copy(update={"verdict": Verdict.TLE, **changes})
        if result.cpu_ms >= limit_ms:
            return None
        if result.verdict is Verdict.TLE:
            return result if self.stop is Stop.DEADLOCK or self.idle_limit_ms >= wall_ms else None
        return result if self.wall_ms <= wall_ms else None


# Those that derived a time limit, so that verifying need not repeat them.
LongRuns = dict[tuple[str, ...], LongRun]


def run_key(executable: Executable, test: Test) -> tuple[str, ...]:
    return (same_test_key(test), str(executable.folder), *executable.argv)


def run_long(runner: TestRunner, test: Test, idle_limit_ms: int) -> LongRun:
    """`idle_limit_ms` is the one that the runner was given."""
    result, run = runner.run_test(test), runner.last_run
    stop, wall_us = (run.measurement.stop, run.measurement.wall_us) if run else (Stop.NONE, 0)
    return LongRun(result, stop, wall_us // 1000, idle_limit_ms)
