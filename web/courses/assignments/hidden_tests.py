"""What one viewer is allowed of the results in one task. `submissions.results` applies it."""

from typing import NamedTuple

from problems.model import Problem
from web.accounts.tables import User
from web.catalog.groups import Reveals, reveals
from web.core.columns import utc_now
from web.courses.grading.rules import Reveal
from web.courses.tables import AssignmentProblem


class Sight(NamedTuple):
    shown: frozenset[Reveal]  # The settings under which a result shows now.
    teaches: bool = False

    def conceals(self, task: AssignmentProblem) -> bool:
        return task.reveal not in self.shown


def sight_of(viewer: User, task: AssignmentProblem) -> Sight:
    assignment = task.assignment
    own = next((e for e in viewer.enrolments if e.course_id == assignment.course_id), None)
    if viewer.is_staff or (own and own.teaches):
        return Sight(frozenset(Reveal), teaches=True)
    due_times = [assignment.due_at] + [
        extension.extended_to
        for extension in (own.extensions if own else ())
        if extension.assignment_id == assignment.id and extension.extended_to
    ]
    if own and utc_now() > max(due_times):
        return Sight(frozenset((Reveal.ALWAYS, Reveal.AFTER_DUE)))
    return Sight(frozenset((Reveal.ALWAYS,)))


def reveals_in(task: AssignmentProblem, problem: Problem) -> Reveals:
    return reveals(problem, lambda name: Reveal(task.reveals.get(name, task.reveal)), task.reveal)
