"""The gradebook: everyone's marks, worked out afresh from a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select, true
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from web.core.columns import utc_now
from web.courses.assignments.details import Sheet, list_sheets
from web.courses.grading.marking import Mark, Total, Transcript, total, transcript
from web.courses.grading.rules import ZERO, Attempt, Work
from web.courses.roster.people import Person, list_people
from web.courses.tables import Adjustment, Concession, Course, Enrolment, Part
from web.jobs.queue import State
from web.submissions.tables import IS_CURRENT, Judging, Rejudging, Submission

_Works = dict[int, dict[int, Work]]  # By enrolment, then by assignment.


class Line(NamedTuple):
    person: Person
    transcript: Transcript

    @property
    def marks(self) -> dict[int, Mark]:
        return self.transcript.marks

    def total(self, sheets: Sequence[Sheet]) -> Total:
        return total(self.marks[sheet.id] for sheet in sheets)


@dataclass(frozen=True)
class Book:
    course: Course
    sheets: list[Sheet]
    lines: list[Line]

    @property
    def opened(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if sheet.is_open]


def load_book(db: Session, course: Course, proposed: Rejudging | None = None) -> Book:
    """Without dropped students. With `proposed`, as it would be once that is applied."""
    students = [
        person
        for person in list_people(db, course)
        if person.enrolment.part is Part.STUDENT and not person.enrolment.is_dropped
    ]
    return _load(db, course, students, proposed)


def load_line(db: Session, course: Course, person: Person) -> Book:
    return _load(db, course, [person], None)


def _load(db: Session, course: Course, people: list[Person], proposed: Rejudging | None) -> Book:
    sheets = list_sheets(db, course)
    works = _works(db, sheets, [person.enrolment for person in people], proposed)
    rules, zone, now = [sheet.rules for sheet in sheets], course.zone, utc_now()
    lines = []
    for person in people:
        grace_days = course.grace_days + person.enrolment.extra_grace_days
        own = works[person.enrolment.id]
        lines.append(Line(person, transcript(rules, own, grace_days, zone, now)))
    return Book(course, sheets, lines)


def _works(
    db: Session, sheets: list[Sheet], enrolments: list[Enrolment], proposed: Rejudging | None
) -> _Works:
    alone = enrolments[0] if len(enrolments) == 1 else None
    enrolment_of = {enrolment.user_id: enrolment.id for enrolment in enrolments}
    assignment_of = {task_id: sheet.id for sheet in sheets for task_id in sheet.task_ids}
    assignment_ids = [sheet.id for sheet in sheets]

    submissions = select(
        *(Submission.id, Submission.user_id, Submission.task_id, Submission.created_at),
        *(Judging.verdict, Judging.group_scores, Judging.solved),
    ).where(
        Submission.task_id.in_(assignment_of),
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
    concessions = select(Concession).where(
        Concession.assignment_id.in_(assignment_ids),
        Concession.enrolment_id == alone.id if alone else true(),
    )
    for each in db.scalars(concessions):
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
