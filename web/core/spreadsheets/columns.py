"""Finds a table's header row, and names the cells beneath it."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from web.core.errors import UserError

MAX_TITLE_ROWS = 30
_QUOTED_ROWS = 3
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"  # They come along with pasted text.


@dataclass(frozen=True, slots=True)
class Record:
    row_number: int
    cells: dict[str, str]


class BadRowsError(UserError):
    """`rows` has each row's number and cause. The text quotes the first few."""

    def __init__(self, rows: Iterable[tuple[int, str]], *, field: str | None = None) -> None:
        self.rows = sorted(rows, key=lambda row: row[0])
        quoted = [f"Row {row}: {cause.rstrip('.')}." for row, cause in self.rows[:_QUOTED_ROWS]]
        if len(self.rows) > _QUOTED_ROWS:
            quoted.append(f"And {len(self.rows) - _QUOTED_ROWS} more.")
        super().__init__(" ".join(quoted), field=field)


def find_records(
    rows: Sequence[Sequence[str]], columns: Mapping[str, Collection[str]]
) -> list[Record] | None:
    """`columns` gives, for each of our names, the headers that mean it. None: no header row.

    A row with more cells than the header raises `BadRowsError`, as its cells may have shifted.
    """
    if (found := find_header(rows, columns)) is None:
        return None
    header_number, places = found
    (_, header), *below = (row for row in _filled(rows) if row[0] >= header_number)
    # Two exports pasted one below the other repeat the header.
    body = [(n, cells) for n, cells in below if cells != header or len(places) < 2]
    cause = "It has more cells than the header row. Put quotation marks round text with a comma."
    if bad_rows := [(number, cause) for number, cells in body if any(cells[len(header) :])]:
        raise BadRowsError(bad_rows)
    absent = dict.fromkeys(columns, "")
    return [
        Record(number, absent | {name: cells[i] for name, i in places.items() if i < len(cells)})
        for number, cells in body
    ]


def find_header(
    rows: Sequence[Sequence[str]], columns: Mapping[str, Collection[str]]
) -> tuple[int, dict[str, int]] | None:
    """The header row's number, and the index of each of `columns` that it has."""
    meanings = {_key(header): name for name, headers in columns.items() for header in headers}

    def likeness(row: tuple[int, list[str]]) -> tuple[int, bool]:
        cells = [cell for cell in row[1] if cell]
        names = {meanings[key] for key in map(_key, cells) if key in meanings}
        return len(names), len(cells) > 1  # A title such as "Students" stands alone.

    best = max(islice(_filled(rows), MAX_TITLE_ROWS + 1), key=likeness, default=None)
    if best is None or not likeness(best)[0]:
        return None
    return best[0], _place_columns(*best, meanings)


def _filled(rows: Sequence[Sequence[str]]) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(rows, start=1):
        if any(cells := [_clean(cell) for cell in row]):
            yield number, cells


def _place_columns(number: int, header: list[str], meanings: Mapping[str, str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for index, cell in enumerate(header):
        name = meanings.get(_key(cell))
        if name is not None and places.setdefault(name, index) != index:
            raise UserError(
                f"Row {number}: the columns “{header[places[name]]}” and “{cell}” mean the same. "
                "Rename or remove one of them."
            )
    return places


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip().strip(_INVISIBLE).strip()


def _key(header: str) -> str:
    folded = unicodedata.normalize("NFKC", header).casefold()
    return "".join(filter(str.isalnum, folded)) or folded  # A header may be just "#".
