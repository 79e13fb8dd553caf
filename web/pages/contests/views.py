"""The pages of contestants."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from web.contests import clarifications
from web.contests.lists import count_participants, list_contests, with_members
from web.contests.participation import Seat, find_slot, visible_slots
from web.contests.registration import joining
from web.core.columns import utc_now
from web.core.errors import RefusalError
from web.core.standings.contest_data import View
from web.core.standings.model import Row
from web.http.context import db, site, viewer
from web.pages.catalog.problem_page import Desk
from web.pages.contests.permissions import seat_for, user_seat
from web.pages.helpers import PAGE_SIZE, numbered_page, page_offset
from web.submissions.tables import Submission

NOTICES_ON_OVERVIEW = 3

blueprint = Blueprint("contests", __name__, url_prefix="/contests", template_folder="templates")


@blueprint.app_template_global()
def contest_news(seat: Seat) -> dict[str, Any]:
    """What a contest's pages keep up with: the viewer's clock and the latest word from staff."""
    notice = None
    if not seat.is_staff and (latest := clarifications.latest_answer(db(), seat)):
        said, count = latest
        text = {"question": said.question, "text": said.answer}
        notice = {"at": str(said.answered_at), "count": count, **text}
    return {
        "now": utc_now().isoformat(),
        "start": seat.starts_at.isoformat(),
        "end": seat.ends_at.isoformat(),
        "open_questions": clarifications.count_open_questions(db(), seat.contest)
        if seat.is_staff
        else 0,
        "notice": notice,
    }


@blueprint.get("")
def contests() -> str:
    page = numbered_page(list_contests(db(), viewer(), page_offset(), PAGE_SIZE + 1))
    return render_template("contests/contests.html", page=page)


@blueprint.get("/<slug>")
def overview(slug: str) -> str:
    return _overview(seat_for(slug))


@blueprint.get("/<slug>/news")
def news(slug: str) -> dict[str, Any]:
    return contest_news(seat_for(slug))


@blueprint.post("/<slug>/join")
def join(slug: str) -> ResponseReturnValue:
    user, seat = user_seat(slug)
    given = {
        name: request.form.get(name, "") for name in ("code", "team_name", "team_code", "group")
    }
    try:
        participant = joining.join(db(), seat.contest, user, **given)
    except RefusalError as refusal:
        db().rollback()
        return _overview(seat, refusal), refusal.status
    flash(f"You are in, as {participant.name}.")
    return redirect(url_for(".overview", slug=slug), 303)


@blueprint.post("/<slug>/virtual")
def start_virtual(slug: str) -> ResponseReturnValue:
    user, seat = user_seat(slug)
    try:
        joining.start_virtual(db(), seat.contest, user, request.form.get("code", ""))
    except RefusalError as refusal:
        db().rollback()
        return _overview(seat, refusal), refusal.status
    flash("Your clock is running.")
    return redirect(url_for(".overview", slug=slug), 303)


@blueprint.get("/<slug>/problems/<problem>")
def problem(slug: str, problem: str) -> ResponseReturnValue:
    return _desk(seat_for(slug), problem).show()


@blueprint.post("/<slug>/problems/<problem>")
def submit(slug: str, problem: str) -> ResponseReturnValue:
    return _desk(user_seat(slug)[1], problem).take_submission()


@blueprint.get("/<slug>/clarifications")
def clarification_list(slug: str) -> str:
    return clarifications_page(seat_for(slug))


@blueprint.post("/<slug>/clarifications")
def ask(slug: str) -> ResponseReturnValue:
    user, seat = user_seat(slug)
    form = request.form
    try:
        clarifications.ask(db(), user, seat, form.get("question", ""), form.get("problem", ""))
    except RefusalError as refusal:
        return clarifications_page(seat, refusal), refusal.status
    flash("Sent. The answer will appear on every page of the contest.")
    return redirect(url_for(".clarification_list", slug=slug), 303)


def clarifications_page(seat: Seat, refusal: RefusalError | None = None) -> str:
    return render_template(
        "contests/clarifications.html",
        seat=seat,
        slots=visible_slots(db(), seat),
        notices=clarifications.read_notices(db(), seat),
        refusal=refusal,
    )


def _desk(seat: Seat, problem_slug: str) -> Desk:
    slot = find_slot(db(), seat, problem_slug)
    history_url = url_for(
        "contest_submissions.history", slug=seat.contest.slug, problem=problem_slug
    )
    return Desk(
        slot.listing,
        seat.venue,
        Submission.contest_id == seat.contest.id,
        "contests/problem.html",
        {
            "seat": seat,
            "slot": slot,
            "slots": visible_slots(db(), seat),
            "history_url": history_url,
        },
    )


def _overview(seat: Seat, refusal: RefusalError | None = None) -> str:
    slots = visible_slots(db(), seat)
    own_row = _own_row(seat)
    cells = (
        dict(zip([slot.label for slot in slots], own_row.cells, strict=False)) if own_row else {}
    )
    answered = [each for each in clarifications.read_notices(db(), seat) if each.notice.answer]
    return render_template(
        "contests/overview.html",
        seat=seat,
        slots=slots,
        limits={slot.label: site().manifest(slot.listing.version).limits for slot in slots},
        own_row=own_row,
        cells=cells,
        team=with_members(db(), [seat.official])[0] if seat.official else None,
        counts=count_participants(db(), seat.contest),
        notices=answered[:NOTICES_ON_OVERVIEW],
        refusal=refusal,
    )


def _own_row(seat: Seat) -> Row | None:
    if seat.participant is None:
        return None
    with site().contests.open(seat.contest.slug) as live:
        entrant = live.field.entrants.get(seat.participant.public_id)
        return live.field.row(entrant, View()) if entrant else None
