"""Source and problem in, report out. Workers and `adjudge run` both come through here."""

from collections.abc import Callable
from decimal import Decimal

from checkers.outcome import Verdict
from judge.building import CompileError
from judge.cores import one_core
from judge.examiner import JUDGE_ERROR_MESSAGE, Examiner
from judge.feedback.collector import DetailCollector
from judge.finding import JuryError
from judge.jury import Jury
from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.points import FULL_SCORE, best_score, tidy
from judge.program import Source
from judge.report import MachineFault, Report, TestResult
from judge.sandbox.command import SandboxError
from judge.scoring import Grade, Grading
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
            executable = machine.build(source.with_included_files(problem, store))
            with Examiner(jury, executable) as examiner:
                collector = DetailCollector(jury, examiner)
                report = grade_tests(
                    jury, (collector if with_detail else examiner).examine, on_result
                )
                if report.verdict is not Verdict.JE:
                    report.detail = collector.detail
                return report
    except CompileError as error:
        said, best = str(error), best_score(problem)
        return Report(verdict=Verdict.CE, max_score=best, message=said, public_message=said)
    except JuryError as error:
        return judge_error(str(error))
    except (LanguageError, SandboxError) as error:
        return machine_error(str(error))


def grade_tests(
    jury: Jury,
    examine: Callable[[Test], TestResult],
    on_result: Callable[[TestResult], object] = lambda _: None,
) -> Report:
    """Calls `examine` for the tests that the problem's rules reach, in order."""
    problem = jury.problem
    results: list[TestResult] = []
    seen: dict[str, TestResult] = {}

    def examine_once(test: Test) -> TestResult:
        # Subtasks share tests, and one program must not both pass and fail the same test.
        key = same_test_key(test) if problem.scored else test.name
        if key in seen:
            result = seen[key].model_copy(update={"name": test.name})
        else:
            result = seen[key] = examine(test)
        results.append(result)
        on_result(result)
        return result

    grading = Grading(jury, examine_once)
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
