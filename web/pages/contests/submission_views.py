"""A contest's submissions: a team's own, the staff's live queue, and rejudging them."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from checkers.outcome import Verdict
from web.accounts.audit import audit
from web.contests import jury
from web.contests.lists import participants_of
from web.contests.participation import Participation, visible_problems
from web.contests.scoreboard import rejudge_preview
from web.core.errors import UserError
from web.http.context import db, on_error, policy, services, site
from web.jobs.queue import State
from web.jobs.workers import language_names
from web.pages.contests.permissions import as_staff, as_user
from web.pages.helpers import PAGE_SIZE, Page, number_argument, same_page
from web.submissions import rejudge
from web.submissions.history import Filters, count_unfinished, list_entries
from web.submissions.results import shown_result
from web.submissions.tables import Decision, Submission

MAX_SHOWN_CHANGES = 500

blueprint = Blueprint("contest_submissions", __name__, url_prefix="/contests/<slug>")


@blueprint.get("/submissions")
def history(slug: str) -> str:
    _, participation = as_user(slug)
    chosen = {name: request.args.get(name, "") for name in ("problem", "verdict", "user")}
    before_id = number_argument("before")
    among = Submission.contest_id == participation.contest.id
    found = list_entries(policy(), Filters(**chosen), PAGE_SIZE + 1, before_id, among)
    entries = found[:PAGE_SIZE]
    rows = [(entry, shown_result(policy(), entry.submission, entry.judging)) for entry in entries]
    page = Page(
        rows,
        previous_url=same_page(**chosen) if before_id else None,
        next_url=same_page(before=rows[-1][1].id, **chosen) if len(found) > PAGE_SIZE else None,
    )
    return render_template(
        "contests/submissions.html",
        participation=participation,
        page=page,
        chosen=chosen,
        problems={
            labelled.record.id: labelled for labelled in visible_problems(db(), participation)
        },
        participants=participants_of(db(), [entry.submission for entry in entries]),
        is_live=participation.is_staff or any(result.state is not State.DONE for _, result in rows),
        unfinished=count_unfinished(db()) if participation.is_staff else {},
        language_names=language_names(db()),
        verdicts=Verdict,
    )


@blueprint.post("/staff/submissions/<int:submission_id>/ignore")
def ignore(slug: str, submission_id: int) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    is_ignored = "undo" not in request.form
    jury.set_ignored(db(), user, participation.contest, submission_id, is_ignored)
    flash("It no longer counts." if is_ignored else "It counts again.")
    return redirect(url_for("submissions.submission", submission_id=submission_id), 303)


@blueprint.get("/staff/rejudges")
def rejudges(slug: str) -> str:
    return _rejudges_page(as_staff(slug)[1])


@blueprint.post("/staff/rejudges")
def start_rejudge(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    chosen = {name: request.form.get(name, "") for name in ("problem", "person", "verdict")}
    on_error(lambda refusal: _rejudges_page(participation, refusal))
    rejudging = jury.preview_rejudge(policy(user), site(), participation, **chosen)
    return redirect(url_for(".preview", slug=slug, rejudging_id=rejudging.id), 303)


@blueprint.get("/staff/rejudges/<int:rejudging_id>")
def preview(slug: str, rejudging_id: int) -> str:
    _, participation = as_staff(slug)
    rejudging = jury.find_rejudging(db(), participation.contest, rejudging_id)
    compared = rejudge.comparisons(db(), rejudging) if rejudging.decision is Decision.OPEN else []
    changed = [each for each in compared if each.differs]
    with services().contests.open(slug) as live:
        moves = rejudge_preview.moves(db(), live, changed)
    return render_template(
        "contests/staff/rejudge.html",
        participation=participation,
        rejudging=rejudging,
        total=len(compared),
        done=sum(each.proposed.state is State.DONE for each in compared),
        changed_count=len(changed),
        changed=[
            (
                each,
                *(
                    shown_result(policy(), each.submission, j)
                    for j in (each.current, each.proposed)
                ),
            )
            for each in changed[:MAX_SHOWN_CHANGES]
        ],
        moves=moves[:MAX_SHOWN_CHANGES],
    )


@blueprint.post("/staff/rejudges/<int:rejudging_id>/<any(apply,cancel):decision>")
def decide(slug: str, rejudging_id: int, decision: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    rejudging = jury.find_rejudging(db(), participation.contest, rejudging_id)
    applies = decision == "apply"
    (rejudge.apply_rejudging if applies else rejudge.cancel_rejudging)(policy(), rejudging)
    deed = f"{'Applied' if applies else 'Cancelled'} the rejudge: {rejudging.description}."
    audit(db(), user, deed, participation.contest.id)
    flash(deed)
    return redirect(url_for(".rejudges", slug=slug), 303)


def _rejudges_page(participation: Participation, refusal: UserError | None = None) -> str:
    return render_template(
        "contests/staff/rejudges.html",
        participation=participation,
        problems=visible_problems(db(), participation),
        rejudgings=jury.list_rejudgings(db(), participation.contest, PAGE_SIZE),
        verdicts=Verdict,
        refusal=refusal,
    )
