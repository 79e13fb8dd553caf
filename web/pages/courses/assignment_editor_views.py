"""Writing, changing and deleting assignments."""

from collections.abc import Mapping, Sequence

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from web.core.errors import NotFoundError
from web.courses.assignments import editing, form
from web.courses.assignments.available_problems import list_available
from web.courses.assignments.lookup import find_assignment, list_assignments
from web.courses.membership import CourseMember
from web.courses.tables import Assignment
from web.http.context import db, on_error, policy, show, site
from web.pages.courses.permissions import as_lecturer, redirect_to
from web.pages.forms import typed

blueprint = Blueprint("assignment_editor", __name__, url_prefix="/courses/<slug>/assignments")


@blueprint.route("/new", methods=["GET", "POST"])
def new(slug: str) -> ResponseReturnValue:
    member = as_lecturer(slug)
    if request.method == "POST":
        return _take_form(member, None)
    latest = next(reversed(list_assignments(db(), member.course)), None)
    return _page(member, None, form.first_fields(latest, member.course.zone), [])


@blueprint.route("/<int:assignment_id>/settings", methods=["GET", "POST"])
def settings(slug: str, assignment_id: int) -> ResponseReturnValue:
    member = as_lecturer(slug)
    assignment = find_assignment(db(), member, assignment_id)
    if request.method == "POST":
        return _take_form(member, assignment)
    slugs = [each.record.slug for each in assignment.problems]
    return _page(member, assignment, form.fields_of(assignment, member.course.zone), slugs)


@blueprint.post("/<int:assignment_id>/delete")
def delete(slug: str, assignment_id: int) -> ResponseReturnValue:
    member = as_lecturer(slug)
    editing.delete_assignment(db(), member, find_assignment(db(), member, assignment_id))
    flash("The assignment is deleted.")
    return redirect_to("courses.course", member)


@blueprint.post("/<int:assignment_id>/release")
def release(slug: str, assignment_id: int) -> ResponseReturnValue:
    member = as_lecturer(slug)
    assignment = find_assignment(db(), member, assignment_id)
    editing.set_released(db(), member, assignment, is_released="undo" not in request.form)
    return redirect_to("assignments.overview", member, assignment_id=assignment_id)


def _take_form(member: CourseMember, assignment: Assignment | None) -> ResponseReturnValue:
    slugs = [each for each in request.form.getlist("problems") if each != typed("remove")]
    slugs = [*slugs, typed("added")][: form.MAX_PROBLEMS + 1]
    # A problem that is chosen but not yet added has settings that the lecturer has not seen.
    if typed("added") or "add" in request.form or "remove" in request.form:
        return _page(member, assignment, request.form, slugs)
    rows = form.rows_for(slugs, list_available(policy(), member, assignment), site().manifest)

    def again() -> str:
        error = show()["error"]
        if isinstance(error, NotFoundError):
            raise error
        if error.by_field or not assignment:
            return _page(member, assignment, request.form, slugs)
        # A problem that could not be removed comes back, with its settings.
        fields = form.fields_of(assignment, member.course.zone) | request.form.to_dict()
        all_slugs = [*slugs, *(each.record.slug for each in assignment.problems)]
        return _page(member, assignment, fields, all_slugs)

    on_error(again)
    config = form.read_config(request.form, rows, member.course.zone, assignment)
    saved = editing.save_assignment(db(), member, config, assignment)
    flash("Saved.")
    return redirect_to("assignments.overview", member, assignment_id=saved.id)


def _page(
    member: CourseMember,
    assignment: Assignment | None,
    fields: Mapping[str, str],
    slugs: Sequence[str],
) -> str:
    by_slug = list_available(policy(), member, assignment)
    return render_template(
        "courses/assignments/editor.html",
        assignment=assignment,
        typed=fields,
        rows=form.rows_for(slugs, by_slug, site().manifest),
        others=[available for slug, available in by_slug.items() if slug not in slugs],
    )
