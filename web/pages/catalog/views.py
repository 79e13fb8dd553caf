from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from web.http.context import policy, require_user, viewer, visitor_policy
from web.pages.catalog.problem_page import ProblemPage
from web.stats.leaderboard import own_progress, solver_counts

blueprint = Blueprint("catalog", __name__, template_folder="templates")


@blueprint.get("/")
def problems() -> ResponseReturnValue:
    user = viewer()
    records = policy().list_problems()
    progress = own_progress(policy()) if user else {}
    return render_template(
        "catalog/problems.html",
        records=records,
        solver_counts=solver_counts(visitor_policy()),
        progress=progress,
        solved_count=sum(progress.get(record.id, False) for record in records),
    )


@blueprint.get("/problems/")
def problems_folder() -> ResponseReturnValue:
    return redirect(url_for(".problems"))


@blueprint.get("/problems/<slug>")
def problem(slug: str) -> ResponseReturnValue:
    # A contestant or a student who solved it here would get nothing for it.
    if viewer() and (address := policy().address_in_progress(slug)):
        endpoint = "assignments.problem" if "assignment_id" in address else "contests.problem"
        return redirect(url_for(endpoint, problem=slug, **address))
    return ProblemPage(policy().find_problem(slug)).show()


@blueprint.post("/problems/<slug>")
def submit(slug: str) -> ResponseReturnValue:
    return ProblemPage(policy(require_user()).find_problem(slug)).take_submission()
