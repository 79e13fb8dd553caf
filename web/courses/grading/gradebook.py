"""The gradebook: everyone's marks, worked out afresh from a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select, true
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from web.core.columns import utc_now
from web.courses.assignments.details import AssignmentDetail, list_assignments
from web.courses.grading.marking import Mark, Total, Transcript, total, transcript
from web.courses.grading.rules import ZERO, Attempt, Work
from web.courses.roster.people import Person, list_people
from web.courses.tables import Adjustment, Course, Enrolment, Extension
from web.jobs.queue import State
from web.submissions.tables import IS_CURRENT, Judging, Rejudging, Submission

_Works = dict[int, dict[int, Work]]  # By enrolment, then by assignment.


class GradebookRow(NamedTuple):
    person: Person
    transcript: Transcript

    @property
    def marks(self) -> dict[int, Mark]:
        return self.transcript.marks

    def total(self, details: Sequence[AssignmentDetail]) -> Total:
        return total(self.marks[detail.id] for detail in details)


@dataclass(frozen=True)
class Gradebook:
    course: Course
    details: list[AssignmentDetail]
    lines: list[GradebookRow]

    @property
    def opened(self) -> list[AssignmentDetail]:
        return [detail for detail in self.details if detail.is_open]


def load_gradebook(db: Session, course: Course, proposed: Rejudging | None = None) -> Gradebook:
    """Without dropped students. With `proposed`, as it would be once that is applied."""
    students = [person for person in list_people(db, course) if person.enrolment.studies]
    return _load(db, course, students, proposed)


def load_student(db: Session, course: Course, person: Person) -> Gradebook:
    return _load(db, course, [person], None)


def _load(
    db: Session, course: Course, people: list[Person], proposed: Rejudging | None
) -> Gradebook:
    details = list_assignments(db, course)
    works = _works(db, details, [person.enrolment for person in people], proposed)
    rules, zone, now = [detail.rules for detail in details], course.zone, utc_now()
    lines = []
    for person in people:
        grace_days = course.grace_days + person.enrolment.extra_grace_days
        own = works[person.enrolment.id]
        lines.append(GradebookRow(person, transcript(rules, own, grace_days, zone, now)))
    return Gradebook(course, details, lines)


def _works(
    db: Session,
    details: list[AssignmentDetail],
    enrolments: list[Enrolment],
    proposed: Rejudging | None,
) -> _Works:
    alone = enrolments[0] if len(enrolments) == 1 else None
    enrolment_of = {enrolment.user_id: enrolment.id for enrolment in enrolments}
    assignment_of = {task_id: detail.id for detail in details for task_id in detail.task_ids}
    assignment_ids = [detail.id for detail in details]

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
    for number, user_id, task_id, at, verdict, scores, is_solved in rows.values():
        if task_id and verdict is not Verdict.CE and user_id in enrolment_of:
            key = enrolment_of[user_id], assignment_of[task_id]
            attempts[key].append(Attempt(at, number, task_id, scores, is_solved))

    works: _Works = defaultdict(lambda: defaultdict(Work))
    for (enrolment_id, assignment_id), own in attempts.items():
        works[enrolment_id][assignment_id] = Work(tuple(own))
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
