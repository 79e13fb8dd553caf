"""What a viewer may see of a result. Pages and the API show results only through here."""

from collections import Counter
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field, PlainSerializer, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from judge.feedback.detail import TestDetail
from judge.report import GroupResult, TestResult
from problems.model import Group, Problem, Test
from web.access.activity import ShownNames
from web.access.policy import Policy
from web.catalog.feedback import FeedbackLevel
from web.catalog.groups import marked_groups
from web.jobs.queue import UNFINISHED, State
from web.submissions.tables import Judging, StoredTestDetail, Submission


def _as_number(score: Decimal) -> int | float:
    return int(score) if score == score.to_integral_value() else float(score)


Score = Annotated[
    Decimal, PlainSerializer(_as_number, when_used="json"), WithJsonSchema({"type": "number"})
]


class ShownTest(BaseModel):
    name: str = Field(description="Solvers get a secret test's group and number, not its name.")
    verdict: Verdict
    cpu_ms: int
    memory_kib: int
    message: str
    score: Score | None = Field(description="Only in a scored problem.")


class ShownGroup(BaseModel):
    name: str
    verdict: Verdict | None = Field(description="Null if the group was skipped.")
    score: Score
    max_score: Score | None


class FailingTest(BaseModel):
    name: str
    message: str
    input: str = Field(description="Of this and the next three, only the start of a long one.")
    output: str
    answer: str
    stderr: str


class Result(BaseModel):
    id: int
    state: Annotated[State, WithJsonSchema({"type": "string", "enum": [*UNFINISHED, State.DONE]})]
    verdict: Verdict | None = Field(description="Null until done.")
    score: Score | None = Field(description="Null until done. Pass-fail problems give 100 or 0.")
    max_score: Score | None = Field(description="Null until done, or if there is no best score.")
    message: str
    tests: list[ShownTest] = Field(description="Those that have run so far, in order.")
    groups: list[ShownGroup] = Field(description="Only in a scored problem.")
    concealed: bool = Field(
        description="An assignment hides some tests. They are left out, the score is null, and "
        "the verdict is null unless it is CE, JE or that of a failed test that is shown."
    )
    feedback: Annotated[
        FeedbackLevel, WithJsonSchema({"type": "string", "enum": list(FeedbackLevel)})
    ] = Field(description="The level in force. At verdict, secret tests are left out.")
    failing_test: FailingTest | None = Field(description="The first, if the level shows it.")
    hidden_until: SkipJsonSchema[str] = Field(exclude=True)
    detail: SkipJsonSchema[TestDetail | None] = Field(exclude=True)
    detailed_test: SkipJsonSchema[Test | None] = Field(exclude=True)
    cpu_ms: SkipJsonSchema[int | None] = Field(exclude=True)
    memory_kib: SkipJsonSchema[int | None] = Field(exclude=True)


class _Findings(BaseModel):
    """The part of a stored report that is not in columns. Most of it is absent while it runs."""

    max_score: Decimal | None = None
    message: str = ""
    public_message: str = ""
    tests: list[TestResult] = []
    groups: list[GroupResult] = []


def shown_result(
    policy: Policy,
    submission: Submission,
    judging: Judging,
    problem: Problem | None = None,
    *,
    with_detail: bool = True,
) -> Result:
    """Of a submission from `history`. Without its problem, no messages, tests or groups."""
    visibility = policy.result_visibility(submission)
    teaches, level = visibility.is_teacher, visibility.feedback
    report_json = judging.report_json if problem else None
    findings = _Findings.model_validate_json(report_json or "{}")
    verdict, reads_secrets = judging.verdict, visibility.reads_secrets
    is_concealed = visibility.shown is not None
    if visibility.shown:
        names = visibility.shown(problem) if problem else None
        verdict, findings = _conceal(verdict, findings, names)
    if level is FeedbackLevel.VERDICT and not teaches and problem:
        findings = _without_secret_tests(verdict, findings, problem)
    is_measured = not is_concealed and (teaches or level is not FeedbackLevel.VERDICT)
    has_secret_names = problem and findings.tests and not reads_secrets
    aliases = _aliases(problem, visibility.names_groups) if problem and has_secret_names else {}

    def message(of: _Findings | TestResult) -> str:
        return (of.message or of.public_message) if reads_secrets else of.public_message

    summary = message(findings)
    if named := [name for name in aliases if summary.startswith(f"Test {name}: ")]:
        name = max(named, key=len)
        summary = f"Test {aliases[name]}{summary.removeprefix(f'Test {name}')}"

    detail, detailed_test = _detail(
        policy.db, judging, findings, level, problem if with_detail else None
    )
    if problem and detail and is_concealed and _tells_of_hidden(detail, findings, problem):
        detail = detailed_test = None
    if detail:
        detail.name = aliases.get(detail.name, detail.name)

    return Result(
        id=submission.id,
        state=judging.state,
        verdict=verdict,
        score=None if is_concealed else judging.score,
        max_score=findings.max_score,
        message=summary,
        tests=[
            ShownTest(
                name=aliases.get(test.name, test.name),
                verdict=test.verdict,
                cpu_ms=test.cpu_ms,
                memory_kib=test.memory_kib,
                message=message(test),
                score=test.score,
            )
            for test in findings.tests
        ],
        groups=[ShownGroup(**group.model_dump()) for group in findings.groups],
        concealed=is_concealed,
        hidden_until=visibility.hidden_until,
        feedback=level,
        failing_test=_failing_test(detail),
        detail=detail,
        detailed_test=detailed_test,
        cpu_ms=judging.cpu_ms if is_measured else None,
        memory_kib=judging.memory_kib if is_measured else None,
    )


