from flask import Blueprint, Response, request
from pydantic import AwareDatetime, BaseModel, Field

from web.api.openapi import described
from web.contests.editing import SLUG_RULE, ContestConfig, create_contest
from web.contests.problems import MAX_PROBLEMS
from web.contests.registration.joining import JoinRequest, join
from web.contests.scoreboard.live import find_contest
from web.contests.tables import Practice
from web.core.fields import validated
from web.core.standings.model import Scoring
from web.http.bodies import answer, read_body
from web.http.context import API_PREFIX, db, require_staff, require_user, site

blueprint = Blueprint("contests_api", __name__, url_prefix=API_PREFIX)


class NewContest(BaseModel):
    slug: str = Field(min_length=1, description=SLUG_RULE)
    name: str
    rules: Scoring = Field(description="icpc or ioi.")
    start: AwareDatetime
    end: AwareDatetime
    freeze: AwareDatetime | None = Field(None, description="When the public scoreboard stops.")
    problems: list[str] = Field(max_length=MAX_PROBLEMS, description="Slugs, in order.")


class CreatedContest(BaseModel):
    slug: str


class Joining(BaseModel):
    code: str = Field("", description="The invitation code, if the contest needs it.")


class Joined(BaseModel):
    id: str = Field(description="Your team_id in the scoreboard.")
    name: str


@blueprint.post("/contests")
@described(CreatedContest, body=NewContest, refusals=(403, 409))
def make_contest() -> Response:
    """Create a contest.

    For staff. Anyone may join it. Its problems are hidden everywhere until it starts.
    """
    user = require_staff()
    body = read_body(NewContest)
    config = validated(ContestConfig, body.model_dump() | {"practice": Practice.AFTER_START})
    return answer(CreatedContest(slug=create_contest(db(), site(), user, config).slug))


@blueprint.post("/contests/<slug>/participants")
@described(Joined, body=Joining, refusals=(403, 404, 409, 429))
def join_contest(slug: str) -> Response:
    """Join a contest.

    Joining again changes nothing.
    """
    user, contest = require_user(), find_contest(db(), slug)
    body = read_body(Joining) if request.get_data() else Joining(code="")
    participant = join(db(), contest, user, JoinRequest(code=body.code))
    return answer(Joined(id=participant.public_id, name=participant.name))
