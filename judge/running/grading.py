"""Makes a report of the results of a problem's tests."""

from collections.abc import Callable
from decimal import Decimal

from checkers.outcome import Verdict
from judge.report import Report, TestResult
from judge.running.jury import Jury
from judge.running.outcome import JuryError
from judge.running.points import FULL_SCORE, best_score, tidy
from judge.running.runner import JUDGE_ERROR_MESSAGE
from judge.running.scoring import Grade, Grading
from problems.model import Test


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
        key = same_test_key(test) if problem.scored and not test.is_unit_test else test.name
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
