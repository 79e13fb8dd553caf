"""Finds an assignment's tests and its time limit, with the reference and never a student's code."""

import math
from collections import Counter
from collections.abc import Mapping

from judge.compiling.builder import CompileError
from judge.cores import one_core
from judge.machine import Machine
from judge.preparation.preparer import Progress
from judge.running.outcome import JuryError
from judge.unit_tests.framework import FoundTest
from judge.unit_tests.grouping import Stage, group_tests, is_hidden_by_rule
from judge.unit_tests.judging import lay_out, run_tests
from judge.unit_tests.registry import FRAMEWORKS
from problems.model import Problem, UnitTests
from problems.store import FileStore

DEFAULT_TIME_MS = 5000
GENEROUS_TIME_MS = 60_000
MAX_TESTS = 5000


def prepare_unit_tests(
    machine: Machine, problem: Problem, store: FileStore, progress: Progress
) -> Problem:
    """Raises `JuryError`."""
    task, stated_ms = problem.task, problem.limits.time_ms
    assert isinstance(task, UnitTests)
    reference = problem.reference
    code = store.read_all(reference.files if reference else problem.starter)
    problem = problem.with_time_limit(GENEROUS_TIME_MS)

    def find(is_hidden: bool) -> list[FoundTest]:
        progress(f"Finding the {'hidden' if is_hidden else 'visible'} tests")
        return _find_tests(machine, problem, store, code, is_hidden)

    visible = find(is_hidden=False)
    shown = {test.file for test in visible if not is_hidden_by_rule(task, test.name)}
    if secret := {test.file for test in visible} & task.visible_files.keys() - shown:
        task = _with_hidden_files(task, secret)
        problem = problem.model_copy(update={"task": task})
        visible = find(is_hidden=False)
    names = dict.fromkeys(test.name for test in visible)
    every = find(is_hidden=True) if task.hidden_files else visible
    hidden = [test.name for test in every if test.name not in names]
    if not 0 < len(names) + len(hidden) <= MAX_TESTS:
        found = f"more than {MAX_TESTS:,} tests, which is the limit" if every else "no tests"
        raise JuryError(f"{task.framework} finds {found}.")
    exposed = tuple(name for name in names if is_hidden_by_rule(task, name))
    changes = {
        "root": group_tests(task, [*names], hidden),
        "task": task.model_copy(update={"is_prepared": True, "exposed_tests": exposed}),
    }
    problem = problem.model_copy(update=changes)
    if stated_ms or not reference:
        return problem.with_time_limit(stated_ms or DEFAULT_TIME_MS)
    progress(f"Timing {reference.name}")
    return problem.with_time_limit(_derive_time_ms(machine, problem, store, code))


def _find_tests(
    machine: Machine, problem: Problem, store: FileStore, code: Mapping[str, bytes], is_hidden: bool
) -> list[FoundTest]:
    assert isinstance(problem.task, UnitTests)
    with one_core(), FRAMEWORKS[problem.task.framework](machine, problem, store) as framework:
        try:
            found = framework.find_tests(lay_out(framework, code, Stage(is_hidden, False)))
        except CompileError as error:
            whose = "reference" if problem.solutions else "starter"
            raise JuryError(f"The {whose} does not compile with the tests:\n{error}") from error
    for name, count in Counter(test.name for test in found).items():
        if count > 1:
            raise JuryError(f"{count} tests are named {name}. Give each a name of its own.")
    return found


def _with_hidden_files(task: UnitTests, paths: set[str]) -> UnitTests:
    visible = {path: digest for path, digest in task.visible_files.items() if path not in paths}
    hidden = task.hidden_files | {path: task.visible_files[path] for path in sorted(paths)}
    return task.model_copy(update={"visible_files": visible, "hidden_files": hidden})


def _derive_time_ms(
    machine: Machine, problem: Problem, store: FileStore, reference: Mapping[str, bytes]
) -> int:
    assert isinstance(problem.task, UnitTests)
    with one_core(), FRAMEWORKS[problem.task.framework](machine, problem, store) as framework:
        try:
            slowest_ms = max(result.cpu_ms for result in run_tests(framework, reference))
        except CompileError as error:
            raise JuryError(f"The reference does not compile:\n{error}") from error
    step_ms = problem.limits.time_step_ms
    derived_ms = math.ceil(slowest_ms * problem.limits.time_multiplier / step_ms) * step_ms
    return max(DEFAULT_TIME_MS, derived_ms)
