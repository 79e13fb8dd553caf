"""The gradebook: everyone's marks, worked out afresh from a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, TypeVar

from sqlalchemy import select, true
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from web.catalog.groups import AS_ASSIGNED
from web.catalog.tables import ProblemRecord
from web.core.columns import utc_now
from web.courses.assignments.lookup import list_assignments
from web.courses.grading.marking import Mark, Status, Total, total, transcript
from web.courses.grading.rules import ZERO, Attempt, StudentWork
from web.courses.grading.student_grade import StudentGrade
from web.courses.roster.people import list_people
from web.courses.tables import Adjustment, Assignment, Course, Enrolment, Extension
from web.jobs.queue import State
from web.submissions.outdated import IS_OUTDATED
from web.submissions.tables import IS_CURRENT, Judging, Rejudging, Submission

_Override = TypeVar("_Override", Extension, Adjustment)


class GradebookRow(NamedTuple):
    person: Enrolment
    assignments: Sequence[Assignment]  # All of the course's.
    marks: dict[int, Mark]  # By assignment.
    grace_days_left: int

    def grade(self, assignment: Assignment, *, is_for_teacher: bool = False) -> StudentGrade:
        return StudentGrade(assignment, self.marks[assignment.id], is_for_teacher)

    def total(self, assignments: Sequence[Assignment]) -> Total:
        return total(self.marks[assignment.id] for assignment in assignments)


class Gradebook(NamedTuple):
    assignments: Sequence[Assignment]
    rows: list[GradebookRow]

    def opened(self) -> "Gradebook":
        return self._replace(assignments=[each for each in self.assignments if each.is_open])

    @property
    def pending_count(self) -> int:
        marks = (row.marks[each.id] for row in self.rows for each in self.assignments)
        return sum(mark.status is Status.PENDING for mark in marks)

    @property
    def awaiting_regrade(self) -> Counter[Assignment]:
        """How many marks of each assignment do."""
        return Counter(
            each
            for each in self.assignments
            for row in self.rows
            if row.marks[each.id].awaits_regrade
        )


def load_gradebook(db: Session, course: Course, proposed: Rejudging | None = None) -> Gradebook:
    """Without dropped students. With `proposed`, as it would be once that is applied."""
    students = [person for person in list_people(db, course) if person.studies]
    return _load(db, course, students, proposed)


def load_student(db: Session, course: Course, person: Enrolment) -> GradebookRow:
    return _load(db, course, [person], None).rows[0]


def _load(
    db: Session, course: Course, people: list[Enrolment], proposed: Rejudging | None
) -> Gradebook:
    assignments = list_assignments(db, course)
    only = people[0] if len(people) == 1 else None
    attempts, outdated = _load_attempts(db, assignments, only, proposed)
    extensions = {key: own[0] for key, own in _load_by_student(db, Extension, course, only).items()}
    adjustments = _load_by_student(db, Adjustment, course, only)

    def work(student: Enrolment, assignment_id: int) -> StudentWork:
        extension = extensions.get((student.id, assignment_id))
        points = [each.points for each in adjustments.get((student.id, assignment_id), ())]
        return StudentWork(
            tuple(attempts.get((student.user_id, assignment_id), ())),
            extension.extended_to if extension else None,
            bool(extension and extension.is_excused),
            sum(points, ZERO) if points else None,
            (student.user_id, assignment_id) in outdated,
        )

    rules, zone, now = [assignment.rules for assignment in assignments], course.zone, utc_now()
    rows = []
    for person in people:
        works = {each.id: work(person, each.id) for each in rules}
        grace_days = course.grace_days + person.extra_grace_days
        marked = transcript(rules, works, grace_days, zone, now)
        rows.append(GradebookRow(person, assignments, *marked))
    return Gradebook(assignments, rows)


def _load_attempts(
    db: Session,
    assignments: Sequence[Assignment],
    only: Enrolment | None,
    proposed: Rejudging | None,
) -> tuple[dict[tuple[int, int], list[Attempt]], set[tuple[int, int]]]:
    """By user and assignment, with those that have an outdated result. A compile error can be."""
    assignment_of = {each.id: each.assignment_id for one in assignments for each in one.problems}
    points_of = {each.id: each.points for one in assignments for each in one.problems}
    submissions = (
        select(Submission.id, Submission.user_id, Submission.assignment_problem_id)
        .add_columns(Submission.created_at, Judging.verdict, Judging.group_scores, Judging.solved)
        .add_columns(Judging.visibility, IS_OUTDATED)
        .where(Submission.assignment_problem_id.in_(assignment_of), ~Submission.is_ignored)
        .where(Submission.user_id == only.user_id if only else true())
        .select_from(Submission)
        .join(ProblemRecord)
    )
    rows = {row[0]: row for row in db.execute(submissions.join(Judging, IS_CURRENT))}
    if proposed:
        newer = submissions.join(Judging, Judging.submission_id == Submission.id).where(
            Judging.rejudging_id == proposed.id,
            Judging.number > Submission.current_judging,
            Judging.state == State.DONE,
        )
        rows |= {row[0]: row for row in db.execute(newer)}
    attempts, outdated = defaultdict(list), set()
    for row in rows.values():
        number, user_id, assigned_id, at, verdict, scores, is_solved, visibility, is_outdated = row
        key = user_id, assignment_of[assigned_id]
        if verdict is not Verdict.CE:
            if scores and scores[0].possible == AS_ASSIGNED:
                scores = (scores[0]._replace(possible=points_of[assigned_id] or Decimal(1)),)
                is_solved = is_solved and scores[0].earned >= scores[0].possible
            attempts[key].append(Attempt(at, number, assigned_id, scores, is_solved, visibility))
        if is_outdated:
            outdated.add(key)
    return attempts, outdated


def _load_by_student(
    db: Session, table: type[_Override], course: Course, only: Enrolment | None
) -> dict[tuple[int, int], list[_Override]]:
    """By enrolment and assignment."""
    chosen = select(table).join(Assignment).where(Assignment.course_id == course.id)
    found = defaultdict(list)
    for each in db.scalars(chosen.where(table.enrolment_id == only.id if only else true())):
        found[each.enrolment_id, each.assignment_id].append(each)
    return found
