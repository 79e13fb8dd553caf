"""The gradebook as tables for other systems. A mark that is not settled is left blank."""

from collections.abc import Sequence
from decimal import Decimal

from web.courses.assignments.details import Sheet
from web.courses.grading.gradebook import Book
from web.courses.grading.marking import Mark, Status

EXCUSED = "EX"
_HUNDREDTH = Decimal("0.01")

Cell = str | int | Decimal | None
Table = list[list[Cell]]


def plain_table(book: Book, sheets: Sequence[Sheet]) -> Table:
    titles = [f"{sheet.assignment.title} (out of {sheet.rules.points:.2f})" for sheet in sheets]
    people = ["Name", "Student ID", "Email", "Username", "Section"]
    table: Table = [[*people, *titles, "Total", "Out of", "Percent", "Grace days left"]]
    for line in book.lines:
        own, total = line.person.enrolment, line.total(sheets)
        marks = [line.marks[sheet.id] for sheet in sheets]
        is_settled = all(mark.status is not Status.PENDING for mark in marks)
        sums = (total.points, total.possible, total.percent) if is_settled else (None,) * 3
        table.append(
            [
                *(own.name, own.number, own.email, line.person.user.username, own.section),
                *(cell_of(mark, EXCUSED) for mark in marks),
                *map(_in_hundredths, sums),
                line.transcript.grace_days_left,
            ]
        )
    return table


def canvas_table(book: Book, sheets: Sequence[Sheet]) -> Table:
    """Canvas trusts the ID column above all, so it holds only ids that came from Canvas."""
    people = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    table: Table = [
        [*people, *(sheet.assignment.title for sheet in sheets)],
        ["    Points Possible", *[""] * 4, *(_in_hundredths(s.rules.points) for s in sheets)],
    ]
    for line in book.lines:
        own = line.person.enrolment
        marks = (cell_of(line.marks[sheet.id], EXCUSED) for sheet in sheets)
        table.append([own.name, own.canvas_id, own.number, own.login, own.section, *marks])
    return table


def moodle_table(book: Book, sheets: Sequence[Sheet]) -> Table:
    """One unknown user or one cell that is no number would make Moodle refuse the whole file."""
    table: Table = [["Email address", *(sheet.assignment.title for sheet in sheets)]]
    for line in book.lines:
        if email := line.person.enrolment.email:
            table.append([email, *(cell_of(line.marks[sheet.id], None) for sheet in sheets)])
    return table


def cell_of(mark: Mark, if_excused: str | None) -> Cell:
    return if_excused if mark.status is Status.EXCUSED else _in_hundredths(mark.points)


def count_unsettled(book: Book, sheets: Sequence[Sheet]) -> int:
    marks = (line.marks[sheet.id] for line in book.lines for sheet in sheets)
    return sum(mark.status is Status.PENDING for mark in marks)


def _in_hundredths(points: Decimal | None) -> Decimal | None:
    return None if points is None else points.quantize(_HUNDREDTH)


TABLES = {"plain": plain_table, "canvas": canvas_table, "moodle": moodle_table}
