"""CSV that a spreadsheet program opens safely."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"-([0-9]+([.,][0-9]+)?)?")  # As a gradebook's own cells have them.
# The csv module quotes for one delimiter only, but LibreOffice splits at all three.
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')


def csv_bytes(rows: Iterable[Sequence[str | int | Decimal | None]]) -> bytes:
    """Starts with a byte order mark, without which Excel garbles accents."""
    text = "".join(",".join(written_cell(c, ",") for c in row) + "\r\n" for row in rows)
    return text.encode("utf-8-sig", errors="backslashreplace")


def written_cell(cell: str | int | Decimal | None, delimiter: str) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{Decimal(cell):f}"
    if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell):
        cell = f"'{cell}"
    needs_quotes = delimiter in cell or _NEEDS_QUOTES.search(cell)
    return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell
