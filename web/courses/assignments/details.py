"""Finding a course's assignments and their problems."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.catalog.tables import Listing
from web.core.columns import utc_now
from web.core.errors import NotFoundError
from web.courses.grading.rules import Reveal, Rules, TaskRules
from web.courses.membership import Place
from web.courses.tables import Assignment, Course, Task


class Slot(NamedTuple):
    task: Task
    listing: Listing

    @property
    def rules(self) -> TaskRules:
        task = self.task
        weights = {name: Decimal(weight) for name, weight in task.weights.items()}
        return TaskRules(task.id, task.points, task.credit, weights or None)


class Sheet(NamedTuple):
    """An assignment with its problems, in order."""

    assignment: Assignment
    slots: Sequence[Slot]

    @property
    def id(self) -> int:
        return self.assignment.id

    @property
    def is_open(self) -> bool:
        """It stays so after it closes."""
        return self.assignment.opens_at <= utc_now()

    @property
    def task_ids(self) -> list[int]:
        return [slot.task.id for slot in self.slots]

    @property
    def rules(self) -> Rules:
        assignment = self.assignment
        return Rules(
            assignment.id,
            tuple(slot.rules for slot in self.slots),
            assignment.due_at,
            assignment.closes_at,
            assignment.penalty_percent,
            assignment.max_grace_days,
            assignment.counting,
            has_secret_tests=any(slot.task.reveal is Reveal.NEVER for slot in self.slots),
        )

    def slot(self, problem_slug: str) -> Slot:
        for slot in self.slots:
            if slot.listing.slug == problem_slug:
                return slot
        raise NotFoundError("The assignment has no such problem.")


def list_sheets(db: Session, course: Course, assignment_id: int | None = None) -> list[Sheet]:
    """By due time."""
    tasks = (
        select(Task, Listing)
        .join(Listing, Listing.id == Task.problem_id)
        .join(Assignment, Assignment.id == Task.assignment_id)
        .where(Assignment.course_id == course.id)
        .order_by(Assignment.due_at, Assignment.id, Task.position)
    )
    if assignment_id is not None:
        tasks = tasks.where(Assignment.id == assignment_id)
    slots: dict[Assignment, list[Slot]] = {}
    for task, listing in db.execute(tasks):
        slots.setdefault(task.assignment, []).append(Slot(task, listing))
    return [Sheet(*each) for each in slots.items()]


def find_sheet(db: Session, place: Place, assignment_id: int) -> Sheet:
    sheets = list_sheets(db, place.course, assignment_id)
    if not sheets or not (place.teaches or sheets[0].is_open):
        raise NotFoundError("There is no such assignment, or it has not opened yet.")
    return sheets[0]
