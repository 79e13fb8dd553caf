"""Tells an assignment's framework and language from its files."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from problems.formats.assignment.python import DEFINES_TESTS, is_test_file

Peek = Callable[[str], bytes]  # The start of a file.

_LANGUAGES = {".cpp": "cpp", ".cc": "cpp", ".cxx": "cpp", ".c": "c", ".java": "java"}
_LANGUAGES |= {".py": "python3", ".js": "javascript", ".go": "go", ".rs": "rust", ".kt": "kotlin"}
_LANGUAGES |= {".pas": "pascal"}
SOURCE_ENDINGS = (*_LANGUAGES, ".h", ".hh", ".hpp", ".hxx")


class Signs(NamedTuple):
    shows_in: Callable[[str, Peek], bool]  # Given the path of a file among the tests.
    languages: tuple[str, ...]


def _is_pytest(path: str, peek: Peek) -> bool:
    return is_test_file(path) and bool(DEFINES_TESTS.search(peek(path)))


def _is_junit(path: str, peek: Peek) -> bool:
    return path.endswith(".java") and bool(re.search(rb"org\.junit|junit\.framework", peek(path)))


def _is_make(path: str, peek: Peek) -> bool:
    return path.rpartition("/")[2].lower() in ("makefile", "gnumakefile")


# The first that shows is taken: a makefile beside pytest files is only for the lecturer.
FRAMEWORKS = {
    "pytest": Signs(_is_pytest, ("python3",)),
    "junit": Signs(_is_junit, ("java",)),
    "make": Signs(_is_make, ("cpp", "c")),
}


def framework_of(paths: Iterable[str], peek: Peek) -> str | None:
    paths = list(paths)
    shown = (name for name, s in FRAMEWORKS.items() if any(s.shows_in(p, peek) for p in paths))
    return next(shown, None)


def language_of(framework: str, *path_lists: Iterable[str]) -> str | None:
    """By the first list that has source in a language which the framework takes."""
    possible = FRAMEWORKS[framework].languages if framework in FRAMEWORKS else ()
    for paths in map(list, path_lists):
        for ending, language in _LANGUAGES.items():
            if language in (possible or [language]) and any(p.endswith(ending) for p in paths):
                return language
    return possible[0] if len(possible) == 1 else None
