"""Completes a problem that its package left unfinished: inputs, answers and the time limit."""

import math
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from checkers.outcome import Verdict
from judge.cores import one_core
from judge.examiner import Examiner
from judge.finding import JuryError
from judge.jury import Jury, MissingLanguageError
from judge.machine import Machine
from judge.parallel import run_all
from judge.program import Executable
from problems.groups import map_tests
from problems.model import Problem, Program, ProgramChecker, Recipe, Sample, Test
from problems.store import FileStore

# What the jury's own solutions get while the real limit is unknown, or not theirs to keep.
GENEROUS_TIME_MS = 60_000

Progress = Callable[[str], object]


def prepare_problem(
    machine: Machine, problem: Problem, store: FileStore, progress: Progress = lambda _: None
) -> Problem:
    """Adds what it makes to the store. Raises `JuryError` naming the program that failed.

    `progress` may be called from several threads; hold no core meanwhile.
    """
    with Jury(machine, problem, store) as jury:
        compile_judges(jury, progress)
    prepared = problem
    for step in (_with_inputs, _with_answers, _with_time_limit):
        with Jury(machine, prepared, store) as jury:
            prepared = step(jury, progress)
    return prepared.model_copy(update={"samples": _completed_samples(problem, prepared)})


def lacks_answers(problem: Problem) -> bool:
    """Its checker needs none, but other judges demand them."""
    return not problem.interactor and any(not test.answer for test in problem.tests)


def fill_answers(
    machine: Machine, problem: Problem, store: FileStore, progress: Progress = lambda _: None
) -> Problem:
    """Has the model solution write an answer for each test that has none."""
    asking = _with_tests(problem, lambda t: t.model_copy(update={"needs_answer": not t.answer}))
    with Jury(machine, asking, store) as jury:
        return _with_answers(jury, progress)


def compile_judges(jury: Jury, progress: Progress) -> None:
    faults = []
    for program in judging_programs(jury.problem):
        progress(f"Compiling {program.name}")
        try:
            jury.build(program)
        except JuryError as error:
            faults.append(str(error))
    if faults:
        raise JuryError("\n".join(faults))


def judging_programs(problem: Problem) -> list[Program]:
    """Those without which no submission can be judged."""
    checker, interactor = problem.checker, problem.interactor
    checkers = checker.programs if isinstance(checker, ProgramChecker) else ()
    partner = interactor.program if interactor else None
    return list(filter(None, (*checkers, partner, problem.grader)))


def _with_inputs(jury: Jury, progress: Progress) -> Problem:
    made: dict[Recipe, str] = {}

    def complete(test: Test) -> Test:
        if test.input or not test.recipe:
            return test
        if test.recipe not in made:
            progress(f"Generating {test.name}")
            made[test.recipe] = jury.store.add(generate(jury, test.recipe))
        return test.model_copy(update={"input": made[test.recipe]})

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
    model, executable = build_model(jury)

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

    with Examiner(jury, executable, GENEROUS_TIME_MS) as examiner:
        return _with_tests(problem, complete)


def _completed_samples(problem: Problem, prepared: Problem) -> tuple[Sample, ...]:
    """Shows the inputs that generators made, and the answers that the model solution wrote."""
    tests = [pair for pair in zip(problem.tests, prepared.tests, strict=True) if pair[0].is_sample]
    written = {after.input: after.answer for before, after in tests if before.needs_answer}
    shown = {sample.input for sample in problem.samples}
    generated = (
        Sample(input=after.input, output=after.answer)
        for before, after in tests
        if not before.input and after.input not in shown
    )

    def complete(sample: Sample) -> Sample | None:
        if sample == Sample():
            return next(generated, None)
        if sample.output or sample.interaction:
            return sample
        return sample.model_copy(update={"output": written.get(sample.input)})

    return tuple(filter(None, map(complete, problem.samples)))


def build_model(jury: Jury) -> tuple[Program, Executable]:
    """Where the model is in a language that this machine lacks, an accepted solution stands in."""
    solutions = sorted(jury.problem.solutions, key=lambda solution: not solution.is_model)
    obstacles = ""
    for solution in solutions:
        try:
            if solution.is_model or solution.expected == "accepted":
                return solution.program, jury.build(solution.program, as_solution=True)
        except MissingLanguageError as error:
            obstacles += f"\n{error}"
    raise JuryError(
        f"Some tests have no answer, and there is no model solution to write one.{obstacles}"
    )


def _with_time_limit(jury: Jury, progress: Progress) -> Problem:
    problem, limits = jury.problem, jury.problem.limits
    if limits.time_ms:
        return problem

    def time(program: Program) -> Decimal | str:
        progress(f"Timing {program.name}")
        try:
            with Jury(jury.machine, problem, jury.store) as own_jury:
                return _time_solution(own_jury, program)
        except JuryError as error:
            return str(error)

    timed = run_all(partial(time, s.program) for s in problem.solutions if s.sets_time_limit)
    slowest_ms = [each for each in timed if isinstance(each, Decimal)]
    if not slowest_ms:
        causes = "".join(f"\n{obstacle}" for obstacle in timed)
        raise JuryError(f"There is no time limit, and no accepted solution to set one by.{causes}")
    steps = max(1, math.ceil(max(slowest_ms) * limits.time_multiplier / limits.time_step_ms))
    limits = limits.model_copy(update={"time_ms": steps * limits.time_step_ms})
    return problem.model_copy(update={"limits": limits})


def _time_solution(jury: Jury, program: Program) -> Decimal:
    """Its slowest run in milliseconds, without its language's factor."""
    executable = jury.build(program, as_solution=True)
    # Kattis's tools time Python under PyPy. CPython's times would let too-slow solutions pass.
    if pypy := jury.build_for_pypy(program):
        slowest_ms, rejection = _slowest_run_ms(jury, pypy, stops_at=set(Verdict) - {Verdict.AC})
        if not rejection:
            return slowest_ms
    slowest_ms, rejection = _slowest_run_ms(jury, executable, stops_at={Verdict.TLE})
    if rejection:
        raise JuryError(f"{program.name} takes over {GENEROUS_TIME_MS // 1000} s.")
    return slowest_ms


def _slowest_run_ms(
    jury: Jury, executable: Executable, stops_at: set[Verdict]
) -> tuple[Decimal, Verdict | None]:
    slowest_ms = Decimal(0)
    with Examiner(jury, executable, GENEROUS_TIME_MS) as examiner:
        for test in {(test.input, test.args): test for test in jury.problem.tests}.values():
            result = examiner.examine(test)
            if result.verdict in stops_at:
                return slowest_ms, result.verdict
            slowest_ms = max(slowest_ms, Decimal(result.cpu_ms) / examiner.time_factor)
    return slowest_ms, None


def _with_tests(problem: Problem, change: Callable[[Test], Test]) -> Problem:
    return problem.model_copy(update={"root": map_tests(problem.root, change)})
