"""Runs every part of the bench on one problem."""

from judge.machine import Machine
from judge.preparing import Progress
from judge.verification.report import Verification
from problems.model import Problem
from problems.store import FileStore


def verify_problem(
    machine: Machine, problem: Problem, store: FileStore, progress: Progress = lambda _: None
) -> Verification:
    """`problem` is prepared. `progress` is called from several threads; hold no core meanwhile."""
    return Verification(ok=False, errors=["The bench cannot run in this version."])
