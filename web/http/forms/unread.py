"""Reads what can be kept of a form that was refused unread: too large, or from nobody."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl

from flask import request
from werkzeug.datastructures import FileStorage, ImmutableMultiDict
from werkzeug.exceptions import HTTPException
from werkzeug.sansio.multipart import Data, Epilogue, Field, File, MultipartDecoder, NeedData
from werkzeug.wsgi import get_input_stream

MAX_READ_BYTES = 64 << 20
MAX_KEPT_TEXT_BYTES = 8 << 20
MAX_KEPT_FILE_BYTES = 16 << 20
MAX_KEPT_PARTS = 20_000
_BLOCK_BYTES = 1 << 16


@dataclass(frozen=True)
class Losses:
    text: bool = False
    files: tuple[tuple[str, str], ...] = ()  # The field and the name of each.


def read_unread_form() -> Losses:
    """Afterwards `request.form` and `request.files` can be used. Nothing goes to disk."""
    if "form" in vars(request._get_current_object()):  # type: ignore[attr-defined]
        return Losses()
    fields: list[tuple[str, str]] = []
    files: list[tuple[str, FileStorage]] = []
    losses = Losses(text=True)
    with suppress(ValueError, HTTPException):  # It is malformed, or its sender has gone.
        if request.mimetype == "multipart/form-data":
            losses = _read_parts(fields, files)
        else:
            losses = _read_pairs(fields)
    request.form, request.files = ImmutableMultiDict(fields), ImmutableMultiDict(files)
    return losses


def _blocks() -> Iterator[bytes]:
    """Reads on past what is kept, since a browser shows no answer until it has sent everything."""
    known = vars(request._get_current_object())  # type: ignore[attr-defined]
    stream = known.get("stream") or get_input_stream(request.environ)
    for _ in range(MAX_READ_BYTES // _BLOCK_BYTES):
        if not (block := stream.read(_BLOCK_BYTES)):
            return
        yield block


def _read_pairs(fields: list[tuple[str, str]]) -> Losses:
    body = bytearray()
    for block in _blocks():
        body += block[: MAX_KEPT_TEXT_BYTES + 1 - len(body)]
    fields += parse_qsl(body.decode(), keep_blank_values=True, max_num_fields=MAX_KEPT_PARTS)
    return Losses(text=len(body) > MAX_KEPT_TEXT_BYTES)


def _read_parts(fields: list[tuple[str, str]], files: list[tuple[str, FileStorage]]) -> Losses:
    boundary = request.mimetype_params.get("boundary", "").encode()
    decoder = MultipartDecoder(boundary, 4 * _BLOCK_BYTES, max_parts=MAX_KEPT_PARTS)
    room = {Field: MAX_KEPT_TEXT_BYTES, File: MAX_KEPT_FILE_BYTES}
    lost_files, is_text_lost = [], False
    part: Field | File | None = None
    content, size = io.BytesIO(), 0
    for block in _blocks():
        decoder.receive_data(block)
        while not isinstance(event := decoder.next_event(), NeedData):
            if isinstance(event, Field | File):
                part, content, size = event, io.BytesIO(), 0
                room[Field] -= len(str(event.headers))
                if room[Field] < 0:
                    return Losses(text=True)
            elif isinstance(event, Data) and part:
                size += len(event.data)
                fits = size <= room[type(part)]
                content.write(event.data if fits else b"")
                if event.more_data:
                    continue
                room[type(part)] -= size if fits else 0
                if isinstance(part, Field):
                    is_text_lost |= not fits
                    fields.append((part.name, content.getvalue().decode() if fits else ""))
                elif fits:
                    content.seek(0)
                    files.append((part.name, FileStorage(content, part.filename, part.name)))
                else:
                    lost_files.append((part.name, part.filename))
    decoder.receive_data(None)
    return Losses(is_text_lost or not isinstance(decoder.next_event(), Epilogue), tuple(lost_files))
