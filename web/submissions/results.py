"""What a viewer may see of a result. Pages and the API show results only through here."""

from collections import Counter
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field, PlainSerializer, WithJsonSchema

from checkers.outcome import Verdict
from judge.report import GroupResult, TestResult
from problems.model import Group, Problem
from web.accounts.tables import User
from web.refusals import NotFoundError
from web.submissions.tables import Judging, Submission
from web.workers.leasing import UNFINISHED, State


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


class Result(BaseModel):
    id: int
    state: Annotated[State, WithJsonSchema({"type": "string", "enum": [*UNFINISHED, State.DONE]})]
    verdict: Verdict | None = Field(description="Null until done.")
    score: Score | None = Field(description="Null until done. Pass-fail problems give 100 or 0.")
    max_score: Score | None = Field(description="Null until done, or if there is no best score.")
    message: str
    tests: list[ShownTest] = Field(description="Those that have run so far, in order.")
    groups: list[ShownGroup] = Field(description="Only in a scored problem.")


class _Findings(BaseModel):
    """The part of a stored report that is not in columns. Most of it is absent while it runs."""

    max_score: Decimal | None = None
    message: str = ""
    public_message: str = ""
    tests: list[TestResult] = []
    groups: list[GroupResult] = []


def shown_result(
    viewer: User, submission: Submission, judging: Judging, problem: Problem | None = None
) -> Result:
    """Without the judging's problem, its report is not read: no messages, tests or groups."""
    if not (viewer.is_staff or viewer.id == submission.user_id or _is_teammate(viewer, submission)):
        raise NotFoundError("There is no such submission, or it is not yours.")
    report_json = judging.report_json if problem else None
    findings = _Findings.model_validate_json(report_json or "{}")
    is_staff = viewer.is_staff
    aliases = _aliases(problem) if problem and findings.tests and not is_staff else {}

    def message(of: _Findings | TestResult) -> str:
        return (of.message or of.public_message) if is_staff else of.public_message

    summary = message(findings)
    if named := [name for name in aliases if summary.startswith(f"Test {name}: ")]:
        name = max(named, key=len)
        summary = f"Test {aliases[name]}{summary.removeprefix(f'Test {name}')}"

    return Result(
        id=submission.id,
        state=judging.state,
        verdict=judging.verdict,
        score=judging.score,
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
    )


def _is_teammate(viewer: User, submission: Submission) -> bool:
    return any(member.participant_id == submission.participant_id for member in viewer.memberships)


def _aliases(problem: Problem) -> dict[str, str]:
    """What solvers call each secret test, since its own name may give its case away."""
    aliases, counts = {}, Counter[str]()

    def visit(group: Group) -> None:
        # Only in a scored problem are groups the solver's business.
        label = (problem.scored and group.name) or "secret"
        for member in group.members:
            if isinstance(member, Group):
                visit(member)
            elif not member.is_sample:
                counts[label] += 1
                aliases[member.name] = f"{label}/{counts[label]}"

    visit(problem.root)
    return aliases
