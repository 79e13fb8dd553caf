"""A Gradescope autograder runs the tests itself, and says what the hand-in has earned."""

from collections.abc import Mapping
from functools import cached_property

from checkers.outcome import Verdict
from judge.autograders.reporting import NoResultsError, report_of, results_of
from judge.autograders.results import Results
from judge.autograders.running import AutograderRun, Runner
from judge.autograders.tools import missing_packages, other_versions
from judge.compiling.program import Source
from judge.cores import one_core
from judge.feedback.visibility import ALWAYS, visible_part
from judge.preparation.long_runs import LongRuns
from judge.preparation.preparer import Progress
from judge.report import Report
from judge.running.outcome import JuryError
from judge.search.report import CustomRunReport
from judge.tasks.mutation_testing import verify_with_mutants
from judge.tasks.task import OnResult, Task
from judge.verification.parts import some_of
from judge.verification.report import SolutionResult, Verification
from judge.verification.starter import points_of, starter_fault, starter_warning
from problems.formats.gradescope.files import SETUP
from problems.model import Autograder, Files, Problem, Program

_RETRIES = 2  # To tell a test that is random from one that the reference fails.


class AutograderTask(Task):
    def prepare(self, progress: Progress, runs: LongRuns) -> Problem:
        """The reference tells the full marks, and whether the autograder needs its folder."""
        autograder, full_marks = self._autograder, self.problem.root.max_score
        uses_solution = autograder.uses_solution
        if reference := self.problem.reference:
            progress(f"Running {reference.name}")
            with one_core():
                results = self._try_reference(left_out=reference.name * (uses_solution is False))
                if uses_solution is None:
                    uses_solution = not results or self._depends_on(reference.name, results)
            if results and not autograder.states_points:
                full_marks = results.total if results.overrides_sum else results.worth
        found = {"uses_solution": uses_solution, "is_prepared": True}
        return self.problem.model_copy(
            update={
                "task": autograder.model_copy(update=found),
                "root": self.problem.root.model_copy(update={"max_score": full_marks or None}),
            }
        )

    def may_keep(self, prepared: Problem) -> bool:
        return not self.problem.reference or prepared.root.max_score is not None

    def judge(self, source: Source, on_result: OnResult, *, with_detail: bool) -> Report:
        try:
            report = self._report(self._run(source.files))
        except NoResultsError as error:
            self._rule_out_own_fault(error)
            report = error.report(self.problem.root.max_score)
            report.message = "\n".join([report.message, *self.warnings()])
        for test in report.tests:
            on_result(test)
        return report

    def run_samples(self, source: Source, progress: Progress) -> CustomRunReport:
        """The script cannot run a part of its tests, so all run, and the rest are left out."""
        progress("Running the tests")
        with one_core():
            report = visible_part(self.judge(source, lambda _: None, with_detail=False), ALWAYS)
        if not report.tests:
            return CustomRunReport(remark=report.public_message or "It named no visible test.")
        details = [test.as_detail() for test in report.tests]
        return CustomRunReport(details=details, remark="\n\n".join(n.text for n in report.notes))

    def warnings(self) -> list[str]:
        packages = self._autograder.packages
        found = other_versions(self.machine, packages)
        if missing := " ".join(missing_packages(self.machine, packages)):
            found.append(f"asks for what this machine lacks. Run: sudo apt install {missing}")
        return [f"{SETUP}: {each}" for each in found]

    def verify(self, progress: Progress, runs: LongRuns) -> Verification:
        found = Verification(
            ok=False,
            warnings=self.warnings(),
            time_limit_ms=self.problem.limits.time_ms,
            max_score=self.problem.root.max_score,
        )
        try:
            progress(f"Reading what {SETUP} does")
            with one_core():
                failures = self._runner.setup_failures()
            found.warnings += [f"{SETUP}: {each}, failed in the sandbox" for each in failures]
            if reference := self.problem.reference:
                progress(f"Running {reference.name}")
                self._verify_reference(reference, found)
            else:
                found.warnings.append("There is no solution folder to show that the tests work.")
            progress("Running the starter" if self.problem.starter else "Running an empty hand-in")
            self._verify_starter(found)
            verify_with_mutants(self, found, progress)
        except JuryError as error:
            found.errors.append(str(error))
        found.ok = not found.errors
        return found

    @property
    def _autograder(self) -> Autograder:
        assert isinstance(self.problem.task, Autograder)
        return self.problem.task

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self.machine, self.problem, self._autograder, self.store)

    def _run(self, hand_in: Mapping[str, bytes]) -> AutograderRun:
        reference = self.problem.reference
        left_out = reference.name if reference and not self._autograder.uses_solution else ""
        return self._runner.run(hand_in, left_out=left_out)

    def _report(self, run: AutograderRun) -> Report:
        results, full_marks = results_of(run, self.problem.limits), self.problem.root.max_score
        return report_of(results, run, full_marks, is_stated=self._autograder.states_points)

    def _try_reference(self, left_out: str) -> Results | None:
        """None unless it earns something."""
        assert self.problem.reference
        run = self._runner.run(self.store.read_all(self.problem.reference.files), left_out=left_out)
        try:
            results = results_of(run, self.problem.limits)
        except NoResultsError:
            return None
        return results if results.total > 0 else None

    def _depends_on(self, folder: str, results: Results) -> bool:
        """Whether the reference earns otherwise without it. Scores that are random tell nothing."""
        without = self._try_reference(left_out=folder)
        if not without or len(without.tests) != len(results.tests):
            return True
        if changed := _differences(results, without):
            for earlier, left_out in ((results, ""), (without, folder)):
                again = self._try_reference(left_out=left_out)
                changed -= _differences(earlier, again) if again else set()
        return bool(changed)

    def _rule_out_own_fault(self, failure: NoResultsError) -> None:
        """The reference is run anew, since the machine may have changed."""
        try:
            if self.problem.reference:
                results_of(
                    self._run(self.store.read_all(self.problem.reference.files)),
                    self.problem.limits,
                )
        except NoResultsError as error:
            if error.verdict is failure.verdict:
                said = f"The reference solution fails in the same way. {error.for_staff}"
                raise JuryError("\n".join([said, *self.warnings()])) from None

    def _try(self, path: str, expected: str, files: Files) -> tuple[Report, SolutionResult]:
        with one_core():
            run = self._run(self.store.read_all(files))
        try:
            report = self._report(run)
        except NoResultsError as error:
            report = error.report(self.problem.root.max_score)
        return report, SolutionResult(
            path=path,
            expected=expected,
            ok=report.verdict is Verdict.AC,
            verdict=report.verdict,
            score=report.score,
            slowest_ms=run.measurement.wall_us // 1000,
            limit_ms=self.problem.limits.time_ms,
        )

    def _verify_reference(self, reference: Program, found: Verification) -> None:
        report, result = self._try(reference.name, "accepted", reference.files)
        found.solutions.append(result)
        if failed := {(t.name, t.score) for t in report.tests if t.verdict is not Verdict.AC}:
            steady = set(failed)
            for _ in range(_RETRIES):
                if steady:
                    again = self._try(reference.name, "accepted", reference.files)[0]
                    steady &= {(test.name, test.score) for test in again.tests or report.tests}
            if varying := sorted(name for name, _ in failed - steady):
                found.warnings.append(
                    f"These tests score differently each time: {some_of(varying)}"
                )
            result.ok = not steady or bool(report.max_score and report.score >= report.max_score)
        if not result.ok:
            result.reason = f"earns {points_of(report)}. {report.message}"
            found.errors.append(f"{reference.name}: {result.reason}")
            return
        if not report.is_solved:
            found.warnings.append(
                f"{reference.name}: earns {points_of(report)}, and is not perfect"
            )
        if self._autograder.uses_solution:
            found.warnings.append(
                f"{reference.name}: the autograder needs it, so a student's code can read it"
            )
        if found.max_score is None and report.score > 0:
            found.errors.append(f"{reference.name}: failed when it was imported; import it again")

    def _verify_starter(self, found: Verification) -> None:
        """A script that goes on when a file is missing may test a copy of its own."""
        starter = self.problem.starter
        empty = dict.fromkeys(self.problem.required_files, self.store.add(b""))
        name = "starter" if starter else "an empty hand-in"
        report, result = self._try(name, "rejected", starter or empty)
        result.reason = starter_fault(report)
        result.ok = not result.reason
        if starter or not result.ok:
            found.solutions.append(result)
        if not result.ok:
            (found.errors if starter else found.warnings).append(f"{name}: {result.reason}")
        elif warning := starter_warning(report):
            found.warnings.append(f"{name}: {warning}")


def _differences(first: Results, second: Results) -> set[int]:
    """The positions of the scores that differ, among the total and the tests'."""
    scores = ([each.total, *(test.score for test in each.tests)] for each in (first, second))
    return {at for at, (one, other) in enumerate(zip(*scores, strict=False)) if one != other}
