"""The gradebook as tables for other systems. A mark that is not settled is left blank."""

from collections.abc import Sequence
from decimal import Decimal

from web.courses.assignments.details import AssignmentDetail
from web.courses.grading.gradebook import Gradebook
from web.courses.grading.marking import Mark, Status

EXCUSED = "EX"
_HUNDREDTH = Decimal("0.01")

Cell = str | int | Decimal | None
Table = list[list[Cell]]


def plain_table(book: Gradebook, details: Sequence[AssignmentDetail]) -> Table:
    titles = [f"{detail.assignment.title} (out of {detail.rules.points:.2f})" for detail in details]
    people = ["Name", "Student ID", "Email", "Username", "Section"]
    table: Table = [[*people, *titles, "Total", "Out of", "Percent", "Grace days left"]]
    for line in book.lines:
        own, total = line.person.enrolment, line.total(details)
        marks = [line.marks[detail.id] for detail in details]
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


def canvas_table(book: Gradebook, details: Sequence[AssignmentDetail]) -> Table:
    """Canvas trusts the ID column above all, so it holds only ids that came from Canvas."""
    people = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    table: Table = [
        [*people, *(detail.assignment.title for detail in details)],
        ["    Points Possible", *[""] * 4, *(_in_hundredths(s.rules.points) for s in details)],
    ]
    for line in book.lines:
        own = line.person.enrolment
        marks = (cell_of(line.marks[detail.id], EXCUSED) for detail in details)
        table.append([own.name, own.canvas_id, own.number, own.login, own.section, *marks])
    return table


def moodle_table(book: Gradebook, details: Sequence[AssignmentDetail]) -> Table:
    """One unknown user or one cell that is no number would make Moodle refuse the whole file."""
    table: Table = [["Email address", *(detail.assignment.title for detail in details)]]
    for line in book.lines:
        if email := line.person.enrolment.email:
            table.append([email, *(cell_of(line.marks[detail.id], None) for detail in details)])
    return table


def cell_of(mark: Mark, if_excused: str | None) -> Cell:
    return if_excused if mark.status is Status.EXCUSED else _in_hundredths(mark.points)


def count_unsettled(book: Gradebook, details: Sequence[AssignmentDetail]) -> int:
    marks = (line.marks[detail.id] for line in book.lines for detail in details)
    return sum(mark.status is Status.PENDING for mark in marks)


def _in_hundredths(points: Decimal | None) -> Decimal | None:
    return None if points is None else points.quantize(_HUNDREDTH)


TABLES = {"plain": plain_table, "canvas": canvas_table, "moodle": moodle_table}
