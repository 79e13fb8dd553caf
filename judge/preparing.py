"""Completes a problem that its package left unfinished: inputs, answers and the time limit."""

import math
from collections.abc import Callable
from decimal import Decimal

from checkers.outcome import Verdict
from judge.cores import one_core
from judge.examiner import Examiner
from judge.finding import JuryError
from judge.jury import Jury
from judge.machine import Machine
from problems.groups import map_tests
from problems.model import Problem, Program, ProgramChecker, Recipe, Test
from problems.store import FileStore

# What the jury's own solutions get while the real limit is unknown, or not theirs to keep.
GENEROUS_TIME_MS = 60_000

Progress = Callable[[str], object]


def prepare_problem(
    machine: Machine, problem: Problem, store: FileStore, progress: Progress = lambda _: None
) -> Problem:
    """Adds what it makes to the store. Raises `JuryError` naming the program that failed."""
    for step in (_with_judges_compiled, _with_inputs, _with_answers, _with_time_limit):
        with Jury(machine, problem, store) as jury:
            problem = step(jury, progress)
    return problem


def _with_judges_compiled(jury: Jury, progress: Progress) -> Problem:
    faults = []
    for program in judging_programs(jury.problem):
        progress(f"Compiling {program.name}")
        try:
            jury.build(program)
        except JuryError as error:
            faults.append(str(error))
    if faults:
        raise JuryError("\n".join(faults))
    return jury.problem


def judging_programs(problem: Problem) -> list[Program]:
    """Those without which no submission can be judged."""
    checker, interactor = problem.checker, problem.interactor
    checkers = checker.programs if isinstance(checker, ProgramChecker) else ()
    return list(filter(None, (*checkers, interactor and interactor.program, problem.grader)))


def _with_inputs(jury: Jury, progress: Progress) -> Problem:
    def complete(test: Test) -> Test:
        if test.input or not test.recipe:
            return test
        progress(f"Generating {test.name}")
        return test.model_copy(update={"input": jury.store.add(generate(jury, test.recipe))})

    return _with_tests(jury.problem, complete)


def generate(jury: Jury, recipe: Recipe) -> bytes:
    generator = jury.start(jury.problem.generators[recipe.generator])
    run = generator.run(recipe.args)
    if not run.measurement.succeeded:
        raise generator.fault(run.measurement, run.stderr)
    made = generator.read(recipe.output_file) if recipe.output_file else run.stdout
    if made is None:
        raise JuryError(f"{generator.name} wrote no file named {recipe.output_file}.")
    return made


def _with_answers(jury: Jury, progress: Progress) -> Problem:
    problem = jury.problem
    if not any(test.needs_answer for test in problem.tests):
        return problem
    model = next((solution.program for solution in problem.solutions if solution.is_model), None)
    if not model:
        raise JuryError("Some tests have no answer, and there is no model solution to write one.")

    def complete(test: Test) -> Test:
        if not test.needs_answer:
            return test
        progress(f"Solving {test.name}")
        with one_core():
            run, finding = examiner.run(test, jury.store.read(test.input or ""))
        if finding and finding.verdict is not Verdict.AC:
            cause = finding.message or finding.verdict.label
            raise JuryError(f"{model.name} fails test {test.name}: {cause}")
        return test.model_copy(update={"answer": jury.store.add(run.stdout), "needs_answer": False})

    with Examiner(jury, jury.build(model, as_solution=True), GENEROUS_TIME_MS) as examiner:
        return _with_tests(problem, complete)


def _with_time_limit(jury: Jury, progress: Progress) -> Problem:
    problem, limits = jury.problem, jury.problem.limits
    if limits.time_ms:
        return problem
    slowest_ms: list[Decimal] = []
    obstacles = []
    for solution in (solution for solution in problem.solutions if solution.sets_time_limit):
        progress(f"Timing {solution.program.name}")
        try:
            executable = jury.build(solution.program, as_solution=True)
        except JuryError as error:
            obstacles.append(str(error))
            continue
        with Examiner(jury, executable, GENEROUS_TIME_MS) as examiner:
            cpu_ms = _slowest_run_ms(examiner, problem)
        if cpu_ms is None:
            obstacles.append(f"{solution.program.name} takes over {GENEROUS_TIME_MS // 1000} s.")
        else:
            slowest_ms.append(Decimal(cpu_ms) / examiner.time_factor)
    if not slowest_ms:
        causes = "".join(f"\n{obstacle}" for obstacle in obstacles)
        raise JuryError(f"There is no time limit, and no accepted solution to set one by.{causes}")
    steps = max(1, math.ceil(max(slowest_ms) * limits.time_multiplier / limits.time_step_ms))
    limits = limits.model_copy(update={"time_ms": steps * limits.time_step_ms})
    return problem.model_copy(update={"limits": limits})


def _slowest_run_ms(examiner: Examiner, problem: Problem) -> int | None:
    slowest_ms = 0
    for test in {(test.input, test.args): test for test in problem.tests}.values():
        result = examiner.examine(test)
        if result.verdict is Verdict.TLE:
            return None
        slowest_ms = max(slowest_ms, result.cpu_ms)
    return slowest_ms


def _with_tests(problem: Problem, change: Callable[[Test], Test]) -> Problem:
    return problem.model_copy(update={"root": map_tests(problem.root, change)})
