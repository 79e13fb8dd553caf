"""Tells a hand-in that fails from a machine that lacks what the assignment needs."""

from collections.abc import Callable
from dataclasses import replace

from judge.compiling.builder import CompileError
from judge.languages.definition import LanguageError
from judge.unit_tests.framework import Framework, Layout


def rule_out_machine(
    framework: Framework, layout: Layout, attempt: Callable[[Layout], object]
) -> None:
    """Raises `LanguageError` if `attempt` raises `CompileError` for the reference too.

    The reference got through when the assignment was prepared, perhaps on another machine.
    """
    if not (framework.task.is_prepared and (reference := framework.problem.reference)):
        return
    files = framework.store.read_all(reference.files)
    try:
        attempt(replace(layout, hand_in={p: files[p] for p in files.keys() - layout.files}))
    except CompileError as error:
        raise LanguageError(
            f"The reference fails too, so this machine lacks something:\n{error}"
        ) from error
