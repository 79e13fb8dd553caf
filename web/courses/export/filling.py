"""Puts marks into the lecturer's own file, and leaves the rest of it as it is."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator

from web.accounts.people.reading import ROSTER_COLUMNS
from web.core.errors import UserError
from web.core.names import name_key, one_line
from web.core.spreadsheets.columns import find_header
from web.core.spreadsheets.editing import Edits, edit_sheet
from web.core.spreadsheets.reading import read_sheet
from web.courses.export.formats import EXCUSED
from web.courses.fields import MAX_POINTS, amount
from web.courses.grading.gradebook import Gradebook, GradebookRow
from web.courses.grading.marking import Status, rescaled
from web.courses.roster.checking import read_roster
from web.courses.roster.matching import Match, match_rows
from web.courses.tables import Assignment, Enrolment

# Moodle refuses a file that is older than its marks.
_MOODLE_STAMP = "last downloaded from this course"
_MOODLE_HEADERS = (_MOODLE_STAMP, "id number", "identifier", "email address")
# Canvas adds the assignment's id. Moodle adds the kind of activity, and how the grade is shown.
_DECORATED_TITLE = re.compile(r"(?:[\w ]+: )?(.+?)(?: \((?:[0-9]+|real|out of [0-9.]+)\))?")
_Position = Annotated[int | None, BeforeValidator(lambda given: None if given == "new" else given)]
_POINTS = re.compile(
    r"(?![0-9]+[.,][0-9]{3}$)([0-9]{1,3}(?:[., ]?[0-9]{3}){0,2})(?:[.,]([0-9]{1,2}))?"
)


class ColumnChoices(BaseModel, frozen=True):
    """By assignment. A column is given by its position, or is None for a new one."""

    column: dict[int, _Position]
    out_of: dict[int, Annotated[Decimal, amount(least=1, most=MAX_POINTS)]]


class Column(NamedTuple):
    position: int
    header: str
    stated_points: str  # What the file says that it is out of, if anything.

    @property
    def out_of(self) -> Decimal | None:
        """None where that is not plainly a number: 1.000 may be one point or a thousand."""
        number = _POINTS.fullmatch(self.stated_points)
        return number and Decimal(f"{re.sub('[., ]', '', number[1])}.{number[2] or 0}")


class Target(NamedTuple):
    assignment: Assignment
    column: Column | None  # None: a new one.
    out_of: Decimal


class UploadedGradebook:
    def __init__(
        self, content: bytes, name: str, gradebook: Gradebook, people: Sequence[Enrolment]
    ) -> None:
        self._content, self._rows = content, read_sheet(content, name)
        self._roster = read_roster(self._rows)
        if (found := find_header(self._rows, ROSTER_COLUMNS)) is None:
            raise UserError("No header row says what the columns are. Add one, such as: Name.")
        self._header_number, positions = found
        header = [one_line(cell) for cell in self._rows[self._header_number - 1]]
        keys = [name_key(cell) for cell in header]
        self._stamp = keys.index(_MOODLE_STAMP) if _MOODLE_STAMP in keys else None
        self._width = max(map(len, self._rows))
        is_like_moodle = any(key in _MOODLE_HEADERS for key in keys)
        self.takes_excusals = self._roster.is_from_canvas or not is_like_moodle
        self.columns = [
            Column(index, cell, self._stated_points(index, keys))
            for index, cell in enumerate(header)
            if cell
            and index not in (*positions.values(), self._stamp)
            and not self._is_locked(index)
        ]
        self._assignments = gradebook.assignments
        rows = {row.person: row for row in gradebook.rows}
        matches = match_rows(self._roster.people, people)
        self.found: list[tuple[Match, GradebookRow]] = [
            (match, rows.pop(match.person)) for match in matches if match.person in rows
        ]
        found_rows = {match.listed.row_number for match, _ in self.found}
        self.unmatched = [m.listed for m in matches if m.listed.row_number not in found_rows]
        self.left_out = list(rows)

    def guess(self, assignment: Assignment) -> Column | None:
        """The one column that bears the assignment's title."""
        title = name_key(assignment.title)
        named = [column for column in self.columns if title in _titles_in(name_key(column.header))]
        return named[0] if len(named) == 1 else None

    def _targets(self, choices: ColumnChoices) -> list[Target]:
        columns = {column.position: column for column in self.columns}
        targets: list[Target] = []
        for assignment in (each for each in self._assignments if each.id in choices.column):
            field, position = f"column.{assignment.id}", choices.column[assignment.id]
            column = None if position is None else columns.get(position)
            if position is not None and column is None:
                raise UserError("Choose one of these.", field=field)
            if column and any(target.column == column for target in targets):
                raise UserError("Another assignment goes into this column.", field=field)
            out_of = (column and column.out_of) or assignment.rules.points
            if assignment.id in choices.out_of:
                out_of = choices.out_of[assignment.id]
            elif column and column.stated_points and column.out_of is None:
                cause = f"The file says “{column.stated_points[:20]}”. Type what it is out of."
                raise UserError(cause, field=f"out_of.{assignment.id}")
            if out_of and not assignment.rules.points:
                raise UserError("The assignment has no points to scale from.", field=field)
            targets.append(Target(assignment, column, out_of))
        if not targets:
            raise UserError("Choose a column for at least one assignment.")
        return targets

    def filled(self, choices: ColumnChoices) -> bytes:
        """A cell stays as it was where there is no mark yet."""
        edits: Edits = {}
        width = self._width
        for assignment, column, out_of in self._targets(choices):
            index = column.position if column else width
            if column is None:
                width += 1
                edits[self._header_number, index] = assignment.title
            if (number := self._roster.points_row_number) and out_of != (column and column.out_of):
                edits[number, index] = out_of
            for match, row in self.found:
                mark = row.marks[assignment.id]
                cell: str | Decimal = EXCUSED if self.takes_excusals else ""
                if mark.points is not None:
                    cell = rescaled(mark.points, mark.possible, out_of).quantize(Decimal("0.01"))
                elif mark.status is not Status.EXCUSED:
                    continue
                edits |= {(number, index): cell for number in match.listed.row_numbers}
        return edit_sheet(self._content, edits, without_column=self._stamp)

    def _cell(self, row_number: int | None, index: int) -> str:
        row = self._rows[row_number - 1] if row_number else []
        return row[index].strip() if index < len(row) else ""

    def _is_locked(self, index: int) -> bool:
        return self._cell(self._roster.points_row_number, index).startswith("(")  # (read only)

    def _stated_points(self, index: int, keys: list[str]) -> str:
        text = self._cell(self._roster.points_row_number, index)
        if keys[index] == "grade" and "maximum grade" in keys:  # Moodle's grading worksheet.
            text = self._cell(self._roster.people[0].row_number, keys.index("maximum grade"))
        elif keys[index].endswith("(percentage)"):
            text = "100"
        return text


def _titles_in(header: str) -> set[str]:
    bare = _DECORATED_TITLE.fullmatch(header)
    if bare is None or header.startswith("feedback:"):
        return {header}
    return {header, bare[1], header[: bare.end(1)]}
