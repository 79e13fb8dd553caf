"""Checkers, interactors and input validators of any protocol, as legacy validators."""

from importlib.resources import files
from typing import NamedTuple

from problems.export import adapters
from problems.export.archive import Archive
from problems.export.programs import mentions, write_program
from problems.model import BuiltinChecker, Group, Problem, Program, ProgramChecker

_OUTPUT = "output_validators"
_ACCEPTS_ANYTHING = '''\
"""The problem came with no input validator, and the format demands one."""

import sys

sys.exit(42)
'''


class Validation(NamedTuple):
    words: str  # For problem.yaml.
    needs_worth: bool = False


def write_output_validator(archive: Archive, problem: Problem) -> Validation:
    checker, interactor = problem.checker, problem.interactor
    words = "custom interactive" if interactor else "custom"
    if interactor and interactor.protocol == "kattis":
        return _write_kattis(archive, problem, (interactor.program,), words)
    if isinstance(checker, ProgramChecker) and checker.protocol == "kattis" and not interactor:
        return _write_kattis(archive, problem, checker.programs, words)
    if isinstance(checker, BuiltinChecker) and not interactor:
        if checker.name == "default":
            return Validation("default")
        for name, source in (("main", checker.name), ("protocol", "protocol")):
            text = (files(__package__) / "portable" / f"{source}.py").read_text()
            archive.add(f"{_OUTPUT}/{checker.name}/{name}.py", text)
        return Validation(words)

    programs = {"interactor": interactor.program} if interactor else {}
    scale = None
    if isinstance(checker, ProgramChecker) and checker.protocol == "testlib":
        programs |= {f"checker{n or ''}": program for n, program in enumerate(checker.programs)}
        scale = checker.points
    else:
        archive.warn("The interactor alone gives the verdict; what it writes is not checked.")
    body = adapters.testlib_output_body(list(programs), scale, is_scored=problem.scored)
    adapters.write_adapted(archive, _OUTPUT, programs, body)
    gives_score = problem.scored and scale is not None
    return Validation(f"{words} score", True) if gives_score else Validation(words)


def _write_kattis(
    archive: Archive, problem: Problem, programs: tuple[Program, ...], words: str
) -> Validation:
    def any_mentions(text: str) -> bool:
        return problem.scored and any(mentions(archive, program, text) for program in programs)

    multiplies, gives_points = any_mentions("score_multiplier.txt"), any_mentions("score.txt")
    is_legacy_scoring = all(test.checker_score == "free" for test in problem.tests) and not any(
        isinstance(member, Group) and member.requires for member in problem.root.walk()
    )
    if len(programs) > 1:
        archive.warn("There are several output validators; verifyproblem runs only one of them.")
    elif multiplies or (gives_points and not is_legacy_scoring):
        body = adapters.kattis_scoring_body()
        adapters.write_adapted(archive, _OUTPUT, {"checker": programs[0]}, body)
        return Validation(f"{words} score", True)
    for program in programs:
        write_program(archive, _OUTPUT, program)
    return Validation(f"{words} score" if gives_points else words)


def write_input_validators(archive: Archive, problem: Problem) -> None:
    for validator in problem.input_validators:
        if validator.protocol == "kattis":
            write_program(archive, "input_validators", validator.program)
        else:
            programs, body = {"validator": validator.program}, adapters.testlib_input_body()
            adapters.write_adapted(archive, "input_validators", programs, body)
    if not problem.input_validators:
        archive.add("input_validators/accepts_anything.py", _ACCEPTS_ANYTHING)
        archive.warn("There is no input validator, so one that accepts anything was added.")
