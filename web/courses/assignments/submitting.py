"""Whether a student may submit to an assignment just now."""

from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import func, or_, select, update
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from web.access.policy import Stake
from web.accounts.tables import User
from web.catalog.tables import Listing
from web.core.columns import utc_now
from web.core.errors import ForbiddenError, NotFoundError
from web.courses.assignments.deadlines import Deadline, deadline_of
from web.courses.assignments.details import Slot, find_sheet
from web.courses.membership import Place, place_in
from web.courses.tables import Assignment, Concession, Course, Enrolment, Part, Task
from web.submissions.intake import Venue
from web.submissions.tables import IS_CURRENT, Judging, Submission


class Allowance(NamedTuple):
    """One student's, in one assignment."""

    deadline: Deadline
    attempt_limit: int | None
    attempts_used: dict[int, int]  # By task.

    def attempts_left(self, task: Task) -> int | None:
        if self.attempt_limit is None:
            return None
        return max(0, self.attempt_limit - self.attempts_used.get(task.id, 0))

    def obstacle(self, task: Task, at: datetime) -> str:
        if at > self.deadline.closes_at:
            closed = exact_time(self.deadline.closes_at, self.deadline.zone)
            return f"The assignment closed on {closed}."
        if self.attempts_left(task) == 0:
            return f"You have used all your attempts at this problem: {self.attempt_limit}."
        return ""


def exact_time(instant: datetime, zone: ZoneInfo) -> str:
    local = instant.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M:%S %Z}"


def allowance_of(
    db: Session, course: Course, assignment: Assignment, student: Enrolment
) -> Allowance:
    """A compile error, a judge error or a discarded submission uses no attempt."""
    concession = db.get(Concession, (student.id, assignment.id), populate_existing=True)
    extended_to = concession.extended_to if concession else None
    limit = assignment.attempt_limit
    used = db.execute(
        select(Task.id, func.count())
        .join(Submission, Submission.task_id == Task.id)
        .join(Judging, IS_CURRENT)
        .where(Task.assignment_id == assignment.id, Submission.user_id == student.user_id)
        .where(~Submission.is_ignored)
        .where(or_(Judging.verdict.is_(None), Judging.verdict.not_in((Verdict.CE, Verdict.JE))))
        .group_by(Task.id)
    )
    return Allowance(
        deadline_of(assignment.due_at, assignment.closes_at, extended_to, course.zone),
        limit + concession.extra_attempts if limit and concession else limit,
        dict(used.all()),
    )


def venue_for(db: Session, place: Place, task: Task) -> Venue:
    """Teachers may try a problem at any time, and get no mark for it."""

    def admit(received_at: datetime) -> None:
        if (student := place.student) is None:
            return
        # Submissions sent at the same time take turns, so each sees the attempts before it.
        turn = update(Enrolment).where(Enrolment.id == student.id).values(name=Enrolment.name)
        db.connection().execute(turn)
        allowance = allowance_of(db, place.course, task.assignment, student)
        if cause := allowance.obstacle(task, received_at):
            db.rollback()
            raise ForbiddenError(cause)

    stake = Stake.TEACHERS_TRY if place.teaches else Stake.COUNTS
    return Venue(stake, task_id=task.id, admit=admit)


def find_slot(db: Session, user: User, assignment_id: int, problem: str) -> tuple[Place, Slot]:
    course = db.scalar(select(Course).join(Assignment).where(Assignment.id == assignment_id))
    if not (place := course and place_in(course, user)):
        raise NotFoundError("There is no such assignment, or it has not opened yet.")
    return place, find_sheet(db, place, assignment_id).slot(problem)


def assignment_in_progress(db: Session, user: User, problem: str) -> tuple[str, int] | None:
    """The course's slug and the assignment's id, if the user could now hand this problem in."""
    is_own = (Concession.assignment_id == Assignment.id) & (Concession.enrolment_id == Enrolment.id)
    now = utc_now()
    found = db.execute(
        select(Course, Assignment, Concession.extended_to)
        .join_from(Enrolment, Course)
        .join(Assignment, Assignment.course_id == Course.id)
        .join(Task, Task.assignment_id == Assignment.id)
        .join(Listing, Listing.id == Task.problem_id)
        .outerjoin(Concession, is_own)
        .where(Enrolment.user_id == user.id, Enrolment.part == Part.STUDENT, ~Enrolment.is_dropped)
        .where(Listing.slug == problem, Assignment.opens_at <= now)
        .order_by(Assignment.due_at, Assignment.id)
    )
    for course, each, extended_to in found:
        if now <= deadline_of(each.due_at, each.closes_at, extended_to, course.zone).closes_at:
            return course.slug, each.id
    return None
