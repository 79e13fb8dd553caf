"""Turns an uploaded or pasted table into rows of text."""

import csv
import io
import re
from itertools import groupby
from pathlib import PurePath

from web.core.errors import UserError
from web.core.spreadsheets.limits import MAX_ROWS, MAX_SHEET_BYTES, check_extent
from web.core.spreadsheets.workbook import NotWorkbookError, read_workbook

_DELIMITERS = "\t;,"  # On a tie the first wins: names hold commas more often than tabs.
_SAVE_AS = "In your spreadsheet program, save it as “CSV UTF-8” or as an Excel workbook (.xlsx)."
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or a workbook with a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich text document",
}


def read_sheet(content: bytes, file_name: str = "") -> list[list[str]]:
    """Blank rows are kept, so a row's index plus one is its number in a spreadsheet program.

    The content decides the format. `file_name` is only for messages.
    """
    name = PurePath(file_name).name or "The file"
    if len(content) > MAX_SHEET_BYTES:
        raise UserError(f"{name} is too large: the limit is {MAX_SHEET_BYTES >> 20} MiB.")
    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise UserError(f"{name} is {kind}. {_SAVE_AS}")
    if is_workbook(content):
        try:
            rows = read_workbook(content)
        except NotWorkbookError as error:
            raise UserError(f"{name} is not an xlsx file, or is damaged. {_SAVE_AS}") from error
    else:
        rows, _ = read_csv(_decode(content, name))
    if not any(cell.strip() for row in rows for cell in row):
        raise UserError(f"{name} is empty.")
    return rows


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def _decode(content: bytes, name: str) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{name} is not UTF-8 text (see line {line}). {_SAVE_AS}") from error
    if "\0" in text:
        raise UserError(f"{name} is not UTF-8 text. {_SAVE_AS}")
    return text


def read_csv(text: str) -> tuple[list[list[str]], str]:
    """The rows, and their delimiter."""
    if stated := re.match(r'"?sep=([^\w"\r\n])"?[,;\t]*(?:\r\n?|\n)', text, re.IGNORECASE):
        delimiter, text = stated[1], text[stated.end() :]  # Excel does not show this line.
    else:
        delimiter = _find_delimiter(text)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        skipinitialspace=f'{delimiter} "' in text,  # As people type it: a, "b, c"
        strict=True,
    )
    rows: list[list[str]] = []
    cell_count = 0
    try:
        for row in reader:
            rows.append(row)
            cell_count += len(row)
            check_extent(len(rows), cell_count)
    except csv.Error as error:
        raise UserError(
            f"Row {len(rows) + 1} has a quotation mark that is not closed, text after a closing "
            f"one, or a cell of more than {csv.field_size_limit():,} characters."
        ) from error
    return rows, delimiter


def _find_delimiter(text: str) -> str:
    """The one that splits the longest run of lines. A header ends the run of a title's commas."""
    unquoted = re.sub(r'"[^"]*"', "_", text)
    lines = [line for line in re.split(r"[\r\n]+", unquoted, maxsplit=MAX_ROWS) if line.strip()]

    def support(delimiter: str) -> int:
        splits = (delimiter in line.strip() for line in lines)
        return max((len(list(run)) for is_split, run in groupby(splits) if is_split), default=0)

    return max(_DELIMITERS, key=lambda delimiter: (support(delimiter), delimiter in unquoted))
