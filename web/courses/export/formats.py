"""The gradebook as tables for other systems. A mark that is not settled is left blank."""

from collections.abc import Sequence
from decimal import Decimal

from web.courses.grading.gradebook import Gradebook
from web.courses.grading.marking import Mark, Status
from web.courses.tables import Assignment

EXCUSED = "EX"
_HUNDREDTH = Decimal("0.01")

Cell = str | int | Decimal | None
Table = list[list[Cell]]


def plain_table(gradebook: Gradebook, assignments: Sequence[Assignment]) -> Table:
    titles = [
        f"{assignment.title} (out of {assignment.rules.points:.2f})" for assignment in assignments
    ]
    people = ["Name", "Student ID", "Email", "Username", "Section"]
    table: Table = [[*people, *titles, "Total", "Out of", "Percent", "Grace days left"]]
    for row in gradebook.rows:
        own, total = row.person.enrolment, row.total(assignments)
        marks = [row.marks[assignment.id] for assignment in assignments]
        is_final = all(mark.status is not Status.PENDING for mark in marks)
        sums = (total.points, total.possible, total.percent) if is_final else (None,) * 3
        table.append(
            [
                *(own.name, own.number, own.email, row.person.user.username, own.section),
                *(cell_of(mark, EXCUSED) for mark in marks),
                *map(_in_hundredths, sums),
                row.grace_days_left,
            ]
        )
    return table


def canvas_table(gradebook: Gradebook, assignments: Sequence[Assignment]) -> Table:
    """Canvas trusts the ID column above all, so it holds only ids that came from Canvas."""
    people = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    table: Table = [
        [*people, *(assignment.title for assignment in assignments)],
        [
            "    Points Possible",
            *[""] * 4,
            *(_in_hundredths(each.rules.points) for each in assignments),
        ],
    ]
    for row in gradebook.rows:
        own = row.person.enrolment
        marks = (cell_of(row.marks[assignment.id], EXCUSED) for assignment in assignments)
        table.append([own.name, own.canvas_id, own.number, own.login, own.section, *marks])
    return table


def moodle_table(gradebook: Gradebook, assignments: Sequence[Assignment]) -> Table:
    """One unknown user or one cell that is no number would make Moodle refuse the whole file."""
    table: Table = [["Email address", *(assignment.title for assignment in assignments)]]
    for row in gradebook.rows:
        if email := row.person.enrolment.email:
            table.append(
                [email, *(cell_of(row.marks[assignment.id], None) for assignment in assignments)]
            )
    return table


def cell_of(mark: Mark, if_excused: str | None) -> Cell:
    return if_excused if mark.status is Status.EXCUSED else _in_hundredths(mark.points)


def count_pending(gradebook: Gradebook, assignments: Sequence[Assignment]) -> int:
    marks = (row.marks[assignment.id] for row in gradebook.rows for assignment in assignments)
    return sum(mark.status is Status.PENDING for mark in marks)


def _in_hundredths(points: Decimal | None) -> Decimal | None:
    return None if points is None else points.quantize(_HUNDREDTH)


TABLES = {"plain": plain_table, "canvas": canvas_table, "moodle": moodle_table}
