"""Finds a table's header row, and names the cells beneath it."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from web.refusals import RefusalError

MAX_TITLE_ROWS = 30
_QUOTED_FAULTS = 3
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"  # They come along with pasted text.


@dataclass(frozen=True, slots=True)
class Record:
    row_number: int
    cells: dict[str, str]


class RowFaultsError(RefusalError):
    """`faults` has each row's number and cause. The text quotes the first few."""

    def __init__(self, faults: Iterable[tuple[int, str]], *, field: str | None = None) -> None:
        self.faults = sorted(faults, key=lambda fault: fault[0])
        quoted = [f"Row {row}: {cause.rstrip('.')}." for row, cause in self.faults[:_QUOTED_FAULTS]]
        if len(self.faults) > _QUOTED_FAULTS:
            quoted.append(f"And {len(self.faults) - _QUOTED_FAULTS} more.")
        super().__init__(" ".join(quoted), field=field)


def find_records(
    rows: Sequence[Sequence[str]], columns: Mapping[str, Collection[str]]
) -> list[Record] | None:
    """`columns` gives, for each of our names, the headers that mean it. None: no header row.

    A row with more cells than the header raises `RowFaultsError`, as its cells may have shifted.
    """
    meanings = {_key(header): name for name, headers in columns.items() for header in headers}
    filled = [
        (number, cells)
        for number, row in enumerate(rows, start=1)
        if any(cells := [_clean(cell) for cell in row])
    ]

    def likeness(index: int) -> tuple[int, bool]:
        cells = [cell for cell in filled[index][1] if cell]
        names = {meanings[key] for key in map(_key, cells) if key in meanings}
        return len(names), len(cells) > 1  # A title such as "Students" stands alone.

    start = max(range(min(len(filled), MAX_TITLE_ROWS + 1)), key=likeness, default=None)
    if start is None or not likeness(start)[0]:
        return None
    header_number, header = filled[start]
    places = _place_columns(header_number, header, meanings)
    # Two exports pasted one below the other repeat the header.
    body = [(n, cells) for n, cells in filled[start + 1 :] if cells != header or len(places) < 2]
    cause = "It has more cells than the header row. Put quotation marks round text with a comma."
    if faults := [(number, cause) for number, cells in body if any(cells[len(header) :])]:
        raise RowFaultsError(faults)
    absent = dict.fromkeys(columns, "")
    return [
        Record(number, absent | {name: cells[i] for name, i in places.items() if i < len(cells)})
        for number, cells in body
    ]


def _place_columns(number: int, header: list[str], meanings: Mapping[str, str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for index, cell in enumerate(header):
        name = meanings.get(_key(cell))
        if name is not None and places.setdefault(name, index) != index:
            raise RefusalError(
                f"Row {number}: the columns “{header[places[name]]}” and “{cell}” mean the same. "
                "Rename or remove one of them."
            )
    return places


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip().strip(_INVISIBLE).strip()


def _key(header: str) -> str:
    folded = unicodedata.normalize("NFKC", header).casefold()
    return "".join(filter(str.isalnum, folded)) or folded  # A header may be just "#".
