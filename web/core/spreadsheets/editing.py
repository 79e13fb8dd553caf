"""Changes some cells of a CSV file. Every other byte stays, with its encoding and its quoting."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from web.core.spreadsheets.reading import Dialect, Spreadsheet, find_dialect
from web.core.spreadsheets.writing import written_cell

Edits = Mapping[tuple[int, int], str | Decimal]  # By row number, from 1, and position, from 0.


def edit_csv(
    file: Spreadsheet, edits: Edits, decimal_mark: str, without_column: int | None = None
) -> bytes:
    """A new column is added to every row from the first that is edited, as importers expect."""
    text, dialect = file.text, find_dialect(file.text)
    rows = list(_raw_rows(text, dialect))
    top = min((number for number, _ in edits), default=len(rows))
    width = max((position + 1 for _, position in edits), default=0)
    if rows and width > len(rows[top - 1][0]):
        for cells, _ in rows[top - 1 :]:
            if cells != [""]:
                cells += ['""' if _are_quoted(cells) else ""] * (width - len(cells))
    for (number, position), value in edits.items():
        cells = rows[number - 1][0]
        cells += [""] * (position + 1 - len(cells))
        if isinstance(value, str):
            cell = written_cell(value, dialect.delimiter)
        else:
            cell = f"{value:f}".replace(".", decimal_mark)
        if (_are_quoted([cells[position]]) or dialect.delimiter in cell) and cell[:1] != '"':
            cell = f'"{cell}"'
        cells[position] = cell
    lines = (
        dialect.delimiter.join(cell for at, cell in enumerate(cells) if at != without_column) + end
        for cells, end in rows
    )
    byte_order_mark = file.content[: -len(text.encode(file.encoding))]
    edited = text[: dialect.start] + "".join(lines)
    return byte_order_mark + edited.encode(file.encoding, errors="replace")


def _are_quoted(cells: list[str]) -> bool:
    return all(cell.startswith('"') for cell in cells)


def _raw_rows(text: str, dialect: Dialect) -> Iterator[tuple[list[str], str]]:
    """Each row's cells as they are written, and its line end. The csv module has accepted them."""
    delimiter, spaces = re.escape(dialect.delimiter), " *" if dialect.skips_spaces else ""
    cell = rf'({spaces}"[^"]*(?:""[^"]*)*"|[^{delimiter}\r\n]*)({delimiter}|\r\n?|\n|\Z)'
    cells = []
    for match in re.compile(cell).finditer(text, dialect.start):
        cells.append(match[1])
        if match[2] != dialect.delimiter:
            yield cells, match[2]
            cells = []
