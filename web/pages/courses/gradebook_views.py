"""The gradebook, and the ways out of it."""

from pathlib import PurePath

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from web.core.errors import NotFoundError, UserError
from web.core.spreadsheets.reading import is_workbook
from web.core.spreadsheets.writing import csv_bytes
from web.courses.assignments.lookup import NO_ASSIGNMENT
from web.courses.export.filling import ColumnChoices, UploadedGradebook
from web.courses.export.formats import TABLES, count_pending
from web.courses.grading.gradebook import Gradebook, load_gradebook
from web.courses.grading.statistics import distribution_of
from web.courses.roster.people import list_people
from web.http.context import db, on_error
from web.pages.courses.assignment_form import sent_under
from web.pages.courses.downloads import download
from web.pages.courses.permissions import as_lecturer, as_teacher
from web.pages.forms import read_form
from web.pages.paging import number_argument
from web.pages.sent_tables import sent_table

blueprint = Blueprint("gradebook", __name__, url_prefix="/courses/<slug>")


@blueprint.get("/gradebook")
def table(slug: str) -> ResponseReturnValue:
    member = as_teacher(slug)
    gradebook, search = load_gradebook(db(), member.course), request.args.get("search", "")
    assignments = gradebook.opened
    rows = [
        (row, row.total(assignments)) for row in gradebook.rows if row.person.answers_to(search)
    ]
    return render_template(
        "courses/grading/gradebook.html",
        assignments=assignments,
        rows=rows,
        search=search,
        distribution=distribution_of(total for _, total in rows),
        pending=count_pending(gradebook, assignments),
    )


@blueprint.get("/export")
def export(slug: str) -> ResponseReturnValue:
    return _export_page(load_gradebook(db(), as_lecturer(slug).course))


@blueprint.get("/marks.csv")
def marks(slug: str) -> ResponseReturnValue:
    gradebook = load_gradebook(db(), as_lecturer(slug).course)
    kind, assignments = request.args.get("for", "plain"), gradebook.opened
    if kind not in TABLES:
        raise UserError(f"An export is for one of: {', '.join(TABLES)}.")
    if request.args.get("assignment"):
        assignments = [
            assignment
            for assignment in assignments
            if assignment.id == number_argument("assignment")
        ]
        if not assignments:
            raise NotFoundError(NO_ASSIGNMENT)
    return download(csv_bytes(TABLES[kind](gradebook, assignments)), f"{slug}-{kind}.csv")


@blueprint.post("/export")
def fill(slug: str) -> ResponseReturnValue:
    member = as_lecturer(slug)
    gradebook = load_gradebook(db(), member.course)
    on_error(_export_page, gradebook)
    sent = sent_table()
    uploaded = UploadedGradebook(
        sent.content, sent.name, gradebook, list_people(db(), member.course)
    )
    shown = {"sent": sent, "uploaded": uploaded, "assignments": gradebook.opened}
    shown["pending"] = count_pending(gradebook, gradebook.opened)
    if "fill" not in request.form:
        return render_template("courses/export/filling.html", **shown)
    on_error(render_template, "courses/export/filling.html", **shown)
    choices = read_form(ColumnChoices, column=sent_under("column-"), out_of=sent_under("out-of-"))
    filled = uploaded.filled(uploaded.targets(gradebook.opened, choices))
    ending = "xlsx" if is_workbook(filled) else "csv"
    return download(filled, f"{PurePath(sent.name).stem}-marked.{ending}")


def _export_page(gradebook: Gradebook) -> str:
    people = [row.person.enrolment for row in gradebook.rows]
    return render_template(
        "courses/export/export.html",
        assignments=gradebook.opened,
        pending=count_pending(gradebook, gradebook.opened),
        without_email=[each for each in people if not each.email],
        without_id=[each for each in people if not (each.canvas_id or each.number or each.login)],
    )
