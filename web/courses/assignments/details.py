"""Finding a course's assignments and their problems."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from web.catalog.tables import ProblemRecord
from web.core.columns import utc_now
from web.core.errors import NotFoundError
from web.courses.grading.rules import Reveal, Rules, TaskRules
from web.courses.membership import CourseMember
from web.courses.tables import Assignment, AssignmentProblem, Course


class AssignedProblem(NamedTuple):
    task: AssignmentProblem
    record: ProblemRecord

    @property
    def rules(self) -> TaskRules:
        task = self.task
        weights = {name: Decimal(weight) for name, weight in task.weights.items()}
        return TaskRules(task.id, task.points, task.credit, weights or None)


class AssignmentDetail(NamedTuple):
    """An assignment with its problems, in order."""

    assignment: Assignment
    problems: Sequence[AssignedProblem]

    @property
    def id(self) -> int:
        return self.assignment.id

    @property
    def is_open(self) -> bool:
        """It stays so after it closes."""
        return self.assignment.opens_at <= utc_now()

    @property
    def task_ids(self) -> list[int]:
        return [each.task.id for each in self.problems]

    @property
    def rules(self) -> Rules:
        assignment = self.assignment
        return Rules(
            assignment.id,
            tuple(each.rules for each in self.problems),
            assignment.due_at,
            assignment.closes_at,
            assignment.penalty_percent,
            assignment.max_grace_days,
            assignment.counting,
            has_secret_tests=any(each.task.reveal is Reveal.NEVER for each in self.problems),
        )

    def find(self, problem_slug: str) -> AssignedProblem:
        for assigned in self.problems:
            if assigned.record.slug == problem_slug:
                return assigned
        raise NotFoundError("The assignment has no such problem.")


def list_assignments(
    db: Session, course: Course, assignment_id: int | None = None
) -> list[AssignmentDetail]:
    """By due time."""
    tasks = (
        select(AssignmentProblem, ProblemRecord)
        .join(ProblemRecord, ProblemRecord.id == AssignmentProblem.problem_id)
        .join(Assignment, Assignment.id == AssignmentProblem.assignment_id)
        .where(Assignment.course_id == course.id)
        .order_by(Assignment.due_at, Assignment.id, AssignmentProblem.position)
    )
    if assignment_id is not None:
        tasks = tasks.where(Assignment.id == assignment_id)
    problems: dict[Assignment, list[AssignedProblem]] = {}
    for task, record in db.execute(tasks):
        problems.setdefault(task.assignment, []).append(AssignedProblem(task, record))
    return [AssignmentDetail(*each) for each in problems.items()]


def find_assignment(db: Session, member: CourseMember, assignment_id: int) -> AssignmentDetail:
    details = list_assignments(db, member.course, assignment_id)
    if not details or not (member.teaches or details[0].is_open):
        raise NotFoundError("There is no such assignment, or it has not opened yet.")
    return details[0]


def task_ids_in(course: Course) -> Select[int]:
    return select(AssignmentProblem.id).join(Assignment).where(Assignment.course_id == course.id)
