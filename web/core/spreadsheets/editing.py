"""Changes some cells of an uploaded table, and gives it back in the format that it came in."""

import re
from decimal import Decimal

from web.core.spreadsheets.reading import is_workbook, read_csv
from web.core.spreadsheets.workbook import edit_workbook
from web.core.spreadsheets.writing import csv_bytes

Edits = dict[tuple[int, int], str | Decimal]  # By row number, from 1, and column index, from 0.

_DECIMAL_COMMA = re.compile(r"-?[0-9]+,[0-9]{1,2}")
_DECIMAL_POINT = re.compile(r"-?[0-9]+\.[0-9]{1,2}")


def edit_sheet(content: bytes, edits: Edits, without_column: int | None = None) -> bytes:
    """`read_sheet` must have accepted it. A workbook loses no column, as formulas would break."""
    if is_workbook(content):
        return edit_workbook(content, edits)
    rows, delimiter = read_csv(content.decode("utf-8-sig"))
    cells = [cell.strip() for row in rows for cell in row]
    # Where fields end at semicolons, spreadsheets take a point for a date's or for thousands.
    has_commas = any(map(_DECIMAL_COMMA.fullmatch, cells)) or delimiter == ";"
    mark = "," if has_commas and not any(map(_DECIMAL_POINT.fullmatch, cells)) else "."
    width = max([*map(len, rows), *(index + 1 for _, index in edits)])
    rows = [row and row + [""] * (width - len(row)) for row in rows]
    for (number, index), value in edits.items():
        rows[number - 1][index] = (
            value if isinstance(value, str) else f"{value:f}".replace(".", mark)
        )
    kept = ([cell for i, cell in enumerate(row) if i != without_column] for row in rows)
    return csv_bytes(kept, delimiter)
