"""Saving and deleting assignments."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from web.core.errors import ConflictError, NotFoundError
from web.core.names import name_key
from web.courses.assignments.form import AssignmentConfig, FormFaultsError
from web.courses.assignments.lookup import list_assignments
from web.courses.grading.rules import Reveal, strictest
from web.courses.membership import CourseMember, lock, log
from web.courses.tables import (
    Adjustment,
    Assignment,
    AssignmentProblem,
    CourseRole,
    Enrolment,
    Extension,
)
from web.submissions.tables import Rejudging, Submission

MAX_ASSIGNMENTS = 200


def save_assignment(
    db: Session, member: CourseMember, config: AssignmentConfig, old: Assignment | None
) -> Assignment:
    lock(db, member.course)
    if old:
        db.expire(old, ["problems"])  # They may have changed before the lock.
    assignments = {assignment.id: assignment for assignment in list_assignments(db, member.course)}
    if old and not assignments.pop(old.id, None):
        raise NotFoundError("The assignment has been deleted meanwhile.")
    if len(assignments) >= MAX_ASSIGNMENTS:
        raise ConflictError(f"A course has {MAX_ASSIGNMENTS} assignments at most.")
    problems = {each.record.id: each for each in old.problems} if old else {}
    if faults := _faults(member, config, problems, list(assignments.values())):
        raise FormFaultsError(faults)

    assignment = old or Assignment(course_id=member.course.id)
    _set(assignment, config.assignment)
    db.add(assignment)
    db.flush()
    for position, (available, values) in enumerate(config.problems):
        existing = problems.pop(available.record.id, None)
        assigned = existing or AssignmentProblem(problem_id=available.record.id)
        assigned.assignment_id = assignment.id
        earlier_weights = existing.weights if existing else {}
        _set(assigned, values | {"position": position, "shares_secrets": available.shares_secrets})
        if assigned.weights:  # Results from an earlier version still need their groups' weights.
            assigned.weights = earlier_weights | assigned.weights
        db.add(assigned)
    _remove(db, member, list(problems.values()), "Give it 0 points instead.")
    log(db, member, f"{'Changed' if old else 'Added'} the assignment “{assignment.title}”.")
    return assignment


def delete_assignment(db: Session, member: CourseMember, assignment: Assignment) -> None:
    lock(db, member.course)
    if db.scalar(select(Adjustment.id).where(Adjustment.assignment_id == assignment.id).limit(1)):
        raise ConflictError("Students have marks for this assignment, so it cannot be deleted.")
    _remove(db, member, assignment.problems, "Their work is never deleted.")
    db.execute(delete(Extension).where(Extension.assignment_id == assignment.id))
    regrades = update(Rejudging).where(Rejudging.assignment_id == assignment.id)
    db.execute(regrades.values(assignment_id=None))
    db.execute(delete(Assignment).where(Assignment.id == assignment.id))
    log(db, member, f"Deleted the assignment “{assignment.title}”.")


def set_released(
    db: Session, member: CourseMember, assignment: Assignment, *, is_released: bool
) -> None:
    assignment.is_released = is_released
    verb = "Released" if is_released else "Withheld"
    log(db, member, f"{verb} the marks of “{assignment.title}”.")


def _faults(
    member: CourseMember,
    config: AssignmentConfig,
    problems: dict[int, AssignmentProblem],
    others: list[Assignment],
) -> dict[str, str]:
    faults = {}
    title = name_key(str(config.assignment["title"]))
    if any(name_key(other.title) == title for other in others):
        faults["title"] = "Another assignment has this title, and exports go by titles."
    for (record, *_), values in config.problems:
        before = problems[record.id].reveal if record.id in problems else Reveal.ALWAYS
        hides_more = strictest(before, Reveal(str(values["reveal"]))) is not before
        if hides_more and record.published and not member.user.is_staff:
            faults[f"{record.slug}.groups"] = (
                "Anyone can practise this problem and see every result. Hiding results takes it "
                "out of practice for the whole site, which only staff may do. Ask them, or upload "
                "a problem of the course’s own."
            )
        elif twin := _sharing(config, record.id, Reveal(str(values["reveal"])), others):
            faults[f"{record.slug}.groups"] = (
                f"“{twin.title}” has this problem at the same time, so one would give "
                "away the results that the other hides."
            )
    return faults


def _sharing(
    config: AssignmentConfig, problem_id: int, reveal: Reveal, others: list[Assignment]
) -> Assignment | None:
    opens_at, closes_at = config.period
    for other in others:
        reveals = [each.reveal for each in other.problems if each.record.id == problem_id]
        overlaps = other.opens_at < closes_at and opens_at < other.closes_at
        if reveals and overlaps and strictest(reveal, *reveals) is not Reveal.ALWAYS:
            return other
    return None


def _set(row: Assignment | AssignmentProblem, values: dict[str, object]) -> None:
    for name, value in values.items():
        setattr(row, name, value)


def _remove(
    db: Session, member: CourseMember, problems: Sequence[AssignmentProblem], advice: str
) -> None:
    titles = {each.id: each.record.title for each in problems}
    teachers = select(Enrolment.user_id).where(
        Enrolment.course_id == member.course.id, Enrolment.role != CourseRole.STUDENT
    )
    is_teachers = Submission.user_id.in_(teachers) | (Submission.user_id == member.user.id)
    has_work = select(Submission.assignment_problem_id).where(
        Submission.assignment_problem_id.in_(titles), ~is_teachers
    )
    if assigned_id := db.scalar(has_work.limit(1)):
        raise ConflictError(f"Students have submitted to “{titles[assigned_id]}”. {advice}")
    theirs = update(Submission).where(Submission.assignment_problem_id.in_(titles), is_teachers)
    db.execute(theirs.values(assignment_problem_id=None, is_ignored=True))
    db.execute(delete(AssignmentProblem).where(AssignmentProblem.id.in_(titles)))
