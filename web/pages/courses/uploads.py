"""Files that lecturers send. A table travels in its preview's form, so none is kept."""

import base64
from typing import NamedTuple

from flask import request

from problems.reading.listing import MAX_TOTAL_BYTES
from web.authoring.editor.uploads import plain_name
from web.core.errors import UserError
from web.core.spreadsheets.limits import MAX_SHEET_BYTES
from web.pages.courses.permissions import as_lecturer
from web.pages.forms import typed
from web.pages.uploads import UploadRequest

_TAKING_TABLES = ("course_people.roster", "gradebook.fill")
_TAKING_PACKAGES = "course_problems.problems"


class SentTable(NamedTuple):
    name: str
    content: bytes

    @property
    def encoded(self) -> str:
        return base64.urlsafe_b64encode(self.content).decode()


def allow_course_files() -> None:
    """Must run before anything reads the form."""
    if request.method != "POST" or request.endpoint not in (*_TAKING_TABLES, _TAKING_PACKAGES):
        return
    as_lecturer((request.view_args or {})["slug"])
    if request.endpoint in _TAKING_TABLES:
        request.max_content_length = request.max_form_memory_size = MAX_SHEET_BYTES * 2
    elif isinstance(request, UploadRequest):
        request.takes_large_files = True
        request.max_content_length = MAX_TOTAL_BYTES


def sent_table() -> SentTable:
    if upload := request.files.get("file"):
        return SentTable(plain_name(upload.filename or ""), upload.read())
    if typed("pasted").strip():
        return SentTable("The pasted text", typed("pasted").encode())
    if not typed("encoded"):
        raise UserError("Choose a CSV or xlsx file.")
    try:
        return SentTable(plain_name(typed("file_name")), base64.urlsafe_b64decode(typed("encoded")))
    except ValueError:
        raise UserError("The form is damaged. Choose the file again.") from None
