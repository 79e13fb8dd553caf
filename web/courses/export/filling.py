"""Puts marks into the lecturer's own file, and leaves the rest of it as it is."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator

from web.accounts.people.table import PeopleTable
from web.core.errors import UserError
from web.core.spreadsheets.editing import edit_csv
from web.core.spreadsheets.workbook_editing import edit_workbook
from web.courses.export.formats import EXCUSED
from web.courses.export.layout import GradebookLayout, MarkColumn
from web.courses.fields import MAX_POINTS, amount
from web.courses.grading.gradebook import Gradebook, GradebookRow
from web.courses.grading.marking import Status, rescaled
from web.courses.roster.checking import read_gradebook_rows
from web.courses.roster.matching import Match, match_rows
from web.courses.tables import Assignment, Enrolment

_Position = Annotated[int | None, BeforeValidator(lambda given: None if given == "new" else given)]


class FillChoices(BaseModel, frozen=True):
    """By assignment. A column is given by its position, or is None for a new one."""

    column: dict[int, _Position]
    out_of: dict[int, Annotated[Decimal, amount(least=1, most=MAX_POINTS)]]
    # Left empty, these go by the file.
    decimal_mark: Literal["", ".", ","]
    excusal: Literal["", "EX", "blank"]


class Target(NamedTuple):
    assignment: Assignment
    column: MarkColumn | None  # None: a new one.
    out_of: Decimal


class UploadedGradebook:
    def __init__(
        self, table: PeopleTable, gradebook: Gradebook, people: Sequence[Enrolment]
    ) -> None:
        listed = read_gradebook_rows(table)
        self._table, self._assignments = table, gradebook.assignments
        self.layout = GradebookLayout(table)
        self.excusal = "blank" if self.layout.is_for_moodle else EXCUSED
        rows = {row.person: row for row in gradebook.rows}
        matches = match_rows(listed.people, people)
        self.found: list[tuple[Match, GradebookRow]] = [
            (match, rows.pop(match.person)) for match in matches if match.person in rows
        ]
        found_rows = {match.listed.row_number for match, _ in self.found}
        self.unmatched = [m.listed for m in matches if m.listed.row_number not in found_rows]
        self.skipped = [each for each in listed.skipped if each[0] > table.header_number]
        self.left_out = list(rows)

    def guess(self, assignment: Assignment) -> MarkColumn | None:
        """The one column that bears the assignment's title."""
        named = [column for column in self.layout.columns if column.is_titled(assignment.title)]
        return named[0] if len(named) == 1 else None

    def _targets(self, choices: FillChoices) -> list[Target]:
        columns = {column.position: column for column in self.layout.columns}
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

    def filled(self, choices: FillChoices) -> bytes:
        """A cell stays as it was where there is no mark yet."""
        table, edits = self._table, dict[tuple[int, int], str | Decimal]()
        width = max(len(table.header), *(each.position + 1 for each in table.columns))
        excusal = EXCUSED if (choices.excusal or self.excusal) == EXCUSED else ""
        for assignment, column, out_of in self._targets(choices):
            position = column.position if column else width
            if column is None:
                width += 1
                if table.header_number:
                    edits[table.header_number, position] = assignment.title
            if table.points_row and out_of != (column and column.out_of):
                edits[table.points_row.number, position] = out_of
            for match, row in self.found:
                mark = row.marks[assignment.id]
                cell: str | Decimal = excusal
                if mark.points is not None:
                    cell = rescaled(mark.points, mark.possible, out_of).quantize(Decimal("0.01"))
                elif mark.status is not Status.EXCUSED:
                    continue
                edits |= {(number, position): cell for number in match.listed.row_numbers}
        if not table.file.encoding:  # A workbook loses no column, as formulas would break.
            return edit_workbook(table.file.content, table.sheet.title, edits)
        decimal_mark = choices.decimal_mark or self.layout.decimal_mark
        return edit_csv(table.file, edits, decimal_mark, without_column=self.layout.stamp)
