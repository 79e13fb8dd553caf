"""The gradebook, and the ways out of it."""

from pathlib import PurePath

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from web.core.errors import NotFoundError, UserError
from web.core.spreadsheets.reading import is_workbook
from web.core.spreadsheets.writing import csv_bytes
from web.courses.export.filling import UploadedGradebook
from web.courses.export.formats import TABLES, count_unsettled
from web.courses.grading.gradebook import Gradebook, load_gradebook
from web.courses.grading.statistics import distribution_of
from web.courses.roster.people import list_people
from web.http.context import db, on_error
from web.pages.courses.downloads import download
from web.pages.courses.permissions import as_lecturer, as_teacher
from web.pages.paging import number_argument
from web.pages.sent_tables import sent_table

blueprint = Blueprint("gradebook", __name__, url_prefix="/courses/<slug>")


@blueprint.get("/gradebook")
def gradebook(slug: str) -> ResponseReturnValue:
    member = as_teacher(slug)
    book, search = load_gradebook(db(), member.course), request.args.get("search", "")
    details = book.opened
    rows = [(line, line.total(details)) for line in book.lines if line.person.answers_to(search)]
    return render_template(
        "courses/grading/gradebook.html",
        details=details,
        rows=rows,
        search=search,
        distribution=distribution_of(total for _, total in rows),
        unsettled=count_unsettled(book, details),
    )


@blueprint.get("/export")
def export(slug: str) -> ResponseReturnValue:
    return _export_page(load_gradebook(db(), as_lecturer(slug).course))


@blueprint.get("/marks.csv")
def marks(slug: str) -> ResponseReturnValue:
    book = load_gradebook(db(), as_lecturer(slug).course)
    kind, details = request.args.get("for", "plain"), book.opened
    if kind not in TABLES:
        raise UserError(f"An export is for one of: {', '.join(TABLES)}.")
    if request.args.get("assignment"):
        details = [detail for detail in details if detail.id == number_argument("assignment")]
        if not details:
            raise NotFoundError("There is no such assignment, or it has not opened yet.")
    return download(csv_bytes(TABLES[kind](book, details)), f"{slug}-{kind}.csv")


@blueprint.post("/export")
def fill(slug: str) -> ResponseReturnValue:
    member = as_lecturer(slug)
    book = load_gradebook(db(), member.course)
    on_error(_export_page, book)
    sent = sent_table()
    own = UploadedGradebook(sent.content, sent.name, book, list_people(db(), member.course))
    shown = {"sent": sent, "own": own, "details": book.opened}
    shown["unsettled"] = count_unsettled(book, book.opened)
    if "fill" not in request.form:
        return render_template("courses/export/filling.html", **shown)
    on_error(render_template, "courses/export/filling.html", **shown)
    filled = own.filled(own.targets(book.opened, request.form))
    ending = "xlsx" if is_workbook(filled) else "csv"
    return download(filled, f"{PurePath(sent.name).stem}-marked.{ending}")


def _export_page(book: Gradebook) -> str:
    people = [line.person.enrolment for line in book.lines]
    return render_template(
        "courses/export/export.html",
        details=book.opened,
        unsettled=count_unsettled(book, book.opened),
        without_email=[each for each in people if not each.email],
        without_id=[each for each in people if not (each.canvas_id or each.number or each.login)],
    )
