from flask import Blueprint, render_template

from web.catalog.problems import list_problems
from web.context import db, viewer
from web.leaderboard.standings import standings
from web.pages import numbered_page, page_offset

blueprint = Blueprint("leaderboard", __name__, template_folder="templates")


@blueprint.get("/leaderboard")
def leaderboard() -> str:
    rows, user = standings(db()), viewer()
    return render_template(
        "leaderboard/leaderboard.html",
        page=numbered_page(rows[page_offset() :]),
        own=next((row for row in rows if user and row.username == user.username), None),
        ranked_count=len(rows),
        problem_count=len(list_problems(db(), None)),
    )
