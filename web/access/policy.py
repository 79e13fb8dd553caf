"""The feedback level in force. It goes by the problem, so practice is no way round an event."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from sqlalchemy import Integer, and_, bindparam, func, or_, select
from sqlalchemy.orm import Session, aliased

from web.accounts.tables import User
from web.catalog.feedback import FeedbackLevel
from web.catalog.tables import ProblemRecord
from web.contests.tables import Contest, ContestProblem, Participant, Practice, TeamMember
from web.core.columns import Instant, utc_now
from web.core.errors import ForbiddenError
from web.courses.assignments.deadlines import deadline_of
from web.courses.grading.rules import Reveal
from web.courses.tables import (
    Assignment,
    AssignmentProblem,
    Course,
    CourseRole,
    Enrolment,
    Extension,
)

LONGEST_LATE_PERIOD = timedelta(days=180)  # After an extension, past which nobody is waited for.


class Stake(Enum):
    """What a submission's verdict does to its author."""

    COUNTS = auto()  # On a board, or towards a mark.
    NOTHING = auto()
    VIRTUAL_RUN = auto()
    TEACHERS_TRY = auto()


class Hold(NamedTuple):
    """A contest or an assignment that is using a problem now."""

    name: str
    level: FeedbackLevel
    binds_user: bool  # They are taking part, so their work belongs there.
    opens_drafts: bool  # Whoever set its level may read the problem's secret tests.
    # What everyone else is told, if a verdict costs something there. A second account is free.
    closure: str = ""
    is_virtual: bool = False


_NOW, _USER_ID = bindparam("now", type_=Instant), bindparam("user_id", type_=Integer)
_CONTESTS = (
    select(ContestProblem.problem_id, Contest, Participant)
    .join(Contest, Contest.id == ContestProblem.contest_id)
    .outerjoin(
        TeamMember, and_(TeamMember.contest_id == Contest.id, TeamMember.user_id == _USER_ID)
    )
    .outerjoin(Participant, Participant.id == TeamMember.participant_id)
    .where(or_(Contest.closes_at > _NOW, TeamMember.is_virtual))
)
_LAST_EXTENSION = (
    select(func.max(Extension.extended_to))
    .where(Extension.assignment_id == Assignment.id)
    .scalar_subquery()
)
_OWN_PLACE = and_(
    Enrolment.course_id == Assignment.course_id,
    Enrolment.user_id == _USER_ID,
    Enrolment.part == CourseRole.STUDENT,
    ~Enrolment.is_dropped,
)
_own = aliased(Extension)
_ASSIGNMENTS = (
    select(
        AssignmentProblem.problem_id,
        AssignmentProblem.shares_secrets,
        AssignmentProblem.reveal,
        Course,
        Assignment,
    )
    .add_columns(_LAST_EXTENSION, Enrolment.id, _own.extended_to)
    .join_from(AssignmentProblem, Assignment)
    .join(Course, Course.id == Assignment.course_id)
    .outerjoin(Enrolment, _OWN_PLACE)
    .outerjoin(_own, and_(_own.assignment_id == Assignment.id, _own.enrolment_id == Enrolment.id))
    .where(Assignment.opens_at <= _NOW)
    .where(or_(Assignment.closes_at >= _NOW, bindparam("since", type_=Instant) < _LAST_EXTENSION))
)


def level_for(db: Session, user: User, problem_id: int) -> FeedbackLevel:
    """The strictest of the problem's own and those of the events that are using it."""
    if user.is_staff:
        return FeedbackLevel.FULL
    record, holds = db.get_one(ProblemRecord, problem_id), _holds(db, user).get(problem_id, [])
    levels = [record.feedback, *(hold.level for hold in holds)]
    if not record.published and not any(hold.opens_drafts for hold in holds):
        levels.append(FeedbackLevel.MESSAGE)  # A draft's tests are being kept for another time.
    return min(levels, key=list(FeedbackLevel).index)


def refuse_probing(db: Session, user: User, record: ProblemRecord, stake: Stake) -> None:
    """A practice submission would tell a verdict that costs no penalty and no attempt."""
    if cause := obstacle_to(db, user, record, stake):
        raise ForbiddenError(cause)


def obstacle_to(db: Session, user: User, record: ProblemRecord, stake: Stake) -> str:
    """Why such a submission would be refused now, or nothing."""
    if user.is_staff or stake is Stake.COUNTS:
        return ""
    holds = _holds(db, user).get(record.id, [])
    for hold in holds:
        if hold.binds_user and (stake is Stake.NOTHING or not hold.is_virtual):
            return f"For now, submit this problem in {hold.name}, not as practice."
    if stake is Stake.TEACHERS_TRY:
        return ""
    return next((hold.closure for hold in holds if hold.closure), "")


def _holds(db: Session, user: User) -> dict[int, list[Hold]]:
    """By problem. A session lasts for one request, and a list of results asks for each row."""
    key = ("holds", user.id)
    if key not in db.info:
        db.info[key] = defaultdict(list)
        for problem_id, hold in (*_contest_holds(db, user), *_assignment_holds(db, user)):
            db.info[key][problem_id].append(hold)
    holds: dict[int, list[Hold]] = db.info[key]
    return holds


def _contest_holds(db: Session, user: User) -> Iterator[tuple[int, Hold]]:
    now = utc_now()
    for problem_id, contest, own in db.execute(_CONTESTS, {"now": now, "user_id": user.id}):
        is_competing = False
        if own:
            start = own.starts_at or contest.starts_at
            length = contest.duration + timedelta(minutes=own.extra_minutes)
            is_competing = start <= now < start + length
        is_in_use = contest.has_started or contest.practice is not Practice.ALWAYS
        if is_competing or (is_in_use and not contest.is_over):
            name = f"the contest “{contest.name}” ({contest.slug})"
            is_virtual = own is not None and own.starts_at is not None
            closure, is_practised = "", contest.practice is Practice.ALWAYS
            if own is None and contest.has_started and not is_practised:
                closure = f"This problem is in {name}. Join it, or practise once it is over."
            level, opens_drafts = contest.feedback, contest.has_started
            yield problem_id, Hold(name, level, is_competing, opens_drafts, closure, is_virtual)


def _assignment_holds(db: Session, user: User) -> Iterator[tuple[int, Hold]]:
    now = utc_now()
    rows = db.execute(
        _ASSIGNMENTS, {"now": now, "since": now - LONGEST_LATE_PERIOD, "user_id": user.id}
    )
    for problem_id, shares_secrets, reveal, course, assignment, *terms in rows:
        last_extension, student, extension = terms
        if now <= _closes_at(course, assignment, last_extension):
            name = f"the assignment “{assignment.title}”"
            is_owed = student is not None and now <= _closes_at(course, assignment, extension)
            closure, is_due = "", now > max(assignment.due_at, last_extension or assignment.due_at)
            conceals = reveal is Reveal.NEVER or (reveal is Reveal.AFTER_DUE and not is_due)
            if conceals or assignment.attempt_limit is not None:
                closure = "A course is being marked on this problem. Practise it once that is over."
            yield problem_id, Hold(name, assignment.feedback, is_owed, shares_secrets, closure)


def _closes_at(course: Course, assignment: Assignment, extended_to: datetime | None) -> datetime:
    return deadline_of(assignment.due_at, assignment.closes_at, extended_to, course.zone).closes_at