def _without_secret_tests(
    verdict: Verdict | None, findings: _Findings, problem: Problem
) -> _Findings:
    samples = {test.name for test in problem.tests if test.is_sample}
    said = findings.public_message
    is_open = verdict in (Verdict.CE, Verdict.JE) or any(
        said.startswith(f"Test {name}: ") for name in samples
    )
    return _Findings(
        max_score=findings.max_score,
        public_message=said if is_open else "",
        tests=[test for test in findings.tests if test.name in samples],
        groups=findings.groups,
    )


def _detail(
    db: Session, judging: Judging, shown: _Findings, level: FeedbackLevel, problem: Problem | None
) -> tuple[TestDetail | None, Test | None]:
    """Only of a test whose result is shown; and of a secret one only at the full level."""
    if (
        problem
        and shown.tests
        and judging.state is State.DONE
        and (stored := db.get(StoredTestDetail, judging.id))
    ):
        detail = TestDetail.model_validate_json(stored.detail_json)
        is_shown = any(test.name == detail.name for test in shown.tests)
        for test in problem.tests if is_shown else ():
            if test.name == detail.name and (test.is_sample or level is FeedbackLevel.FULL):
                return detail, test
    return None, None


def _tells_of_hidden(detail: TestDetail, shown: _Findings, problem: Problem) -> bool:
    """A test detail is of the first rejection, so it says that every test before it passed."""
    names = [test.name for test in problem.tests]
    implied = names if detail.verdict is Verdict.AC else names[: names.index(detail.name)]
    return not {test.name for test in shown.tests}.issuperset(implied)


def _failing_test(detail: TestDetail | None) -> FailingTest | None:
    if detail is None or detail.verdict is Verdict.AC:
        return None
    parts = {name: getattr(detail, name) for name in ("input", "output", "answer", "stderr")}
    texts = {name: part.text if part else "" for name, part in parts.items()}
    return FailingTest(name=detail.name, message=detail.message, **texts)


def _conceal(
    verdict: Verdict | None, findings: _Findings, names: ShownNames | None
) -> tuple[Verdict | None, _Findings]:
    """Builds the result anew from what is shown, so that a new field stays hidden by default."""
    if verdict in (Verdict.CE, Verdict.JE):
        return verdict, _Findings(public_message=findings.public_message)
    if names is None:
        return None, _Findings()
    shown = _Findings(
        tests=[test for test in findings.tests if test.name in names.tests],
        groups=[each for each in findings.groups if each.name in names.groups],
    )
    failed = next((test for test in shown.tests if test.verdict is not Verdict.AC), None)
    if verdict is None or failed is None:
        return None, shown
    shown.public_message = f"Test {failed.name}: {failed.public_message or failed.verdict.label}"
    return failed.verdict, shown


def _aliases(problem: Problem, is_marked: bool) -> dict[str, str]:
    """What solvers call each secret test, since its own name may give its case away."""
    aliases, counts = {}, Counter[str]()
    marked = {t: g.name for g in marked_groups(problem) for t in g.tests} if is_marked else {}

    def visit(group: Group) -> None:
        for member in group.members:
            if isinstance(member, Group):
                visit(member)
            elif not member.is_sample:
                # Groups are the solver's business only where they carry points.
                label = (group.name if problem.scored else marked.get(member.name)) or "secret"
                counts[label] += 1
                aliases[member.name] = f"{label}/{counts[label]}"

    visit(problem.root)
    return aliases
