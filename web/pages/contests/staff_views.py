"""The pages from which staff set up and run a contest."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from web.contests import clarifications, clock, editing
from web.contests.lists import count_participants
from web.contests.participation import Participation
from web.contests.scoreboard.live import find_contest
from web.core.local_times import zone_names
from web.core.names import checked_number
from web.http.context import db, on_error, policy, require_staff, site
from web.pages.contests import form
from web.pages.contests.permissions import as_staff
from web.pages.contests.views import clarifications_page
from web.pages.forms import typed
from web.pages.paging import PAGE_SIZE, numbered_page, page_offset
from web.stats.audit_log import read_log

_CLOCK_ACTIONS = {
    "start": (clock.start_now, "The contest has started."),
    "freeze": (clock.freeze_now, "The board is frozen."),
    "end": (clock.end_now, "The contest has ended."),
    "finalise": (clock.finalise, "The results are final."),
    "reopen": (clock.reopen, "The results can be changed again."),
}

blueprint = Blueprint("contest_staff", __name__)


@blueprint.get("/staff/contests/new")
def new() -> str:
    require_staff()
    if slug := request.args.get("clone"):
        return _form_page(form.cloned_fields(editing.config_of(db(), find_contest(db(), slug))))
    return _form_page(form.first_fields(), guesses_zone=True)


@blueprint.post("/staff/contests/new")
def create() -> ResponseReturnValue:
    user = require_staff()
    on_error(_form_page, form.sent_fields())
    contest = editing.create_contest(db(), site(), user, form.sent_config())
    flash("The contest is created.")
    return redirect(url_for(".control", slug=contest.slug), 303)


@blueprint.get("/contests/<slug>/staff")
def control(slug: str) -> str:
    return _control_page(as_staff(slug)[1])


@blueprint.get("/contests/<slug>/staff/settings")
def settings(slug: str) -> str:
    _, participation = as_staff(slug)
    return _form_page(form.fields_of(editing.config_of(db(), participation.contest)))


@blueprint.post("/contests/<slug>/staff/settings")
def change(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)

    on_error(_form_page, form.sent_fields())
    config = form.sent_config(editing.config_of(db(), participation.contest))
    editing.change_contest(db(), site(), user, participation.contest, config)
    return _done(slug, "Saved.")


@blueprint.post("/contests/<slug>/staff/delete")
def delete(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    editing.delete_contest(db(), user, participation.contest)
    flash("The contest is deleted.")
    return redirect(url_for("contests.contests"), 303)


@blueprint.post(f"/contests/<slug>/staff/<any({','.join(_CLOCK_ACTIONS)}):action>")
def change_clock(slug: str, action: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    act, message = _CLOCK_ACTIONS[action]
    act(db(), user, participation.contest)
    return _done(slug, message)


@blueprint.post("/contests/<slug>/staff/extend")
def extend(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    on_error(_control_page, participation)
    minutes = checked_number(typed("minutes"), 1, clock.MAX_EXTRA_MINUTES, "minutes")
    clock.extend(db(), user, participation.contest, minutes)
    return _done(slug, f"Everyone has {minutes:,} min more, and has been told.")


@blueprint.post("/contests/<slug>/staff/thaw")
def thaw(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    clock.thaw(db(), user, participation.contest)
    flash("Everyone now sees the whole board.")
    return redirect(url_for("scoreboard.page", slug=slug), 303)


@blueprint.post("/contests/<slug>/staff/announcements")
def announce(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    on_error(clarifications_page, participation)
    clarifications.announce(db(), user, participation, typed("announcement"), typed("problem"))
    return _done(slug, "Announced.", "contests.clarification_list")


@blueprint.post("/contests/<slug>/staff/answers/<int:clarification_id>")
def answer(slug: str, clarification_id: int) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    text, is_public = typed(f"answer-{clarification_id}"), "public" in request.form
    on_error(clarifications_page, participation)
    clarifications.answer(
        db(), user, participation.contest, clarification_id, text, is_public=is_public
    )
    return _done(slug, "Answered.", "contests.clarification_list")


@blueprint.get("/contests/<slug>/staff/log")
def log(slug: str) -> str:
    _, participation = as_staff(slug)
    page = numbered_page(read_log(db(), page_offset(), PAGE_SIZE + 1, participation.contest.id))
    return render_template("contests/staff/log.html", contest=participation.contest, page=page)


def _done(slug: str, message: str, endpoint: str = ".control") -> ResponseReturnValue:
    flash(message)
    return redirect(url_for(endpoint, slug=slug), 303)


def _form_page(fields: form.Fields, guesses_zone: bool = False) -> str:
    return render_template(
        "contests/staff/settings.html" if request.view_args else "contests/staff/new.html",
        typed=fields,
        guesses_zone=guesses_zone,
        records=policy(require_staff()).list_problems(),
        zones=zone_names(),
        slug_rule=editing.SLUG_RULE,
    )


def _control_page(participation: Participation) -> str:
    return render_template(
        "contests/staff/control.html",
        counts=count_participants(db(), participation.contest),
        undecided=clock.count_undecided(db(), participation.contest),
    )
