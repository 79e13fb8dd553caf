from flask import Blueprint, Response
from pydantic import BaseModel

from web.api.openapi import described
from web.catalog.problems import list_problems
from web.http.bodies import answer
from web.http.context import db

blueprint = Blueprint("catalog_api", __name__)


class ListedProblem(BaseModel):
    slug: str
    title: str


class ProblemList(BaseModel):
    items: list[ListedProblem]


@blueprint.get("/problems")
@described(ProblemList, public=True)
def problems() -> Response:
    """List the published problems."""
    items = [ListedProblem(slug=each.slug, title=each.title) for each in list_problems(db(), None)]
    return answer(ProblemList(items=items))
