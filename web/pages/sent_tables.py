"""A table that someone uploads or pastes. It travels in its preview's form, so none is kept."""

import base64
from typing import NamedTuple

from flask import request

from web.authoring.editor.uploads import plain_name
from web.core.errors import UserError
from web.core.spreadsheets.limits import MAX_SHEET_BYTES
from web.pages.forms import typed


class SentTable(NamedTuple):
    name: str
    content: bytes

    @property
    def encoded(self) -> str:
        return base64.urlsafe_b64encode(self.content).decode()


def sent_table(text_field: str = "pasted") -> SentTable:
    upload, pasted = request.files.get("file"), typed(text_field)
    if upload and pasted.strip():
        raise UserError("Paste a list or choose a file, but not both.")
    if upload:  # One byte too many is enough for `read_sheet` to refuse it.
        return SentTable(plain_name(upload.filename or ""), upload.read(MAX_SHEET_BYTES + 1))
    if pasted:
        return SentTable("The list", pasted.encode())
    if not typed("encoded"):
        raise UserError("Choose a CSV or xlsx file.")
    try:
        return SentTable(plain_name(typed("file_name")), base64.urlsafe_b64decode(typed("encoded")))
    except ValueError:
        raise UserError("The form is damaged. Choose the file again.") from None
