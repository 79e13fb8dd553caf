"""The pages on which staff add and manage a contest's participants."""

from functools import partial

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from web.accounts.people.headers import TEAM_LIST
from web.accounts.people.reading import read_people
from web.accounts.people.table import PeopleTable
from web.contests import clock, jury
from web.contests.lists import list_participants, with_members
from web.contests.registration import importing
from web.contests.registration.checking import check_list
from web.contests.tables import Contest, Participant
from web.http.context import db, on_error, policy
from web.pages.contests.permissions import as_staff, done
from web.pages.forms import read_form, typed
from web.pages.paging import PAGE_SIZE, number_argument, numbered_page, page_offset
from web.pages.sent_tables import needs_preview, sent_people
from web.pages.stale_forms import Values, unless_stale

blueprint = Blueprint("participants", __name__, url_prefix="/contests/<slug>/staff/people")


@blueprint.app_template_global()
def participant_values(who: Participant) -> Values:
    return {"Name": who.name, "Group": who.group_name, "Extra minutes": who.extra_minutes}


@blueprint.get("")
def everyone(slug: str) -> str:
    contest, search = as_staff(slug)[1], request.args.get("search", "")
    found = list_participants(db(), contest, search, page_offset(), PAGE_SIZE + 1)
    page = numbered_page(found, search=search)
    return render_template("contests/staff/participants.html", page=page, search=search)


@blueprint.post("/preview")
def preview_list(slug: str) -> str:
    contest = as_staff(slug)[1]
    on_error(everyone, slug)
    return _preview(contest, _sent_list())


@blueprint.post("")
def import_list(slug: str) -> str:
    user, contest = as_staff(slug)
    on_error(everyone, slug)
    if needs_preview(table := _sent_list()):
        return _preview(contest, table)
    listed = read_people(table)
    slips = importing.import_list(db(), user, contest, listed.people)
    return render_template("contests/staff/slips.html", slips=slips)


@blueprint.post("/slips")
def reissue_slips(slug: str) -> str:
    user, contest = as_staff(slug)
    number = number_argument("of")
    who = None if number is None else jury.find_participant(db(), contest, number)
    slips = importing.reissue_slips(policy(user), contest, who)
    return render_template("contests/staff/slips.html", slips=slips)


@blueprint.get("/<int:participant_id>")
def one(slug: str, participant_id: int) -> str:
    who = jury.find_participant(db(), as_staff(slug)[1], participant_id)
    return render_template("contests/staff/participant.html", listed=with_members(db(), [who])[0])


@blueprint.post("/<int:participant_id>/<any(name,time,member,disqualify,reinstate,remove):action>")
def change(slug: str, participant_id: int, action: str) -> ResponseReturnValue:
    user, contest = as_staff(slug)
    who = jury.find_participant(db(), contest, participant_id)
    on_error(one, slug, participant_id)
    if action == "name":
        with unless_stale(action, partial(participant_values, who), locking=contest):
            jury.rename(db(), user, contest, who, read_form(jury.ParticipantDetails))
    elif action == "time":
        with unless_stale(action, partial(participant_values, who), locking=contest):
            clock.give_time(db(), user, contest, who, read_form(clock.ExtraTime).minutes)
    elif action == "member":
        jury.remove_member(db(), user, contest, who, typed("username"))
    elif action == "remove":
        jury.remove(db(), user, contest, who)
    else:
        jury.set_disqualified(db(), user, contest, who, action == "disqualify")
    return done(f"{'Removed' if action == 'remove' else 'Saved'}: {who.name}.", ".everyone")


def _sent_list() -> PeopleTable:
    """Later errors are shown in the preview, where it can be read in another way."""
    table = sent_people(TEAM_LIST, "list")
    on_error(render_template, "contests/staff/preview.html")
    return table


def _preview(contest: Contest, table: PeopleTable) -> str:
    listed = read_people(table)
    check_list(db(), contest, listed.people)
    accounts = importing.existing_accounts(db(), listed.people)
    return render_template("contests/staff/preview.html", listed=listed, accounts=accounts)
