"""What assignments keep from the rest of the site, as conditions for its queries."""

from sqlalchemy import ColumnElement, Select, and_, exists, false, or_, select
from sqlalchemy.orm import aliased

from web.accounts.tables import User
from web.catalog.tables import ProblemRecord
from web.core.columns import utc_now
from web.courses.grading.rules import Reveal
from web.courses.tables import Assignment, AssignmentProblem, CourseRole, Enrolment, Extension

# The query may have any of these of its own.
_task, _assignment, _enrolment = aliased(AssignmentProblem), aliased(Assignment), aliased(Enrolment)
_TASKS = select(_task.id).join(_assignment, _assignment.id == _task.assignment_id)
_ENROLLED_TASKS = _TASKS.join(_enrolment, _enrolment.course_id == _assignment.course_id)


def is_held_for_assignment() -> ColumnElement[bool]:
    """Of a `ProblemRecord`: practice would show results that some student may not see yet."""
    return concealing_tasks().where(_task.problem_id == ProblemRecord.id).exists()


def concealing_tasks() -> Select[int]:
    now = utc_now()
    is_extended = exists().where(
        Extension.assignment_id == _assignment.id, Extension.extended_to >= now
    )
    return _TASKS.where(_conceals(or_(_assignment.due_at >= now, is_extended)))


def tasks_concealed_from(viewer: User) -> Select[int]:
    """`sight.sight_of` is the rule. This is the same for SQL, among the viewer's own courses."""
    now = utc_now()
    is_extended = exists().where(
        Extension.assignment_id == _assignment.id,
        Extension.enrolment_id == _enrolment.id,
        Extension.extended_to >= now,
    )
    is_teacher = and_(_enrolment.part != CourseRole.STUDENT, ~_enrolment.is_dropped)
    is_owed = or_(_assignment.due_at >= now, is_extended)
    shown = _ENROLLED_TASKS.where(
        _enrolment.user_id == viewer.id, or_(is_teacher, ~_conceals(is_owed))
    )
    return select(AssignmentProblem.id).where(AssignmentProblem.id.not_in(shown)).correlate(None)


def tasks_taught_by(user_id: ColumnElement[int]) -> Select[int]:
    return _ENROLLED_TASKS.where(
        _enrolment.user_id == user_id, _enrolment.part != CourseRole.STUDENT, ~_enrolment.is_dropped
    )


def is_in_assignment_open_to(viewer: User | None) -> ColumnElement[bool]:
    """Of a `ProblemRecord`: the viewer may read its statement in some course."""
    if viewer is None:
        return false()
    return _ENROLLED_TASKS.where(
        _task.problem_id == ProblemRecord.id,
        _enrolment.user_id == viewer.id,
        ~_enrolment.is_dropped,
        or_(_enrolment.part != CourseRole.STUDENT, _assignment.opens_at <= utc_now()),
    ).exists()


def _conceals(is_owed: ColumnElement[bool]) -> ColumnElement[bool]:
    return or_(_task.reveal == Reveal.NEVER, and_(_task.reveal == Reveal.AFTER_DUE, is_owed))
