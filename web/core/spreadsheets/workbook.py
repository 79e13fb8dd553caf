"""Reads an xlsx file's cells as the text that a spreadsheet program shows."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import Any

import openpyxl

from web.core.errors import UserError
from web.core.spreadsheets.limits import MAX_UNPACKED_BYTES, check_extent

MAX_PARTS = 1000
_MAX_SCANNED_CELLS = 5_000_000  # Empty ones too: colouring a whole column makes a million.

# It warns of each feature that it would lose on saving, such as a chart.
warnings.filterwarnings("ignore", module="openpyxl")


class NotWorkbookError(Exception):
    pass


def read_workbook(content: bytes) -> dict[str, list[list[str]]]:
    """The visible sheets by title. The rows of each are equally long."""
    found: dict[str, list[list[str]]] = {}
    try:
        book = openpyxl.load_workbook(
            unpacked(content), read_only=True, data_only=True, keep_links=False
        )
        sheets: list[Any] = list(book.worksheets)
        budget = _Budget()
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs state a wrong size.
            if sheet.sheet_state == "visible":
                found[sheet.title] = _read_rows(sheet.rows, budget)
    except UserError:
        raise
    except Exception as error:  # On a damaged file, openpyxl lets errors of any kind through.
        raise NotWorkbookError from error
    return found


def unpacked(content: bytes) -> io.BytesIO:
    """A copy without compression, made by bounded reads, since a zip can lie about its sizes."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        parts = {part.filename: part for part in source.infolist()}.values()
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise UserError(
                f"The workbook is too large: it may unpack to {MAX_UNPACKED_BYTES >> 20} MiB in "
                f"{MAX_PARTS:,} parts. Save the sheet as “CSV UTF-8”."
            )
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile(part.filename)
            with source.open(part) as file:
                target.writestr(part.filename, file.read(part.file_size))
    return copy


class _Budget:
    def __init__(self) -> None:
        self._cell_count = 0

    def spend(self, cell_count: int) -> None:
        self._cell_count += max(cell_count, 1)
        if self._cell_count > _MAX_SCANNED_CELLS:
            raise UserError(
                f"The workbook spans more than {_MAX_SCANNED_CELLS:,} cells, empty ones included, "
                "which is the limit. Copy the table into a new file."
            )


def _read_rows(sheet_rows: Iterable[Sequence[Any]], budget: _Budget) -> list[list[str]]:
    rows: list[list[str]] = []
    width = 0
    for number, cells in enumerate(sheet_rows, start=1):
        budget.spend(len(cells))
        row = ["" if cell.value is None else _shown(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            width = max(width, len(row))
            check_extent(number, number * width, width)
            rows += [[]] * (number - 1 - len(rows)) + [row]
    return [row + [""] * (width - len(row)) for row in rows]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # A spreadsheet keeps 15 digits; the rest of a float is noise.
        number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
        if number >= 0 and number == int(number):
            return _fill_format(str(int(number)), cell.number_format)
        return f"{number:f}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _fill_format(digits: str, number_format: str) -> str:
    """Ids are often numbers under a format such as 0000000, 00-0000 or "s"00000."""
    pieces = re.findall(r'"[^"]*"|\\.|.', number_format)
    places = pieces.count("0")
    if places < 2 or any(piece[0] not in '0"\\-/ ' for piece in pieces):
        return digits
    digits = digits.zfill(places)
    first = len(digits) - places + 1
    fill = iter([digits[:first], *digits[first:]])
    return "".join(next(fill) if piece == "0" else piece.strip('"\\') for piece in pieces)
