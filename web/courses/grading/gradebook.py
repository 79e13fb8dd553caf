"""The gradebook: everyone's marks, worked out afresh from a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select, true
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from web.core.columns import utc_now
from web.courses.assignments.lookup import list_assignments
from web.courses.grading.marking import Mark, Total, Transcript, total, transcript
from web.courses.grading.rules import ZERO, Attempt, StudentWork
from web.courses.roster.people import Person, list_people
from web.courses.tables import Adjustment, Assignment, Course, Enrolment, Extension
from web.jobs.queue import State
from web.submissions.tables import IS_CURRENT, Judging, Rejudging, Submission

_WorkByStudent = dict[int, dict[int, StudentWork]]  # By enrolment, then by assignment.


class GradebookRow(NamedTuple):
    person: Person
    transcript: Transcript

    @property
    def marks(self) -> dict[int, Mark]:
        return self.transcript.marks

    def total(self, assignments: Sequence[Assignment]) -> Total:
        return total(self.marks[assignment.id] for assignment in assignments)


@dataclass(frozen=True)
class Gradebook:
    course: Course
    assignments: Sequence[Assignment]
    rows: list[GradebookRow]

    @property
    def opened(self) -> Sequence[Assignment]:
        return [assignment for assignment in self.assignments if assignment.is_open]


def load_gradebook(db: Session, course: Course, proposed: Rejudging | None = None) -> Gradebook:
    """Without dropped students. With `proposed`, as it would be once that is applied."""
    students = [person for person in list_people(db, course) if person.enrolment.studies]
    return _load(db, course, students, proposed)


def load_student(db: Session, course: Course, person: Person) -> Gradebook:
    return _load(db, course, [person], None)


def _load(
    db: Session, course: Course, people: list[Person], proposed: Rejudging | None
) -> Gradebook:
    assignments = list_assignments(db, course)
    works = _load_work(db, assignments, [person.enrolment for person in people], proposed)
    rules, zone, now = [assignment.rules for assignment in assignments], course.zone, utc_now()
    rows = []
    for person in people:
        grace_days = course.grace_days + person.enrolment.extra_grace_days
        own = works[person.enrolment.id]
        rows.append(GradebookRow(person, transcript(rules, own, grace_days, zone, now)))
    return Gradebook(course, assignments, rows)


def _load_work(
    db: Session,
    assignments: Sequence[Assignment],
    enrolments: list[Enrolment],
    proposed: Rejudging | None,
) -> _WorkByStudent:
    alone = enrolments[0] if len(enrolments) == 1 else None
    enrolment_of = {enrolment.user_id: enrolment.id for enrolment in enrolments}
    assignment_of = {
        assigned_id: assignment.id
        for assignment in assignments
        for assigned_id in assignment.assigned_ids
    }
    assignment_ids = [assignment.id for assignment in assignments]

    submissions = select(
        *(
            Submission.id,
            Submission.user_id,
            Submission.assignment_problem_id,
            Submission.created_at,
        ),
        *(Judging.verdict, Judging.group_scores, Judging.solved),
    ).where(
        Submission.assignment_problem_id.in_(assignment_of),
        ~Submission.is_ignored,
        Submission.user_id == alone.user_id if alone else true(),
    )
    rows = {row[0]: row for row in db.execute(submissions.join(Judging, IS_CURRENT))}
    if proposed:
        newer = submissions.join(Judging).where(
            Judging.rejudging_id == proposed.id,
            Judging.number > Submission.current_judging,
            Judging.state == State.DONE,
        )
        rows |= {row[0]: row for row in db.execute(newer)}
    attempts = defaultdict(list)
    for number, user_id, assigned_id, at, verdict, scores, is_solved in rows.values():
        if assigned_id and verdict is not Verdict.CE and user_id in enrolment_of:
            key = enrolment_of[user_id], assignment_of[assigned_id]
            attempts[key].append(Attempt(at, number, assigned_id, scores, is_solved))

    works: _WorkByStudent = defaultdict(lambda: defaultdict(StudentWork))
    for (enrolment_id, assignment_id), own in attempts.items():
        works[enrolment_id][assignment_id] = StudentWork(tuple(own))
    extensions = select(Extension).where(
        Extension.assignment_id.in_(assignment_ids),
        Extension.enrolment_id == alone.id if alone else true(),
    )
    for each in db.scalars(extensions):
        theirs = works[each.enrolment_id]
        theirs[each.assignment_id] = theirs[each.assignment_id]._replace(
            extended_to=each.extended_to, is_excused=each.is_excused
        )
    adjustments = select(
        Adjustment.enrolment_id, Adjustment.assignment_id, Adjustment.points
    ).where(
        Adjustment.assignment_id.in_(assignment_ids),
        Adjustment.enrolment_id == alone.id if alone else true(),
    )
    for enrolment_id, assignment_id, points in db.execute(adjustments):
        work = works[enrolment_id][assignment_id]
        works[enrolment_id][assignment_id] = work._replace(
            adjustment=(work.adjustment or ZERO) + points
        )
    return works
