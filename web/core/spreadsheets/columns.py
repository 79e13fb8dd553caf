"""A table's rows and headers, without what does not show in them."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from web.core.errors import UserError

MAX_TITLE_ROWS = 30
_QUOTED_ROWS = 3
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"  # They come along with pasted text.


class Row(NamedTuple):
    number: int  # As a spreadsheet program shows it.
    cells: list[str]

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


class BadRowsError(UserError):
    """`rows` has each row's number and cause. The text quotes the first few."""

    def __init__(self, rows: Iterable[tuple[int, str]], *, field: str | None = None) -> None:
        self.rows = sorted(rows, key=lambda row: row[0])
        quoted = [f"Row {row}: {cause.rstrip('.')}." for row, cause in self.rows[:_QUOTED_ROWS]]
        if len(self.rows) > _QUOTED_ROWS:
            quoted.append(f"And {len(self.rows) - _QUOTED_ROWS} more.")
        super().__init__(" ".join(quoted), field=field)


def filled_rows(rows: Sequence[Sequence[str]]) -> Iterator[Row]:
    for number, row in enumerate(rows, start=1):
        if any(cells := [_clean(cell) for cell in row]):
            yield Row(number, cells)


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip().strip(_INVISIBLE).strip()


def header_key(header: str) -> str:
    folded = unicodedata.normalize("NFKC", header).casefold()
    return "".join(filter(str.isalnum, folded)) or folded  # A header may be just "#".
