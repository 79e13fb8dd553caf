"""What a course adds to the page of one submission."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.accounts.tables import User
from web.courses.assignments.deadlines import deadline_of
from web.courses.grading.overrides import SignedComment, list_comments
from web.courses.membership import CourseMember, member_of
from web.courses.tables import (
    Assignment,
    AssignmentProblem,
    Course,
    CourseRole,
    Enrolment,
    Extension,
)
from web.submissions.history import Entry


@dataclass(frozen=True)
class Review:
    member: CourseMember
    assignment: Assignment
    student: Enrolment | None  # None: a teacher was trying the problem.
    late_days: int
    comments: list[SignedComment]

    @property
    def line_notes(self) -> dict[int, str]:
        notes = defaultdict(list)
        for comment, author in self.comments:
            notes[comment.line].append(f"{author}: {comment.text}")
        return {line: "\n".join(texts) for line, texts in notes.items()}


def review_of(db: Session, viewer: User, entry: Entry) -> Review | None:
    """None unless it is in an assignment, and the viewer is in that course."""
    submission = entry.submission
    if submission.assignment_problem_id is None:
        return None
    assignment = db.get_one(AssignmentProblem, submission.assignment_problem_id).assignment
    course = db.get_one(Course, assignment.course_id)
    if (member := member_of(db, course, viewer)) is None:
        return None
    is_author = (Enrolment.course_id == course.id, Enrolment.user_id == submission.user_id)
    student = db.scalar(select(Enrolment).where(*is_author, Enrolment.role == CourseRole.STUDENT))
    extension = db.get(Extension, (student.id, assignment.id)) if student else None
    extended_to = extension.extended_to if extension else None
    deadline = deadline_of(assignment.due_at, assignment.closes_at, extended_to, course.zone)
    late_days = deadline.late_days(submission.created_at) if student else 0
    return Review(member, assignment, student, late_days, list_comments(db, submission))
