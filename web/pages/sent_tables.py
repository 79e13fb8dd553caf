"""A table that someone uploads or pastes. It travels in its preview's form, so none is kept."""

import base64
from typing import NamedTuple

from flask import request

from web.accounts.people.headers import ListKind
from web.accounts.people.table import PeopleTable, ReadingChoices
from web.authoring.editor.uploads import plain_name
from web.core.confirmation import fingerprint
from web.core.errors import UserError
from web.core.fields import validated
from web.core.spreadsheets.limits import MAX_SHEET_BYTES
from web.core.spreadsheets.reading import ENCODINGS, read_spreadsheet
from web.http.context import show
from web.pages.forms import Buttons, read_form, sent_under, typed

_PASTED = "The list"


class SentTable(NamedTuple):
    name: str
    content: bytes

    @property
    def is_pasted(self) -> bool:
        return self.name == _PASTED

    @property
    def encoded(self) -> str:
        return base64.urlsafe_b64encode(self.content).decode()


def sent_people(kind: ListKind, text_field: str = "pasted") -> PeopleTable:
    """Reads it as the preview's form says, and gives list_reading.html what that shows."""
    sent = _sent_table(text_field)
    file = read_spreadsheet(sent.content, sent.name, typed("encoding"))
    choices: dict[str, object] = {"sheet": typed("sheet"), "blanks": typed("blanks").strip()}
    # What was said of the rows and columns that were shown does not hold for others.
    if typed("shown_sheet") == typed("sheet") and typed("header_row").strip():
        choices["header_row"] = typed("header_row")
        if typed("shown_header_row") == typed("header_row"):
            choices["meanings"] = sent_under("meaning-")
    table = PeopleTable(file, kind, validated(ReadingChoices, choices))
    show(sent=sent, table=table, encodings=ENCODINGS, reading=_reading_of(table))
    return table


def needs_preview(table: PeopleTable) -> bool:
    """Whether the form came from a preview, and asks for a reading that that did not show."""
    return read_form(Buttons).reread or typed("reading") not in ("", _reading_of(table))


def _reading_of(table: PeopleTable) -> str:
    places = (table.sheet.title, table.header_number, table.places)
    return fingerprint([table.file.encoding, *places, table.blanks == "above"])


def _sent_table(text_field: str) -> SentTable:
    upload, pasted = request.files.get("file"), typed(text_field)
    if upload and pasted.strip():
        raise UserError("Paste a list or choose a file, but not both.")
    if upload:  # One byte too many is enough for `read_spreadsheet` to refuse it.
        return SentTable(plain_name(upload.filename or ""), upload.read(MAX_SHEET_BYTES + 1))
    if pasted:
        return SentTable(_PASTED, pasted.encode())
    if not typed("encoded"):
        raise UserError("Choose a CSV or xlsx file.")
    try:
        return SentTable(plain_name(typed("file_name")), base64.urlsafe_b64decode(typed("encoded")))
    except ValueError:
        raise UserError("The form is damaged. Choose the file again.") from None
