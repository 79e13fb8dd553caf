"""A course's people: the roster, the code, and links that set passwords."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from web.access import password_links
from web.accounts.tables import NO_PASSWORD, User
from web.core.errors import ConflictError, RefusalError
from web.core.spreadsheets.reading import read_sheet
from web.core.spreadsheets.writing import csv_bytes
from web.courses import editing
from web.courses.grading.gradebook import load_line
from web.courses.grading.student_grade import Outlook
from web.courses.membership import Place, log
from web.courses.roster import importing
from web.courses.roster import people as roll
from web.courses.roster.identity import LABELS
from web.courses.roster.reading import read_roster
from web.http.context import db
from web.pages.courses.downloads import download
from web.pages.courses.permissions import lecturer_place, refused, see, teacher_place, typed
from web.pages.courses.uploads import sent_table

blueprint = Blueprint("course_people", __name__, url_prefix="/courses/<slug>/people")


@blueprint.get("")
def people(slug: str) -> ResponseReturnValue:
    return _people_page(teacher_place(slug))


@blueprint.post("")
def add(slug: str) -> ResponseReturnValue:
    place = lecturer_place(slug)
    try:
        added = roll.add_person(db(), place, typed("username"), typed("part"))
    except RefusalError as refusal:
        return _people_page(place, **refused(refusal)), refusal.status
    flash(f"{added.name} is in the course, as {added.part}.")
    return see(".people", place)


@blueprint.post("/code")
def code(slug: str) -> ResponseReturnValue:
    place = lecturer_place(slug)
    editing.set_joining(db(), place, is_open="close" not in request.form)
    return see(".people", place)


@blueprint.route("/roster", methods=["GET", "POST"])
def roster(slug: str) -> ResponseReturnValue:
    place = lecturer_place(slug)
    if request.method != "POST":
        return render_template("courses/roster/roster.html", place=place)
    conflict = None
    try:
        sent = sent_table()
        listed = read_roster(read_sheet(sent.content, sent.name))
        if seen := typed("seen"):
            choices = {name: name in request.form for name in ("uses_accounts", "drops_absent")}
            try:
                done = importing.import_roster(db(), place, listed, seen=seen, **choices)
            except ConflictError as refusal:
                db().rollback()
                conflict = refusal
            else:
                flash(f"Imported: {len(done.newcomers):,} new and {len(done.updates):,} updated.")
                return see(".people", place)
        preview = importing.preview_roster(db(), place.course, listed)
    except RefusalError as refusal:
        shown = refused(refusal)
        return render_template("courses/roster/roster.html", place=place, **shown), refusal.status
    shown = {"sent": sent, "preview": preview, "labels": LABELS, "refusal": conflict}
    return render_template(
        "courses/roster/preview.html", place=place, **shown
    ), 409 if conflict else 200


@blueprint.post("/links")
def first_links(slug: str) -> ResponseReturnValue:
    place = lecturer_place(slug)
    unclaimed = select(User.id).where(User.password_hash == NO_PASSWORD)
    allowed = set(db().scalars(unclaimed.where(password_links.resettable_by(place.user))))
    waiting = [
        each
        for each in roll.list_people(db(), place.course)
        if each.user.id in allowed and not each.enrolment.is_dropped
    ]
    if not waiting:
        raise ConflictError("Everyone in the course has a password already.")
    log(db(), place, f"Made first links for {len(waiting)} accounts.")
    codes = password_links.issue_links(db(), place.user, [each.user for each in waiting])
    slips = list(zip(waiting, map(_link, codes), strict=True))
    if typed("format") != "csv":
        return render_template("courses/roster/slips.html", place=place, slips=slips)
    header = ("Name", "Student ID", "Email", "Section", "Username", "Link")
    rows = [(e.name, e.number, e.email, e.section, u.username, link) for (e, u), link in slips]
    return download(csv_bytes([header, *rows]), f"{slug}-links.csv")


@blueprint.get("/<int:enrolment_id>")
def person(slug: str, enrolment_id: int) -> ResponseReturnValue:
    return _person_page(teacher_place(slug), enrolment_id)


@blueprint.post("/<int:enrolment_id>")
def change(slug: str, enrolment_id: int) -> ResponseReturnValue:
    place = lecturer_place(slug)
    found = roll.find_person(db(), place.course, enrolment_id)
    try:
        roll.change_person(db(), place, found, request.form)
    except RefusalError as refusal:
        return _person_page(place, enrolment_id, **refused(refusal)), refusal.status
    flash("Saved.")
    if found.user.id == place.user.id:  # They may have given up their own rights.
        return redirect(url_for("courses.courses"), 303)
    return see(".person", place, enrolment_id=enrolment_id)


@blueprint.post("/<int:enrolment_id>/link")
def link(slug: str, enrolment_id: int) -> ResponseReturnValue:
    place = lecturer_place(slug)
    found = roll.find_person(db(), place.course, enrolment_id)
    made = _link(password_links.issue_link(db(), place.user, found.user))
    return _person_page(place, enrolment_id, link=made)


@blueprint.post("/<int:enrolment_id>/detach")
def detach(slug: str, enrolment_id: int) -> ResponseReturnValue:
    place = lecturer_place(slug)
    roll.detach_account(db(), place, roll.find_person(db(), place.course, enrolment_id))
    flash("The place has a new account. Make a link for the student.")
    return see(".person", place, enrolment_id=enrolment_id)


def _link(code: str) -> str:
    return url_for("accounts.password_link", code=code, _external=True)


def _people_page(place: Place, **shown: Any) -> str:
    everyone, search = roll.list_people(db(), place.course), request.args.get("search", "")
    return render_template(
        "courses/roster/people.html",
        place=place,
        people=[each for each in everyone if each.answers_to(search)],
        search=search,
        waiting_count=sum(u.is_unclaimed and not e.is_dropped for e, u in everyone),
        **{"faults": {}} | shown,
    )


def _person_page(place: Place, enrolment_id: int, **shown: Any) -> str:
    found = roll.find_person(db(), place.course, enrolment_id)
    book = load_line(db(), place.course, found)
    (line,) = book.lines
    return render_template(
        "courses/roster/person.html",
        place=place,
        person=found,
        outlooks=[Outlook(sheet, line.marks[sheet.id], True) for sheet in book.sheets],
        grace_days_left=line.transcript.grace_days_left,
        may_reset=password_links.may_reset(db(), place.user, found.user.id),
        **{"faults": {}} | shown,
    )
