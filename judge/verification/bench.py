"""Runs every part of the bench on one problem."""

from collections.abc import Callable
from functools import partial

from judge.finding import JuryError
from judge.jury import Jury
from judge.machine import Machine
from judge.parallel import run_all
from judge.points import best_score
from judge.preparing import Progress, compile_judges
from judge.verification.asking import verify_checker_cases
from judge.verification.findings import merge
from judge.verification.generator import verify_generator
from judge.verification.inputs import verify_inputs, verify_invalid_inputs
from judge.verification.mutation import Mutation, impatient
from judge.verification.report import Verification
from judge.verification.solutions import verify_solution
from problems.model import Problem
from problems.store import FileStore


def verify_problem(
    machine: Machine, problem: Problem, store: FileStore, progress: Progress = lambda _: None
) -> Verification:
    """`problem` is prepared. `progress` is called from several threads; hold no core meanwhile.

    The problem's faults are in the report. Only the machine's are raised, as `SandboxError`.
    """

    def job(part: Callable[..., Verification], of: Problem = problem) -> Verification:
        with Jury(machine, of, store) as jury:
            return part(jury, progress=progress)

    try:
        with Jury(machine, problem, store) as jury:
            compile_judges(jury, progress)
    except JuryError as error:
        return Verification(ok=False, errors=[str(error)])
    jobs = [
        partial(job, lambda jury, progress: Mutation(jury, progress).run(), impatient(problem)),
        partial(job, verify_checker_cases),
        *(partial(job, partial(verify_inputs, validator=v)) for v in problem.input_validators),
        partial(job, verify_invalid_inputs),
        partial(job, verify_generator),
        *(partial(job, partial(verify_solution, solution=s)) for s in problem.solutions),
    ]
    found = merge(run_all(jobs))
    found.time_limit_ms, found.max_score = problem.limits.time_ms, best_score(problem)
    if not problem.input_validators:
        found.warnings.append("The inputs were not checked: there is no input validator.")
    if not found.ran_accepted_solution:
        found.warnings.append("No accepted solution was run, so nothing shows the answers right.")
    return found
