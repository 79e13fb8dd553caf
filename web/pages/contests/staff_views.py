"""The pages from which staff set up and run a contest."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from web.contests import clarifications, clock, editing
from web.contests.lists import count_participants
from web.contests.participation import Participation
from web.contests.scoreboard.live import find_contest
from web.core.errors import UserError
from web.core.local_times import zone_names
from web.core.names import checked_number
from web.http.context import db, on_error, policy, require_staff, site
from web.pages.contests.form import Form, cloned_form, config_from, first_config, form_of
from web.pages.contests.permissions import as_staff
from web.pages.contests.views import clarifications_page
from web.pages.helpers import PAGE_SIZE, numbered_page, page_offset
from web.stats.audit_log import read_log

_TURNS = {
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
        return _form_page(cloned_form(editing.config_of(db(), find_contest(db(), slug))))
    return _form_page(form_of(first_config()), guesses_zone=True)


@blueprint.post("/staff/contests/new")
def create() -> ResponseReturnValue:
    user, form = require_staff(), _sent_form()
    on_error(lambda refusal: _form_page(form, refusal=refusal))
    contest = editing.create_contest(db(), site(), user, config_from(form))
    flash("The contest is created.")
    return redirect(url_for(".control", slug=contest.slug), 303)


@blueprint.get("/contests/<slug>/staff")
def control(slug: str) -> str:
    return _control_page(as_staff(slug)[1])


@blueprint.get("/contests/<slug>/staff/settings")
def settings(slug: str) -> str:
    _, participation = as_staff(slug)
    return _form_page(form_of(editing.config_of(db(), participation.contest)), participation)


@blueprint.post("/contests/<slug>/staff/settings")
def change(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    form = _sent_form()
    on_error(lambda refusal: _form_page(form, participation, refusal))
    config = config_from(form, editing.config_of(db(), participation.contest))
    editing.change_contest(db(), site(), user, participation.contest, config)
    return _done(slug, "Saved.")


@blueprint.post("/contests/<slug>/staff/delete")
def delete(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    editing.delete_contest(db(), user, participation.contest)
    flash("The contest is deleted.")
    return redirect(url_for("contests.contests"), 303)


@blueprint.post(f"/contests/<slug>/staff/<any({','.join(_TURNS)}):turn>")
def turn(slug: str, turn: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    take_turn, message = _TURNS[turn]
    take_turn(db(), user, participation.contest)
    return _done(slug, message)


@blueprint.post("/contests/<slug>/staff/extend")
def extend(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    on_error(lambda refusal: _control_page(participation, refusal))
    typed = request.form.get("minutes", "")
    minutes = checked_number(typed, 1, clock.MAX_EXTRA_MINUTES, "minutes")
    clock.extend(db(), user, participation.contest, minutes)
    return _done(slug, f"Everyone has {minutes:,} min more, and has been told.")


@blueprint.post("/contests/<slug>/staff/thaw")
def thaw(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    clock.thaw(db(), user, participation.contest)
    flash("Everyone now sees the whole board.")
    return redirect(url_for("board.page", slug=slug), 303)


@blueprint.post("/contests/<slug>/staff/announcements")
def announce(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    form = request.form
    on_error(lambda refusal: clarifications_page(participation, refusal))
    clarifications.announce(
        db(), user, participation, form.get("announcement", ""), form.get("problem", "")
    )
    return _done(slug, "Announced.", "contests.clarification_list")


@blueprint.post("/contests/<slug>/staff/answers/<int:notice_id>")
def answer(slug: str, notice_id: int) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    text, is_public = request.form.get(f"answer-{notice_id}", ""), "public" in request.form
    on_error(lambda refusal: clarifications_page(participation, refusal))
    clarifications.answer(db(), user, participation.contest, notice_id, text, is_public=is_public)
    return _done(slug, "Answered.", "contests.clarification_list")


@blueprint.get("/contests/<slug>/staff/log")
def log(slug: str) -> str:
    _, participation = as_staff(slug)
    page = numbered_page(read_log(db(), page_offset(), PAGE_SIZE + 1, participation.contest.id))
    return render_template(
        "contests/staff/log.html",
        participation=participation,
        contest=participation.contest,
        page=page,
    )


def _done(slug: str, message: str, endpoint: str = ".control") -> ResponseReturnValue:
    flash(message)
    return redirect(url_for(endpoint, slug=slug), 303)


def _sent_form() -> Form:
    return Form(request.form.to_dict(), request.form.getlist("problems"))


def _form_page(
    form: Form,
    participation: Participation | None = None,
    refusal: UserError | None = None,
    guesses_zone: bool = False,
) -> str:
    return render_template(
        "contests/staff/settings.html" if participation else "contests/staff/new.html",
        form=form,
        participation=participation,
        refusal=refusal,
        guesses_zone=guesses_zone,
        records=policy(require_staff()).list_problems(),
        zones=zone_names(),
        slug_rule=editing.SLUG_RULE,
    )


def _control_page(participation: Participation, refusal: UserError | None = None) -> str:
    return render_template(
        "contests/staff/control.html",
        participation=participation,
        refusal=refusal,
        counts=count_participants(db(), participation.contest),
        undecided=clock.count_undecided(db(), participation.contest),
    )
