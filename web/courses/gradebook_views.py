"""The gradebook, and the ways out of it."""

from pathlib import PurePath
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from web.context import db
from web.courses.asking import lecturer_place, refused, teacher_place
from web.courses.book import Book, load_book
from web.courses.downloads import download
from web.courses.exports import TABLES, count_unsettled
from web.courses.filling import OwnFile
from web.courses.insight import spread_of
from web.courses.people import list_people
from web.courses.places import Place
from web.courses.receiving import sent_table
from web.pages import number_argument
from web.refusals import NotFoundError, RefusalError
from web.sheets.reading import is_workbook
from web.sheets.writing import csv_bytes

blueprint = Blueprint("gradebook", __name__, url_prefix="/courses/<slug>")


@blueprint.get("/gradebook")
def gradebook(slug: str) -> ResponseReturnValue:
    place = teacher_place(slug)
    book, search = load_book(db(), place.course), request.args.get("search", "")
    sheets = book.opened
    rows = [(line, line.total(sheets)) for line in book.lines if line.person.answers_to(search)]
    return render_template(
        "courses/gradebook.html",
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
        return render_template("courses/filling.html", **shown)
    try:
        filled = own.filled(own.targets(book.opened, request.form))
    except RefusalError as refusal:
        return render_template("courses/filling.html", **shown | refused(refusal)), refusal.status
    ending = "xlsx" if is_workbook(filled) else "csv"
    return download(filled, f"{PurePath(sent.name).stem}-marked.{ending}")


def _export_page(place: Place, book: Book, **shown: Any) -> str:
    people = [line.person.enrolment for line in book.lines]
    return render_template(
        "courses/export.html",
        place=place,
        sheets=book.opened,
        unsettled=count_unsettled(book, book.opened),
        without_email=[each for each in people if not each.email],
        without_id=[each for each in people if not (each.canvas_id or each.number or each.login)],
        **shown,
    )
