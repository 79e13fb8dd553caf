"""Every kind of task, by `Problem.kind`."""

from pkgutil import resolve_name

from judge.machine import Machine
from judge.tasks.task import Task
from problems.model import Problem
from problems.store import FileStore

# By name, so that a command imports only the kind that it runs.
TASKS = {
    "batch": "judge.tasks.batch:BatchTask",
    "autograder": "judge.tasks.autograder:AutograderTask",
    "unit_tests": "judge.tasks.unit_tests:UnitTestTask",
}


def task_of(machine: Machine, problem: Problem, store: FileStore) -> Task:
    kind: type[Task] = resolve_name(TASKS[problem.kind])
    return kind(machine, problem, store)
