"""Finds the mistakes that an assignment's tests miss, by judging mutants of its reference."""

import time
from functools import partial

from checkers.outcome import Verdict
from judge.compiling.builder import CompileError
from judge.compiling.program import Source
from judge.cores import one_core
from judge.parallel import run_all
from judge.preparation.preparer import Progress
from judge.report import Report, TestResult
from judge.running.outcome import JuryError
from judge.tasks.task import Task
from judge.text import shorten
from judge.verification.code_mutants import CodeMutant, code_mutants
from judge.verification.report import CodeMutantResult, Verification
from judge.wording import counted, plural

MAX_MUTANTS = 40
BUDGET_S = 120  # No mutant is started after this.
# Many mutants never end, so they get less time than students do.
TIME_FACTOR, MIN_TIME_MS = 5, 1000
_LINE_CHARACTERS = 200


class _OutOfTimeError(Exception):
    """The other tests would most likely hang too."""


def verify_with_mutants(task: Task, found: Verification, progress: Progress) -> None:
    """Adds to `found`, in which the reference has been judged."""
    problem, program = task.problem, task.problem.reference
    judged = next((each for each in found.solutions if program and each.path == program.name), None)
    if not (program and judged and judged.ok and (full_score := judged.score)):
        return
    language = program.language or next(iter(problem.languages), None)
    files = task.store.read_all(program.files)
    possible = code_mutants(files, task.store.read_all(problem.starter))
    if not possible:
        return
    hurried = _with_time_limit(task, max(MIN_TIME_MS, TIME_FACTOR * (judged.slowest_ms or 0)))
    unchanged = _judge(hurried, Source(language, files))
    if unchanged and unchanged.score == full_score:  # Else the limit alone would catch them all.
        task = hurried
    ends_at = time.monotonic() + BUDGET_S

    def attempt(mutant: CodeMutant) -> CodeMutantResult | None:
        if time.monotonic() > ends_at:
            return None
        progress(f"Running a mutant of {mutant.path}, line {mutant.line}")
        changed = mutant.applied_to(files)
        report = _judge(task, Source(language, changed))
        if report and report.verdict in (Verdict.CE, Verdict.JE):
            return None
        before, after = (
            each[mutant.path].split(b"\n")[mutant.line - 1] for each in (files, changed)
        )
        return CodeMutantResult(
            path=mutant.path,
            line=mutant.line,
            before=shorten(before, _LINE_CHARACTERS),
            after=shorten(after, _LINE_CHARACTERS),
            score=report.score if report else None,
            is_caught=not report or report.score < full_score,
        )

    results = filter(None, run_all(partial(attempt, each) for each in possible[:MAX_MUTANTS]))
    found.code_mutants = sorted(results, key=lambda each: (each.is_caught, each.path, each.line))
    if missed := sum(not each.is_caught for each in found.code_mutants):
        found.warnings.append(
            f"{program.name}: {missed} of {counted(len(found.code_mutants), 'mutant')} "
            f"{plural(missed, 'earns', 'earn')} full marks. Add a test for each that is a mistake."
        )


def _with_time_limit(task: Task, time_ms: int) -> Task:
    time_ms = min(time_ms, task.problem.limits.time_ms or time_ms)
    return type(task)(task.machine, task.problem.with_time_limit(time_ms), task.store)


def _judge(task: Task, source: Source) -> Report | None:
    """None if it runs out of time."""

    def stop_if_hung(result: TestResult) -> None:
        if result.verdict is Verdict.TLE:
            raise _OutOfTimeError

    try:
        with one_core():
            report = task.judge(source, stop_if_hung, with_detail=False)
    except _OutOfTimeError:
        return None
    except CompileError:
        return Report(verdict=Verdict.CE)
    except JuryError:
        return Report(verdict=Verdict.JE)
    return None if report.verdict is Verdict.TLE else report
