"""Checks that an assignment's reference earns all the points, and its starter few."""

from collections.abc import Callable, Mapping
from decimal import Decimal

from checkers.outcome import Verdict
from judge.preparation.preparer import Progress
from judge.report import Report
from judge.running.points import best_score
from judge.verification.parts import some_of
from judge.verification.report import SolutionResult, Verification
from judge.verification.starter import starter_fault, starter_warning
from judge.wording import plural
from problems.model import Files, Problem, UnitTests
from problems.store import FileStore

_SHOWN_FAILURES = 3

Judge = Callable[[Mapping[str, bytes]], Report]


def verify_unit_tests(
    problem: Problem, store: FileStore, judge: Judge, progress: Progress
) -> Verification:
    """`judge` gives a report of any files, even if they do not compile."""
    task = problem.task
    assert isinstance(task, UnitTests)
    best = best_score(problem) or Decimal(0)
    found = Verification(ok=True, time_limit_ms=problem.limits.time_ms, max_score=best)

    def attempt(path: str, expected: str, files: Files) -> tuple[Report, SolutionResult]:
        progress(f"Running {path}")
        report = judge(store.read_all(files))
        result = SolutionResult(path=path, expected=expected, ok=True)
        result.verdict, result.score = report.verdict, report.score
        result.language, result.limit_ms = problem.languages[0], problem.limits.time_ms
        if slowest := max(report.tests, key=lambda test: test.cpu_ms, default=None):
            result.slowest_ms, result.slowest_test = slowest.cpu_ms, slowest.name
        found.solutions.append(result)
        return report, result

    for solution in problem.solutions:
        report, result = attempt(solution.program.name, solution.expected, solution.program.files)
        if not report.is_solved:
            result.reason = f"earns {report.score} of {best}, not all.\n{_failures(report)}"
    if not problem.solutions:
        found.warnings.append("There is no solution/, so nothing shows that the tests can pass.")
    if exposed := list(task.exposed_tests):
        which = f"{some_of(exposed)} {plural(len(exposed), 'is', 'are')} hidden"
        found.warnings.append(
            f"{which}, but students can read {plural(len(exposed), 'its', 'their')} source. "
            "Only tests/hidden/, or a file with no visible test, keeps source secret. "
            "Until then, the starter's download has no tests."
        )
    if problem.starter:
        report, result = attempt("starter", "rejected", problem.starter)
        if not (task.starter_may_pass and report.is_solved):
            result.reason = starter_fault(report)
        if not result.reason and (warning := starter_warning(report)):
            found.warnings.append(f"starter: {warning}")
    for result in found.solutions:
        if result.reason:
            result.ok = found.ok = False
            found.errors.append(f"{result.path}: {result.reason}")
    return found


def _failures(report: Report) -> str:
    failed = [t.summary(is_public=False) for t in report.tests if t.verdict is not Verdict.AC]
    more = len(failed) - _SHOWN_FAILURES
    lines = [*failed[:_SHOWN_FAILURES], *[f"{more} more fail."] * (more > 0)]
    return "\n".join(lines) or report.message
