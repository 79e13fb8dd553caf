from flask import Blueprint, render_template

from web.http.context import db, policy, viewer, visitor_policy
from web.jobs.workers import language_names
from web.pages.paging import numbered_page, page_offset
from web.stats.leaderboard import solver_counts, standings
from web.stats.statistics import profile_of, statistics_of

LISTED_PROBLEMS = 10

blueprint = Blueprint("leaderboard", __name__, template_folder="templates")


@blueprint.get("/leaderboard")
def leaderboard() -> str:
    rows, user = standings(visitor_policy()), viewer()
    records, solvers = visitor_policy().list_problems(), solver_counts(visitor_policy())
    by_solvers = sorted(records, key=lambda record: -solvers.get(record.id, 0))
    return render_template(
        "leaderboard/leaderboard.html",
        page=numbered_page(rows[page_offset() :]),
        own=next((row for row in rows if user and row.username == user.username), None),
        ranked_count=len(rows),
        problem_count=len(records),
        most_solved=[(each, solvers.get(each.id, 0)) for each in by_solvers[:LISTED_PROBLEMS]],
    )


@blueprint.get("/users/<username>")
def profile(username: str) -> str:
    found, rows = profile_of(visitor_policy(), username), standings(visitor_policy())
    return render_template(
        "leaderboard/profile.html",
        profile=found,
        standing=next((row for row in rows if row.username == found.username), None),
        ranked_count=len(rows),
        language_names=language_names(db()),
    )


@blueprint.get("/problems/<slug>/statistics")
def statistics(slug: str) -> str:
    record = policy().find_problem(slug)
    return render_template(
        "leaderboard/statistics.html",
        record=record,
        statistics=statistics_of(visitor_policy(), record),
        language_names=language_names(db()),
    )
