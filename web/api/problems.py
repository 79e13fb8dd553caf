from flask import Blueprint, Response
from pydantic import BaseModel

from web.api.openapi import described
from web.http.bodies import answer
from web.http.context import API_PREFIX, visitor_policy

blueprint = Blueprint("catalog_api", __name__, url_prefix=API_PREFIX)


class ListedProblem(BaseModel):
    slug: str
    title: str


class ProblemList(BaseModel):
    items: list[ListedProblem]


@blueprint.get("/problems")
@described(ProblemList, public=True)
def problems() -> Response:
    """List the published problems."""
    records = visitor_policy().list_problems()
    return answer(ProblemList.model_validate({"items": records}, from_attributes=True))
