"""What a lecturer's own gradebook says of its columns, and which system it is for."""

import re
from decimal import Decimal
from typing import NamedTuple

from web.accounts.people.table import PeopleTable
from web.core.names import name_key
from web.core.spreadsheets.columns import Row

# Moodle refuses a file that is older than its marks.
_MOODLE_STAMPS = ("last downloaded from this course", "zuletzt aus diesem kurs geladen")
_MOODLE_HEADERS = (
    *("id number", "identifier", "email address", "id-nummer", "e-mail-adresse"),
    *("numéro d’identification", "adresse de courriel", "número de id", "dirección de correo"),
)
_TIMESTAMP = re.compile(r"[12][0-9]{9}")
_WORKSHEET_MAXIMUMS = {"grade": "maximum grade", "bewertung": "bestwertung"}  # Moodle's.
_PERCENTAGES = ("(percentage)", "(prozentsatz)", "(pourcentage)", "(porcentaje)")
# Our own exports, Blackboard and Brightspace say in the header what a column is out of.
_STATED_POINTS = re.compile(
    r" (?:\(out of |\[total pts: (?:up to )?|points grade <numeric maxpoints:)([^ )\]>]+).*"
)
# Canvas adds the assignment's id. Moodle adds the kind of activity, and how the grade is shown.
_DECORATED_TITLE = re.compile(r"(?:[\w ]+: )?(.+?)(?: \((?:[0-9]+|real|punkte|brut)\))?")
_POINTS = re.compile(
    r"(?![0-9]+[.,][0-9]{3}$)([0-9]{1,3}(?:[., ]?[0-9]{3}){0,2})(?:[.,]([0-9]{1,2}))?"
)
_DECIMAL = re.compile(r"-?[0-9]+([.,])[0-9]{1,2}")


class MarkColumn(NamedTuple):
    position: int
    header: str
    stated_points: str  # What the file says that it is out of, if anything.

    @property
    def out_of(self) -> Decimal | None:
        """None where that is not plainly a number: 1.000 may be one point or a thousand."""
        number = _POINTS.fullmatch(self.stated_points)
        return number and Decimal(f"{re.sub('[., ]', '', number[1])}.{number[2] or 0}")

    def is_titled(self, title: str) -> bool:
        header = _STATED_POINTS.sub("", name_key(self.header))
        bare = _DECORATED_TITLE.fullmatch(header)
        if bare is None or header.startswith("feedback:"):
            return name_key(title) == header
        return name_key(title) in (header, bare[1], header[: bare.end(1)])


class GradebookLayout:
    def __init__(self, table: PeopleTable) -> None:
        self._table, self._keys = table, [name_key(cell) for cell in table.header]
        self._points = table.points_row or Row(0, [])
        self.stamp = next((i for i, key in enumerate(self._keys) if key in _MOODLE_STAMPS), None)
        self.columns = [
            MarkColumn(each.position, each.title, self._stated_points(each.position))
            for each in table.columns
            if not each.meaning
            and each.position != self.stamp
            and not self._points.cell(each.position).startswith("(")  # (read only)
        ]

    @property
    def is_for_moodle(self) -> bool:
        """In any language, the last column of its export is the time of the download."""
        last = (row.cell(len(self._keys) - 1) for row in self._table.body)
        has_headers = any(key in (*_MOODLE_HEADERS, *_MOODLE_STAMPS) for key in self._keys)
        return not self._table.is_from_canvas and (
            has_headers or all(map(_TIMESTAMP.fullmatch, last))
        )

    @property
    def decimal_mark(self) -> str:
        """The one that the file uses, or else a point, which Moodle takes in every language."""
        cells = (row.cell(each.position) for row in self._table.body for each in self.columns)
        marks = {number[1] for cell in cells if (number := _DECIMAL.fullmatch(cell))}
        return "," if marks == {","} and not self.is_for_moodle else "."

    def _stated_points(self, position: int) -> str:
        key = self._keys[position] if position < len(self._keys) else ""
        if _WORKSHEET_MAXIMUMS.get(key) in self._keys:
            return self._table.body[0].cell(self._keys.index(_WORKSHEET_MAXIMUMS[key]))
        if key.endswith(_PERCENTAGES):
            return "100"
        stated = _STATED_POINTS.search(key)
        return self._points.cell(position) or (stated[1] if stated else "")
