"""Every kind of task, by `Problem.kind`."""

from judge.machine import Machine
from judge.tasks.autograder import AutograderTask
from judge.tasks.batch import BatchTask
from judge.tasks.task import Task
from judge.tasks.unit_tests import UnitTestTask
from problems.model import Problem
from problems.store import FileStore

TASKS: dict[str, type[Task]] = {
    "batch": BatchTask,
    "autograder": AutograderTask,
    "unit_tests": UnitTestTask,
}


def task_of(machine: Machine, problem: Problem, store: FileStore) -> Task:
    return TASKS[problem.kind](machine, problem, store)
