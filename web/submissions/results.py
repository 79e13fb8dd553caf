"""What a viewer may see of a result. Pages and the API show results only through here."""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field, PlainSerializer, WithJsonSchema

from checkers.outcome import Verdict
from judge.report import GroupResult, TestResult
from web.accounts.tables import User
from web.refusals import NotFoundError
from web.submissions.tables import UNFINISHED, Judging, State, Submission


def _as_number(score: Decimal) -> int | float:
    return int(score) if score == score.to_integral_value() else float(score)


Score = Annotated[
    Decimal, PlainSerializer(_as_number, when_used="json"), WithJsonSchema({"type": "number"})
]


class ShownTest(BaseModel):
    name: str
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
    message: str
    tests: list[ShownTest] = Field(description="Those that have run so far, in order.")
    groups: list[ShownGroup] = Field(description="Only in a scored problem.")


class _Findings(BaseModel):
    """The part of a stored report that is not in columns. Most of it is absent while it runs."""

    message: str = ""
    public_message: str = ""
    tests: list[TestResult] = []
    groups: list[GroupResult] = []


def shown_result(
    viewer: User, submission: Submission, judging: Judging, *, in_detail: bool = True
) -> Result:
    """Without detail there are no messages, tests or groups, and the report is not read."""
    if not viewer.is_staff and viewer.id != submission.user_id:
        raise NotFoundError("There is no such submission, or it is not yours.")
    report_json = judging.report_json if in_detail else None
    findings = _Findings.model_validate_json(report_json or "{}")
    is_staff = viewer.is_staff

    def message(of: _Findings | TestResult) -> str:
        return (of.message or of.public_message) if is_staff else of.public_message

    return Result(
        id=submission.id,
        state=judging.state,
        verdict=judging.verdict,
        score=judging.score,
        message=message(findings),
        tests=[
            ShownTest(
                name=test.name,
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
