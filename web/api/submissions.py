import base64
from typing import Literal

from flask import Blueprint, Response, request
from pydantic import BaseModel, Field

from web.access.activity import Admission
from web.api.openapi import described
from web.contests.participation import find_labelled, participation_in
from web.contests.scoreboard.live import find_contest
from web.core.errors import UserError
from web.courses.assignments import submitting
from web.http.bodies import answer, read_body
from web.http.context import API_PREFIX, db, policy, require_user, site
from web.submissions.idempotency import earlier_submission, request_key
from web.submissions.intake import submit
from web.submissions.results import Result, find_result

blueprint = Blueprint("submissions_api", __name__, url_prefix=API_PREFIX)


class NewSubmission(BaseModel):
    problem: str = Field(description="The problem's slug.")
    language: str = Field("", description="A language id. Left out, file_name must tell it.")
    source: str
    encoding: Literal["text", "base64"] = Field(
        "text", description="How source is written. base64 keeps a file that is not UTF-8 intact."
    )
    file_name: str = ""
    contest: str | None = Field(None, description="A contest's slug.")
    assignment: int | None = Field(
        None, ge=1, lt=10**9, description="An assignment's id, as in its page's address."
    )

    def source_bytes(self) -> bytes:
        if self.encoding == "text":
            return self.source.encode()
        try:
            return base64.b64decode("".join(self.source.split()), validate=True)
        except ValueError:
            raise UserError("source: This is not base64.") from None


class Receipt(BaseModel):
    id: int


@blueprint.post("/submissions")
@described(Receipt, status=202, body=NewSubmission, refusals=(403, 404, 409, 429))
def make_submission() -> Response:
    """Submit a solution.

    Once this answers, the submission is stored and will get a verdict. With an Idempotency-Key
    header, sending the same request again gives the same id and makes no second submission.
    """
    user = require_user()
    body = read_body(NewSubmission)
    key = None
    if (given := request.headers.get("Idempotency-Key")) is not None:
        key = request_key(user.id, given, body.model_dump_json())
        # Before anything can refuse it: the contest may have ended since.
        if earlier_id := earlier_submission(db(), key):
            return answer(Receipt(id=earlier_id), 202)
    if body.contest and body.assignment:
        raise UserError("Give a contest or an assignment, not both.")
    if body.assignment:
        member, assigned = submitting.find_assigned(db(), user, body.assignment, body.problem)
        record, admission = assigned.record, submitting.admission_to(db(), member, assigned)
    elif body.contest:
        participation = participation_in(db(), find_contest(db(), body.contest), user)
        record = find_labelled(db(), participation, body.problem).record
        admission = participation.admission()
    else:
        record, admission = policy().find_problem(body.problem), Admission()
    submission_id = submit(
        policy(),
        site(),
        record,
        admission,
        language=body.language,
        source=body.source_bytes(),
        file_name=body.file_name,
        key=key,
    )
    return answer(Receipt(id=submission_id), 202)


@blueprint.get("/submissions/<int:submission_id>")
@described(Result, refusals=(404,))
def result(submission_id: int) -> Response:
    """Read a submission's result.

    For its owner and staff. Ask again until state is done.
    """
    _, shown = find_result(policy(require_user()), site(), submission_id)
    return answer(shown)
