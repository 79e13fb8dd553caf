"""A hand-in is built with an assignment's unit tests, and each test that passes earns points."""

from collections.abc import Mapping

from checkers.outcome import Verdict
from judge.compiling.builder import CompileError
from judge.compiling.program import Source
from judge.cores import one_core
from judge.preparation.long_runs import LongRuns
from judge.preparation.preparer import Progress
from judge.report import Report, TestResult
from judge.running.grading import grade_tests, judge_error
from judge.running.jury import Jury
from judge.running.outcome import JuryError
from judge.search.report import CustomRunReport
from judge.tasks.mutation_testing import verify_with_mutants
from judge.tasks.task import OnResult, Task
from judge.unit_tests.framework import Framework
from judge.unit_tests.judging import run_tests
from judge.unit_tests.preparing import prepare_unit_tests
from judge.unit_tests.registry import FRAMEWORKS
from judge.unit_tests.verifying import verify_unit_tests
from judge.verification.report import Verification
from problems.model import Problem, UnitTests


class UnitTestTask(Task):
    def prepare(self, progress: Progress, runs: LongRuns) -> Problem:
        return prepare_unit_tests(self.machine, self.problem, self.store, progress)

    def judge(self, source: Source, on_result: OnResult, *, with_detail: bool) -> Report:
        results: dict[str, TestResult] = {}
        with self._framework() as framework:
            for result in run_tests(framework, source.files):
                results[result.name] = result
                on_result(result)
        with Jury(self.machine, self.problem, self.store) as jury:
            return grade_tests(jury, lambda test: results[test.name])

    def run_samples(self, source: Source, progress: Progress) -> CustomRunReport:
        progress("Running the visible tests")
        with one_core(), self._framework() as framework:
            results = list(run_tests(framework, source.files, only_visible=True))
        points = {test.name: test.accept_score for test in self.problem.tests}
        for each in results:
            each.max_score = points[each.name]
        return CustomRunReport(details=[each.as_detail() for each in results])

    def verify(self, progress: Progress, runs: LongRuns) -> Verification:
        found = verify_unit_tests(self.problem, self.store, self._judge_files, progress)
        verify_with_mutants(self, found, progress)
        return found

    def _judge_files(self, files: Mapping[str, bytes]) -> Report:
        source = Source(self.problem.languages[0], files)
        try:
            with one_core():
                return self.judge(source, lambda _: None, with_detail=False)
        except CompileError as error:
            return Report(verdict=Verdict.CE, message=f"It does not compile:\n{error}")
        except JuryError as error:
            return judge_error(str(error))

    def _framework(self) -> Framework:
        task = self.problem.task
        assert isinstance(task, UnitTests)
        if not task.is_prepared:
            raise JuryError("The assignment's tests have not been found yet.")
        return FRAMEWORKS[task.framework](self.machine, self.problem, self.store)
