"""Compiles a submission together with its problem's included files."""

from dataclasses import replace

from judge.compiling.builder import CompileError
from judge.compiling.program import Executable, Source
from judge.feedback.source_lines import split_at_lines
from judge.feedback.withholding import COMPILER_WITHHELD
from judge.machine import Machine
from problems.included import secret_included_names
from problems.model import Problem
from problems.store import FileStore

_COMPILED_APART = (
    "This is from compiling your code without the files that the problem keeps secret, so it may "
    "also miss what they declare. Look at {line} first."
)
_CHECK_NAMES = "Check that your code has the names and the types that the statement asks for."


def build_submission(
    machine: Machine, problem: Problem, store: FileStore, source: Source
) -> Executable:
    """Raises `CompileError`, whose public message quotes no secret included file."""
    whole = source.with_included_files(problem, store)
    try:
        return machine.build(whole)
    except CompileError as error:
        if secret := secret_included_names(problem, source.language):
            error.public_message = _public_message(machine, whole, secret, error)
        raise


def _public_message(machine: Machine, whole: Source, secret: set[str], error: CompileError) -> str:
    """A source can have the compiler quote any file in its reach, so it is compiled apart."""
    if error.was_stopped:
        return "Compiling took too much time or memory."
    own = {name: text for name, text in whole.files.items() if name not in whole.included}
    if not (lines := _named_lines(str(error), own)):
        return f"{COMPILER_WITHHELD} It names no line of yours. {_CHECK_NAMES}"
    toolchain = machine.toolchain(whole.language or "")
    dropped = secret.intersection(whole.compiled_names(toolchain.language))
    # A secret header is emptied, not dropped: a missing one would stop the compiler at once.
    files = {n: b"" if n in secret else text for n, text in whole.files.items() if n not in dropped}
    try:
        machine.builder.build(toolchain, replace(whole, files=files), use_warm_cache=True)
    except CompileError as apart:
        if lines[0] in _named_lines(str(apart), own):
            return f"{_COMPILED_APART.format(line=lines[0])}\n{apart}"
    return f"{COMPILER_WITHHELD} It first names {lines[0]} of your code. {_CHECK_NAMES}"


def _named_lines(message: str, files: dict[str, bytes]) -> list[str]:
    places = (place for _, place in split_at_lines(message, files) if place)
    return [f"line {at.line}" + f" in {at.path}" * (len(files) > 1) for at in places]
