"""The gradebook, and the ways out of it."""

from pathlib import PurePath
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from web.core.errors import NotFoundError, RefusalError
from web.core.spreadsheets.reading import is_workbook
from web.core.spreadsheets.writing import csv_bytes
from web.courses.export.filling import OwnFile
from web.courses.export.formats import TABLES, count_unsettled
from web.courses.grading.gradebook import Book, load_book
from web.courses.grading.statistics import spread_of
from web.courses.membership import Place
from web.courses.roster.people import list_people
from web.http.context import db
from web.pages.courses.downloads import download
from web.pages.courses.permissions import lecturer_place, refused, teacher_place
from web.pages.courses.uploads import sent_table
from web.pages.helpers import number_argument

blueprint = Blueprint("gradebook", __name__, url_prefix="/courses/<slug>")


@blueprint.get("/gradebook")
def gradebook(slug: str) -> ResponseReturnValue:
    place = teacher_place(slug)
    book, search = load_book(db(), place.course), request.args.get("search", "")
    sheets = book.opened
    rows = [(line, line.total(sheets)) for line in book.lines if line.person.answers_to(search)]
    return render_template(
        "courses/grading/gradebook.html",
        place=place,
        sheets=sheets,
        rows=rows,
        search=search,
        spread=spread_of(total for _, total in rows),
        unsettled=count_unsettled(book, sheets),
    )


@blueprint.get("/export")
def export(slug: str) -> ResponseReturnValue:
    place = lecturer_place(slug)
    return _export_page(place, load_book(db(), place.course))


@blueprint.get("/marks.csv")
def marks(slug: str) -> ResponseReturnValue:
    book = load_book(db(), lecturer_place(slug).course)
    kind, sheets = request.args.get("for", "plain"), book.opened
    if kind not in TABLES:
        raise RefusalError(f"An export is for one of: {', '.join(TABLES)}.")
    if request.args.get("assignment"):
        sheets = [sheet for sheet in sheets if sheet.id == number_argument("assignment")]
        if not sheets:
            raise NotFoundError("There is no such assignment, or it has not opened yet.")
    return download(csv_bytes(TABLES[kind](book, sheets)), f"{slug}-{kind}.csv")


@blueprint.post("/export")
def fill(slug: str) -> ResponseReturnValue:
    place = lecturer_place(slug)
    book = load_book(db(), place.course)
    try:
        sent = sent_table()
        own = OwnFile(sent.content, sent.name, book, list_people(db(), place.course))
    except RefusalError as refusal:
        return _export_page(place, book, refusal=refusal), refusal.status
    shown = {"place": place, "sent": sent, "own": own, "sheets": book.opened, "faults": {}}
    shown["unsettled"] = count_unsettled(book, book.opened)
    if "fill" not in request.form:
        return render_template("courses/export/filling.html", **shown)
    try:
        filled = own.filled(own.targets(book.opened, request.form))
    except RefusalError as refusal:
        return render_template(
            "courses/export/filling.html", **shown | refused(refusal)
        ), refusal.status
    ending = "xlsx" if is_workbook(filled) else "csv"
    return download(filled, f"{PurePath(sent.name).stem}-marked.{ending}")


def _export_page(place: Place, book: Book, **shown: Any) -> str:
    people = [line.person.enrolment for line in book.lines]
    return render_template(
        "courses/export/export.html",
        place=place,
        sheets=book.opened,
        unsettled=count_unsettled(book, book.opened),
        without_email=[each for each in people if not each.email],
        without_id=[each for each in people if not (each.canvas_id or each.number or each.login)],
        **shown,
    )
