"""How a file of people is read: its sheet, its header row, and what each column is.

Each of these is guessed, unless the user has chosen it in the preview.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from openpyxl.utils import get_column_letter
from pydantic import BaseModel

from web.accounts.people.headers import (
    PERSONAL,
    ListKind,
    guess_meanings,
    has_canvas_headers,
    plain_header,
)
from web.core.errors import UserError
from web.core.names import name_key, one_line
from web.core.spreadsheets.columns import MAX_TITLE_ROWS, Row, filled_rows, header_key
from web.core.spreadsheets.reading import Sheet, Spreadsheet

_FENCE = re.compile(r"(```+|~~~+) ?\w*")  # Markdown's, round a list that was copied from a message.
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_CANVAS_COLUMN = re.compile(r".+ \([0-9]+\)")
_POINTS_LABEL = re.compile(r"points possible|max(imum|\.)? (points|marks?)|out of")


class ReadingChoices(BaseModel, frozen=True):
    sheet: str = ""
    header_row: int | None = None  # 0: there is none.
    meanings: dict[int, str] = {}  # By position. One that the list has no use for ignores it.
    blanks: Literal["", "above", "empty"] = ""  # What an empty team or section stands for.


class Column(NamedTuple):
    position: int
    title: str
    example: str
    meaning: str  # Empty: it is ignored.


class PeopleTable:
    """Making one never fails, so that the user can correct a wrong guess."""

    def __init__(self, file: Spreadsheet, kind: ListKind, choices: ReadingChoices) -> None:
        self.file, self.kind, self.blanks = file, kind, choices.blanks
        self._known = kind.meanings
        chosen = [each for each in file.sheets if each.title == choices.sheet]
        self.sheet = max(chosen or file.sheets, key=lambda each: self._find_header(each)[0])
        rows = list(_rows_of(self.sheet))
        self.first_rows = rows[: MAX_TITLE_ROWS + 1]
        self.header_number = self._find_header(self.sheet)[1]
        if choices.header_row in (0, *(row.number for row in self.first_rows)):
            self.header_number = choices.header_row or 0
        self.titles = [row for row in rows if row.number < self.header_number]
        own = next((row.cells for row in rows if row.number == self.header_number), [])
        # Two exports pasted one below the other repeat the header.
        self.body = [
            row
            for row in rows
            if row.number > self.header_number and (row.cells != own or len(own) < 2)
        ]
        self.header = self._completed(own)
        self.is_from_canvas = self._looks_like_canvas()
        self.columns = self._columns(choices.meanings)
        self.places: dict[str, list[int]] = defaultdict(list)  # By meaning.
        for column in self.columns:
            if column.meaning:
                self.places[column.meaning].append(column.position)
        self.places = dict(self.places)
        self.points_row = self._find_points_row()

    def cell(self, row: Row, meaning: str) -> str:
        return row.cell(self.places[meaning][0]) if meaning in self.places else ""

    @property
    def grouping(self) -> str:
        """Of team and section, one that is empty below a filled cell, as merged cells leave it."""
        meaning = "team" if "team" in self.places else "section"
        named = (row for row in self.body if self.names_someone(row) or self.cell(row, meaning))
        cells = (self.cell(row, meaning) for row in named)
        return meaning if any(above and not below for above, below in pairwise(cells)) else ""

    def names_someone(self, row: Row) -> bool:
        meanings = self.places.keys() - {"team", "section", "role"}
        return any(row.cell(position) for each in meanings for position in self.places[each])

    def members(self) -> list[dict[str, int]]:
        """The positions of each person's own columns. Only a team's row can have several people."""
        for meaning, positions in self.places.items():
            if len(positions) > 1 and not (meaning in PERSONAL and "team" in self.places):
                one, other, *_ = (each.title for each in self.columns if each.meaning == meaning)
                lacks_team = "team" in self.kind.labels and meaning in PERSONAL
                advice = "Say which column is the team" if lacks_team else "Ignore one of them"
                raise UserError(f"The columns “{one}” and “{other}” mean the same. {advice}.")
        own = {meaning: self.places[meaning] for meaning in PERSONAL if meaning in self.places}
        most = max(own.values(), key=len, default=[])
        members: list[dict[str, int]] = [{} for _ in most]
        for meaning, positions in own.items():
            for index, position in enumerate(positions):
                # A column that only some members have belongs to the one that it follows.
                follows = max(0, sum(each < position for each in most) - 1)
                members[index if len(positions) == len(most) else follows][meaning] = position
        return members

    def _find_header(self, sheet: Sheet) -> tuple[tuple[int, bool], int]:
        """How much the likeliest row looks like one, and its number, or 0."""

        def likeness(row: Row) -> tuple[int, bool]:
            cells = [cell for cell in row.cells if cell]
            keys = {key for cell in cells for key in (header_key(cell), plain_header(cell))}
            meanings = {self._known[key] for key in keys & self._known.keys()}
            return len(meanings), len(cells) > 1  # A title such as "Students" stands alone.

        rows = islice(_rows_of(sheet), MAX_TITLE_ROWS + 1)
        best = max(rows, key=likeness, default=Row(0, []))
        return likeness(best), best.number if likeness(best)[0] else 0

    def _completed(self, header: list[str]) -> list[str]:
        """In a header of two rows, a cell that spans both has its text in the upper one."""
        upper = self.titles[-1] if self.titles else Row(0, [])
        if upper.number != self.header_number - 1 or sum(map(bool, upper.cells)) < 2:
            upper = Row(0, [])
        return [one_line(cell or upper.cell(position)) for position, cell in enumerate(header)]

    def _looks_like_canvas(self) -> bool:
        notes = self.body[:2]
        is_labelled = any(name_key(c) == "points possible" for row in notes for c in row.cells)
        has_ids = "ID" in self.header and any(map(_CANVAS_COLUMN.fullmatch, self.header))
        has_note = has_ids and any(not row.cell(self.header.index("ID")) for row in notes[:1])
        return is_labelled or has_note or has_canvas_headers(self.header)

    def _columns(self, chosen: dict[int, str]) -> list[Column]:
        examples: dict[int, str] = {}
        for row in self.body:
            if not _is_points_label(row):
                examples |= {i: c for i, c in enumerate(row.cells) if c and i not in examples}
        meanings = guess_meanings(self.header, self.kind, self.is_from_canvas)
        if not self.header and all(sum(map(bool, row.cells)) == 1 for row in self.body):
            are_addresses = all(_ADDRESS.fullmatch("".join(row.cells)) for row in self.body)
            meaning = "email" if are_addresses and "email" in self.kind.labels else "name"
            meanings = dict.fromkeys(list(examples)[:1], meaning)
        meanings |= chosen
        titles = {position: title for position, title in enumerate(self.header) if title}
        return [
            Column(
                position,
                titles.get(position) or f"Column {get_column_letter(position + 1)}",
                one_line(examples.get(position, "")),
                meaning if (meaning := meanings.get(position, "")) in self.kind.labels else "",
            )
            for position in sorted(titles.keys() | examples.keys())
        ]

    def _find_points_row(self) -> Row | None:
        """It says what each column is out of. Canvas's may have lost its label, or translate it."""
        if labelled := next(filter(_is_points_label, self.body), None):
            return labelled
        keys = [
            i for i, cell in enumerate(self.header) if cell == "ID" or has_canvas_headers([cell])
        ]
        for row in self.body[:2] if self.is_from_canvas and keys else ():
            if any(map(row.cell, keys)):
                break
            if any(re.fullmatch(r"[0-9][0-9., ]*", cell) for cell in row.cells):
                return row
        return None


def _is_points_label(row: Row) -> bool:
    return bool(_POINTS_LABEL.fullmatch(name_key(next(filter(None, row.cells))).rstrip(":")))


def _rows_of(sheet: Sheet) -> Iterator[Row]:
    return (row for row in filled_rows(sheet.rows) if not _FENCE.fullmatch("".join(row.cells)))
