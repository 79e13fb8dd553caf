"""Turns an uploaded or pasted table into rows of text."""

import csv
import io
import re
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from bs4 import UnicodeDammit

from web.core.errors import UserError
from web.core.spreadsheets.columns import filled_rows
from web.core.spreadsheets.limits import MAX_ROWS, MAX_SHEET_BYTES, check_extent
from web.core.spreadsheets.workbook import NotWorkbookError, read_workbook

# Those that a user can choose. Excel's plain CSV is in the one for the computer's language.
ENCODINGS = {
    "utf-8": "UTF-8",
    "windows-1252": "Western European (Windows)",
    "iso-8859-1": "Western European (Latin-1)",
    "mac-roman": "Western European (Mac)",
    "windows-1250": "Central European",
    "windows-1257": "Baltic",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_DELIMITERS = "\t;,"  # On a tie the first wins: names hold commas more often than tabs.
_SAVE_AS = "In your spreadsheet program, save it as “CSV UTF-8” or as an Excel workbook (.xlsx)."
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or a workbook with a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich text document",
}


class Sheet(NamedTuple):
    title: str  # Empty in a CSV file.
    rows: list[list[str]]  # With the blank ones, so that an index plus one is the row's number.


class Spreadsheet(NamedTuple):
    content: bytes
    sheets: list[Sheet]  # Those that are visible and hold anything.
    # Both are empty for a workbook.
    encoding: str
    text: str  # With no byte order mark.


class Dialect(NamedTuple):
    delimiter: str
    start: int  # Where the first row is in the text.
    skips_spaces: bool  # After a delimiter, as people type it: a, "b, c"


def read_spreadsheet(content: bytes, file_name: str = "", encoding: str = "") -> Spreadsheet:
    """The content decides the format. `file_name` is only for messages."""
    name = PurePath(file_name).name or "The file"
    if len(content) > MAX_SHEET_BYTES:
        raise UserError(f"{name} is too large: the limit is {MAX_SHEET_BYTES >> 20} MiB.")
    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise UserError(f"{name} is {kind}. {_SAVE_AS}")
    if is_workbook(content):
        try:
            sheets, encoding, text = read_workbook(content), "", ""
        except NotWorkbookError as error:
            raise UserError(f"{name} is not an xlsx file, or is damaged. {_SAVE_AS}") from error
    else:
        # A byte order mark comes first. Statistical guesses go wrong on a few short names.
        tried = [encoding] * (encoding in ENCODINGS) + ["utf-8", "windows-1252", "iso-8859-1"]
        decoded = UnicodeDammit(content, user_encodings=tried)
        text, encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
        if "\0" in text:
            raise UserError(f"{name} is not text. {_SAVE_AS}")
        sheets = {"": _read_csv(text)}
    filled = [Sheet(title, rows) for title, rows in sheets.items() if any(filled_rows(rows))]
    if not filled:
        raise UserError(f"{name} is empty.")
    return Spreadsheet(content, filled, encoding, text)


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def find_dialect(text: str) -> Dialect:
    stated = re.match(r'"?sep=([^\w"\r\n])"?[,;\t]*(?:\r\n?|\n)', text, re.IGNORECASE)
    delimiter = stated[1] if stated else _find_delimiter(text)
    # Excel does not show a line that states the delimiter.
    return Dialect(delimiter, stated.end() if stated else 0, f'{delimiter} "' in text)


def _read_csv(text: str) -> list[list[str]]:
    delimiter, start, skips_spaces = find_dialect(text)
    lines = io.StringIO(text[start:], newline="")
    rows: list[list[str]] = []
    cell_count = 0
    try:
        for row in csv.reader(
            lines, delimiter=delimiter, skipinitialspace=skips_spaces, strict=True
        ):
            rows.append(row)
            cell_count += len(row)
            check_extent(len(rows), cell_count, len(row))
    except csv.Error as error:
        raise UserError(
            f"Row {len(rows) + 1} has a quotation mark that is not closed, text after a closing "
            f"one, or a cell of more than {csv.field_size_limit():,} characters."
        ) from error
    return rows


def _find_delimiter(text: str) -> str:
    """The one that splits the longest run of lines. A header ends the run of a title's commas."""
    unquoted = re.sub(r'"[^"]*"', "_", text)
    lines = [line for line in re.split(r"[\r\n]+", unquoted, maxsplit=MAX_ROWS) if line.strip()]

    def support(delimiter: str) -> int:
        splits = (delimiter in line.strip() for line in lines)
        return max((len(list(run)) for is_split, run in groupby(splits) if is_split), default=0)

    return max(_DELIMITERS, key=lambda delimiter: (support(delimiter), delimiter in unquoted))
