"""Source and problem in, report out. Workers and `adjudge run` both come through here."""

from collections.abc import Callable
from decimal import Decimal

from checkers.outcome import Verdict
from judge.compiling.builder import CompileError
from judge.compiling.program import Source
from judge.compiling.submission import build_submission
from judge.cores import one_core
from judge.feedback.collector import DetailCollector
from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.report import MachineFault, Report, TestResult
from judge.running.jury import Jury
from judge.running.outcome import JuryError
from judge.running.points import FULL_SCORE, best_score, tidy
from judge.running.runner import JUDGE_ERROR_MESSAGE, TestRunner
from judge.running.scoring import Grade, Grading
from judge.sandbox.command import SandboxError
from problems.languages import language_refusal
from problems.model import Problem, Test
from problems.store import FileStore


def judge_source(
    machine: Machine,
    problem: Problem,
    store: FileStore,
    source: Source,
    on_result: Callable[[TestResult], object] = lambda _: None,
    *,
    with_detail: bool = False,
) -> Report:
    try:
        # Such as a submission that is judged again after its problem gained a grader.
        if refusal := language_refusal(problem, source.language):
            raise CompileError(refusal)
        with one_core(), Jury(machine, problem, store) as jury:
            executable = build_submission(machine, problem, store, source)
            with TestRunner(jury, executable) as runner:
                collector = DetailCollector(jury, runner)
                report = grade_tests(
                    jury, (collector if with_detail else runner).run_test, on_result
                )
                if report.verdict is not Verdict.JE:
                    report.detail = collector.detail
                return report
    except CompileError as error:
        return Report(
            verdict=Verdict.CE,
            max_score=best_score(problem),
            message=str(error),
            public_message=error.public_message,
        )
    except JuryError as error:
        return judge_error(str(error))
    except (LanguageError, SandboxError) as error:
        return machine_error(str(error))


def grade_tests(
    jury: Jury,
    run_test: Callable[[Test], TestResult],
    on_result: Callable[[TestResult], object] = lambda _: None,
) -> Report:
    """Calls `run_test` for the tests that the problem's rules reach, in order."""
    problem = jury.problem
    results: list[TestResult] = []
    seen: dict[str, TestResult] = {}

    def run_once(test: Test) -> TestResult:
        # Subtasks share tests, and one program must not both pass and fail the same test.
        key = same_test_key(test) if problem.scored else test.name
        if key in seen:
            result = seen[key].model_copy(update={"name": test.name})
        else:
            result = seen[key] = run_test(test)
        results.append(result)
        on_result(result)
        return result

    grading = Grading(jury, run_once)
    try:
        if not problem.tests:
            raise JuryError("The problem has no tests.")
        grade = grading.grade(problem.root) or Grade(Verdict.WA, Decimal(0))
    except JuryError as error:
        return judge_error(str(error)).model_copy(update={"tests": results})

    report = Report(verdict=grade.verdict, max_score=best_score(problem), tests=results)
    if problem.scored:
        report.score = tidy(grade.score)
        report.groups = grading.groups[:-1]
        if report.max_score is not None and report.score > report.max_score:
            report.max_score = None  # The checker's own scores turn out to have no bound.
    elif grade.verdict is Verdict.AC:
        report.score = FULL_SCORE
    if grade.cause:
        report.fail_on(grade.cause)
    elif skipped := next((group for group in report.groups if not group.verdict), None):
        said = f"{skipped.name} was skipped: a group that it depends on was not passed in full."
        report.message = report.public_message = said
    return report


def same_test_key(test: Test) -> str:
    return test.model_dump_json(exclude={"name", "recipe", "validator_args"})


def judge_error(cause: str) -> Report:
    return Report(verdict=Verdict.JE, message=cause, public_message=JUDGE_ERROR_MESSAGE)


def machine_error(cause: str) -> MachineFault:
    return MachineFault(verdict=Verdict.JE, message=cause, public_message=JUDGE_ERROR_MESSAGE)
