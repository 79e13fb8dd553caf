"""What teachers decide about one student's work."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from judge.wording import exact_time
from web.accounts.tables import User
from web.core.database import upsert
from web.core.errors import ConflictError, NotFoundError, UserError
from web.core.names import checked_number, checked_text
from web.courses.amounts import MAX_POINTS, checked_amount, optional_count
from web.courses.assignments.form import MAX_ATTEMPTS, checked_time
from web.courses.assignments.lookup import assigned_ids_in
from web.courses.membership import CourseMember, log
from web.courses.roster.people import Person
from web.courses.tables import Adjustment, Assignment, Extension, LineComment
from web.submissions.tables import Submission

MAX_COMMENTS = 500


class SignedAdjustment(NamedTuple):
    adjustment: Adjustment
    author: str


class SignedComment(NamedTuple):
    comment: LineComment
    author: str


def set_extension(
    db: Session, by: CourseMember, assignment: Assignment, person: Person, form: Mapping[str, str]
) -> None:
    zone, key = by.course.zone, (person.enrolment.id, assignment.id)
    old, extended_to = db.get(Extension, key), None
    if text := form.get("extended_to", "").strip():
        extended_to = checked_time(text, zone, "extended_to", old.extended_to if old else None)
        if extended_to <= assignment.due_at:
            cause = f"An extension ends after the due time, {exact_time(assignment.due_at, zone)}."
            raise UserError(cause, field="extended_to")
    extra = optional_count(form.get("extra_attempts", ""), 0, MAX_ATTEMPTS, "extra_attempts")
    values = {
        "extended_to": extended_to,
        "extra_attempts": extra or 0,
        "is_excused": "excused" in form,
    }
    add = upsert(db, Extension).values(enrolment_id=key[0], assignment_id=key[1], **values)
    db.execute(
        add.on_conflict_do_update(index_elements=["enrolment_id", "assignment_id"], set_=values)
    )
    log(db, by, f"Changed the terms of “{assignment.title}” for {person.user.username}.")


def adjust(
    db: Session, by: CourseMember, assignment: Assignment, person: Person, points: str, reason: str
) -> None:
    adjustment = Adjustment(
        assignment_id=assignment.id,
        enrolment_id=person.enrolment.id,
        points=checked_amount(points, -MAX_POINTS, MAX_POINTS, "points"),
        reason=checked_text(reason, "the reason", "reason"),
        author_id=by.user.id,
    )
    same = ("assignment_id", "enrolment_id", "points", "reason")
    for earlier, _ in list_adjustments(db, assignment, person):
        if all(getattr(earlier, name) == getattr(adjustment, name) for name in same):
            raise ConflictError("This adjustment has been made already.", field="reason")
    db.add(adjustment)
    log(db, by, f"Adjusted the mark of {person.user.username} for “{assignment.title}”.")


def withdraw_adjustment(
    db: Session, member: CourseMember, assignment: Assignment, person: Person, adjustment_id: int
) -> None:
    chosen = (Adjustment.id == adjustment_id, Adjustment.assignment_id == assignment.id)
    db.execute(delete(Adjustment).where(*chosen, Adjustment.enrolment_id == person.enrolment.id))
    log(db, member, f"Withdrew an adjustment of {person.user.username} for “{assignment.title}”.")


def list_adjustments(db: Session, assignment: Assignment, person: Person) -> list[SignedAdjustment]:
    rows = db.execute(
        select(Adjustment, User.username)
        .join(User)
        .where(Adjustment.assignment_id == assignment.id)
        .where(Adjustment.enrolment_id == person.enrolment.id)
        .order_by(Adjustment.id)
    )
    return [SignedAdjustment(*row) for row in rows]


def find_submission(db: Session, member: CourseMember, submission_id: int) -> Submission:
    here = select(Submission).where(
        Submission.assignment_problem_id.in_(assigned_ids_in(member.course))
    )
    found = db.scalar(here.where(Submission.id == submission_id))
    if found is None:
        raise NotFoundError("The course has no such submission.")
    return found


def set_discarded(
    db: Session, member: CourseMember, submission: Submission, is_discarded: bool
) -> None:
    submission.is_ignored = is_discarded
    log(db, member, f"{'Discarded' if is_discarded else 'Restored'} submission #{submission.id}.")


def comment(
    db: Session, member: CourseMember, submission: Submission, line_count: int, line: str, text: str
) -> LineComment:
    made = LineComment(
        submission_id=submission.id,
        line=checked_number(line, 1, line_count, "line"),
        text=checked_text(text, "the comment", "text"),
        author_id=member.user.id,
    )
    if count_comments(db, [submission.id]).get(submission.id, 0) >= MAX_COMMENTS:
        raise ConflictError(f"A submission takes {MAX_COMMENTS} comments at most.", field="text")
    db.add(made)
    return made


def withdraw_comment(db: Session, submission: Submission, comment_id: int) -> None:
    chosen = (LineComment.id == comment_id, LineComment.submission_id == submission.id)
    db.execute(delete(LineComment).where(*chosen))


def list_comments(db: Session, submission: Submission) -> list[SignedComment]:
    rows = db.execute(
        select(LineComment, User.username)
        .join(User)
        .where(LineComment.submission_id == submission.id)
        .order_by(LineComment.line, LineComment.id)
    )
    return [SignedComment(*row) for row in rows]


def count_comments(db: Session, submission_ids: Sequence[int]) -> dict[int, int]:
    counts = select(LineComment.submission_id, func.count()).group_by(LineComment.submission_id)
    return dict(db.execute(counts.where(LineComment.submission_id.in_(submission_ids))).all())
