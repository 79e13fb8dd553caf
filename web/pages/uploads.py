"""Lets staff and lecturers send large files, which go straight to the data folder's disk."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

from flask import Request, request

from problems.reading.listing import MAX_FILES, MAX_TOTAL_BYTES
from web.authoring.editor.uploads import Upload, plain_name
from web.core.errors import UserError
from web.http.context import require_staff, site
from web.pages.authoring.permissions import require_author

MAX_TYPED_FIELD_BYTES = 64 << 20
MAX_LOOSE_FILES = 500  # Each is an open file until the request ends.
_FIELDS_FOR_EACH_TEST = 10
_SENDERS: dict[str, Callable[[], object]] = {  # By blueprint.
    "editor": require_author,
    **dict.fromkeys(("changes", "ghosts", "participants"), require_staff),
}


class _Discarded(io.BytesIO):
    def write(self, data: object) -> int:
        return 0


class UploadRequest(Request):
    takes_large_files = False
    _file_count = 0

    def _get_file_stream(
        self,
        total_content_length: int | None,
        content_type: str | None,
        filename: str | None = None,
        content_length: int | None = None,
    ) -> IO[bytes]:
        if not self.takes_large_files:
            return super()._get_file_stream(
                total_content_length, content_type, filename, content_length
            )
        self._file_count += 1
        if self._file_count > MAX_LOOSE_FILES:
            return _Discarded()  # The rest of the form is still read, to be shown again.
        # The system's temporary folder is often in memory.
        return tempfile.NamedTemporaryFile(dir=site().store.root, prefix=".partial-")


def allow_large_files() -> None:
    """Must run before anything reads the form."""
    check_sender = _SENDERS.get(request.blueprint or "")
    if check_sender and request.method == "POST" and isinstance(request, UploadRequest):
        check_sender()
        request.takes_large_files = True
        request.max_content_length = MAX_TOTAL_BYTES
        request.max_form_memory_size = MAX_TYPED_FIELD_BYTES
        request.max_form_parts = MAX_FILES * _FIELDS_FOR_EACH_TEST


def uploads(field: str) -> list[Upload]:
    sent = [file for file in request.files.getlist(field) if file.filename]
    if any(isinstance(file.stream, _Discarded) for file in sent):
        raise UserError(f"Send up to {MAX_LOOSE_FILES} files at once, or put them in a zip.")
    for file in sent:
        file.stream.flush()
    return [Upload(plain_name(file.filename or ""), Path(file.stream.name)) for file in sent]
