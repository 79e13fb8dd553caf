"""What the notices in lowered.html ask."""

from collections.abc import Sequence

from flask import Blueprint

from web.contests.tables import Contest
from web.courses.tables import Assignment
from web.http.context import db
from web.stats.lowered_feedback import lowered_by, lowered_in

blueprint = Blueprint("lowered_feedback", __name__)


@blueprint.app_template_global()
def feedback_lowered_in(contest: Contest) -> Sequence[str]:
    return lowered_in(db(), contest)


@blueprint.app_template_global()
def feedback_lowered_by(assignment: Assignment) -> Sequence[str]:
    return lowered_by(db(), assignment)
