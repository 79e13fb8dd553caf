"""The pages on which staff enter and manage a contest's participants."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from web.contests import clock, jury
from web.contests.lists import list_participants, with_members
from web.contests.participation import Participation
from web.contests.registration import importing
from web.contests.registration.people_list import read_list
from web.contests.tables import Participant
from web.core.errors import UserError
from web.core.names import checked_number
from web.core.spreadsheets.reading import read_sheet
from web.http.context import db, on_error, policy
from web.pages.contests.permissions import as_staff
from web.pages.forms import typed
from web.pages.paging import PAGE_SIZE, number_argument, numbered_page, page_offset

blueprint = Blueprint("people", __name__, url_prefix="/contests/<slug>/staff/people")


@blueprint.get("")
def everyone(slug: str) -> str:
    return _people_page(as_staff(slug)[1])


@blueprint.post("")
def enrol(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    on_error(_people_page, participation)
    listed = read_list(_sent_rows(), participation.contest.team_size)
    slips = importing.enrol(db(), user, participation.contest, listed)
    return render_template("contests/staff/slips.html", slips=slips)


@blueprint.post("/slips")
def reissue(slug: str) -> str:
    user, participation = as_staff(slug)
    number = number_argument("of")
    who = None if number is None else jury.find_participant(db(), participation.contest, number)
    slips = importing.reissue(policy(user), participation.contest, who)
    return render_template("contests/staff/slips.html", slips=slips)


@blueprint.get("/<int:participant_id>")
def one(slug: str, participant_id: int) -> str:
    return _person_page(jury.find_participant(db(), as_staff(slug)[1].contest, participant_id))


@blueprint.post("/<int:participant_id>/<any(name,time,disqualify,reinstate,remove):action>")
def change(slug: str, participant_id: int, action: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    contest = participation.contest
    who = jury.find_participant(db(), contest, participant_id)
    on_error(_person_page, who)
    if action == "name":
        jury.rename(db(), user, contest, who, typed("name"), typed("group"))
    elif action == "time":
        minutes = checked_number(typed("minutes"), 0, clock.MAX_EXTRA_MINUTES, "minutes")
        clock.set_extra_time(db(), user, contest, who, minutes)
    elif action == "remove":
        jury.remove(db(), user, contest, who)
    else:
        jury.set_disqualified(db(), user, contest, who, action == "disqualify")
    flash(f"{'Removed' if action == 'remove' else 'Saved'}: {who.name}.")
    return redirect(url_for(".everyone", slug=slug), 303)


def _sent_rows() -> list[list[str]]:
    upload, pasted = request.files.get("file"), typed("list")
    if upload and pasted.strip():
        raise UserError("Paste a list or choose a file, but not both.")
    if upload:
        return read_sheet(upload.read(), upload.filename or "")
    return read_sheet(pasted.encode(), "The list")


def _people_page(participation: Participation) -> str:
    search = request.args.get("search", "")
    found = list_participants(db(), participation.contest, search, page_offset(), PAGE_SIZE + 1)
    page = numbered_page(found, search=search)
    return render_template("contests/staff/people.html", page=page, search=search)


def _person_page(who: Participant) -> str:
    listed = with_members(db(), [who])[0]
    return render_template("contests/staff/person.html", listed=listed)
