"""The files that run_autograder plainly takes from a hand-in."""

import re
from collections.abc import Iterable, Iterator

from problems.formats.gradescope.shell import ShellCommand

_SUBMISSION = "/autograder/submission"
_PLAIN_FILE = re.compile(rf"{_SUBMISSION}/((?:\w[\w .+-]*/)*(?:\w[\w .+-]*\.\w+|[Mm]akefile))")
_HARMLESS = ("cd", "cp", "echo", "ls", "mv")


def required_files(commands: Iterable[ShellCommand]) -> Iterator[str]:
    """Those that it copies without asking whether they are there, before it could make them."""
    for command in commands:
        paths = [command.path(word) for word in command.operands]
        if command.name in ("cp", "mv") and paths:
            has_target_first = "-t" in command.words
            target = paths.pop(0 if has_target_first else -1)
            if _is_submitted(target):
                return
            if command.is_certain:
                yield from (named[1] for path in paths if (named := _PLAIN_FILE.fullmatch(path)))
        elif command.name not in _HARMLESS and any(map(_is_submitted, [command.folder, *paths])):
            return


def _is_submitted(path: str) -> bool:
    return f"{path}/".startswith(f"{_SUBMISSION}/")
