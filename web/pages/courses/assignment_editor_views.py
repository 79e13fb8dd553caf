"""Writing, changing and deleting assignments."""

from collections.abc import Mapping, Sequence
from typing import Any

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from web.core.errors import NotFoundError, RefusalError
from web.courses.assignments import editing, form
from web.courses.assignments.available_problems import offers
from web.courses.assignments.details import Sheet, find_sheet, list_sheets
from web.courses.membership import Place
from web.http.context import db, site
from web.pages.courses.permissions import lecturer_place, refused, see, typed

blueprint = Blueprint("planning", __name__, url_prefix="/courses/<slug>/assignments")


@blueprint.route("/new", methods=["GET", "POST"])
def new(slug: str) -> ResponseReturnValue:
    place = lecturer_place(slug)
    if request.method == "POST":
        return _take_form(place, None)
    latest = next(reversed(list_sheets(db(), place.course)), None)
    return _page(place, None, form.first_fields(latest, place.course.zone), [])


@blueprint.route("/<int:assignment_id>/settings", methods=["GET", "POST"])
def settings(slug: str, assignment_id: int) -> ResponseReturnValue:
    place = lecturer_place(slug)
    sheet = find_sheet(db(), place, assignment_id)
    if request.method == "POST":
        return _take_form(place, sheet)
    slugs = [slot.listing.slug for slot in sheet.slots]
    return _page(place, sheet, form.fields_of(sheet, place.course.zone), slugs)


@blueprint.post("/<int:assignment_id>/delete")
def delete(slug: str, assignment_id: int) -> ResponseReturnValue:
    place = lecturer_place(slug)
    editing.delete_assignment(db(), place, find_sheet(db(), place, assignment_id))
    flash("The assignment is deleted.")
    return see("courses.course", place)


@blueprint.post("/<int:assignment_id>/release")
def release(slug: str, assignment_id: int) -> ResponseReturnValue:
    place = lecturer_place(slug)
    assignment = find_sheet(db(), place, assignment_id).assignment
    editing.set_released(db(), place, assignment, is_released="undo" not in request.form)
    return see("assignments.assignment", place, assignment_id=assignment_id)


def _take_form(place: Place, sheet: Sheet | None) -> ResponseReturnValue:
    slugs = [each for each in request.form.getlist("problems") if each != typed("remove")]
    slugs = [*slugs, typed("added")][: form.MAX_TASKS + 1]
    # A problem that is chosen but not yet added has settings that the lecturer has not seen.
    if typed("added") or "add" in request.form or "remove" in request.form:
        return _page(place, sheet, request.form, slugs)
    rows = form.rows_for(slugs, offers(db(), place, sheet), site().manifest)
    try:
        plan = form.read_plan(request.form, rows, place.course.zone, sheet)
        saved = editing.save_assignment(db(), place, plan, sheet)
    except NotFoundError:
        raise
    except RefusalError as refusal:
        shown = refused(refusal)
        if isinstance(refusal, form.FormFaultsError):
            shown["faults"] = refusal.faults
        elif sheet:  # A problem that could not be removed comes back, with its settings.
            slugs += [slot.listing.slug for slot in sheet.slots]
            fields = form.fields_of(sheet, place.course.zone) | request.form.to_dict()
            return _page(place, sheet, fields, slugs, **shown), refusal.status
        return _page(place, sheet, request.form, slugs, **shown), refusal.status
    flash("Saved.")
    return see("assignments.assignment", place, assignment_id=saved.id)


def _page(
    place: Place, sheet: Sheet | None, fields: Mapping[str, str], slugs: Sequence[str], **shown: Any
) -> str:
    offered = offers(db(), place, sheet)
    return render_template(
        "courses/assignments/editor.html",
        place=place,
        sheet=sheet,
        typed=fields,
        rows=form.rows_for(slugs, offered, site().manifest),
        others=[offer for slug, offer in offered.items() if slug not in slugs],
        **{"faults": {}} | shown,
    )
