"""A person's place in a course. Their rights end there."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import and_, select, update
from sqlalchemy.orm import Session

from web.accounts.tables import User
from web.core.errors import NotFoundError
from web.courses.tables import Course, Enrolment, Part
from web.stats.audit_log import record


@dataclass(frozen=True)
class Place:
    course: Course
    user: User
    enrolment: Enrolment | None  # None: an admin who is not in the course.

    @property
    def part(self) -> Part:
        return self.enrolment.part if self.enrolment else Part.LECTURER

    @property
    def teaches(self) -> bool:
        return self.part is not Part.STUDENT

    @property
    def leads(self) -> bool:
        return self.part is Part.LECTURER

    @property
    def is_confined(self) -> bool:
        """They may not give the course a public problem."""
        return self.course.is_confined and not self.user.is_staff

    @property
    def student(self) -> Enrolment | None:
        return None if self.teaches else self.enrolment


def place_in(course: Course, user: User) -> Place | None:
    own = next((e for e in user.enrolments if e.course_id == course.id and not e.is_dropped), None)
    return Place(course, user, own) if own or user.is_admin else None


def find_place(db: Session, user: User, slug: str) -> Place:
    course = db.scalar(select(Course).where(Course.slug == slug))
    if not (place := course and place_in(course, user)):
        raise NotFoundError("There is no such course, or you are not in it.")
    return place


def list_places(db: Session, user: User) -> Sequence[Place]:
    """The newest course first."""
    is_own = and_(
        Enrolment.course_id == Course.id, Enrolment.user_id == user.id, ~Enrolment.is_dropped
    )
    courses = select(Course, Enrolment).join(Enrolment, is_own, isouter=user.is_admin)
    rows = db.execute(courses.order_by(Course.id.desc()))
    return [Place(course, user, enrolment) for course, enrolment in rows]


def lock(db: Session, course: Course) -> None:
    """Until the transaction ends, no one else changes the course's people or assignments."""
    db.connection().execute(update(Course).where(Course.id == course.id).values(name=Course.name))


def log(db: Session, place: Place, text: str) -> None:
    """All staff read the log, so the text holds no mark."""
    record(db, place.user, f"Course {place.course.slug}: {text}")
