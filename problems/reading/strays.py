"""Tells programs from what lies beside them. The reader names whatever is left unused."""

import posixpath
import re

from problems.reading.reader import is_note
from problems.reading.tree import Tree

SCRIPTS = ("build", "run")
COPY_IS_A_TEST = "is named like a copy, but has an answer, so is a test"
# Of every language of the Kattis format, so that one which we lack is reported as such.
_SOURCE = re.compile(
    r"(?i).*\.(c|cc|cpp|cxx|c\+\+|py[23]?|java|kt|rs|go|js|pas|pp|dpr|sh|bash|ctd|viva|adb|a68|apl"
    r"|cob|cr|cs|d|dart|ex|erl|fth|4th|forth|frt|f90|fs|ss|hs|jl|lisp|cl|lua|mod|nim|m|ml|odin|pm"
    r"|pl|php|rkt|rb|scala|sim|st|sno|swift|ts|vb|zig|r|awk|f95|plg|p|mjs)"
)
_BACKUP = re.compile(
    r"(?i).*(~|\.(bak|orig|rej|old|disabled|template|tmp|swp))|old|backups?"
    r"|.*[._](backup|base|local|remote)_[0-9]+\.\w+"  # What `git mergetool` leaves.
)
_OF_A_BUILD = re.compile(
    r"(?i).*\.(exe|class|o|pyc|gch|dsym)|cmakefiles|cmake-build-.*|(build|compile|make|clean)\.sh"
)
_COPY_MARK = re.compile(
    r"(?i)( - copy| copy| ?\(copy\)|[._-](bak|backup|orig|old|template)| \([0-9]+\))"
    r"( ?\(?[0-9]+\)?)?(?=(\.\w+)?$)"
)


def is_source(path: str) -> bool:
    return bool(_SOURCE.fullmatch(path))


def is_leftover(tree: Tree, path: str) -> bool:
    """A note, a backup, a template or what a compiler made."""
    name = posixpath.basename(path)
    is_of_a_build = bool(_OF_A_BUILD.fullmatch(name))
    return is_note(name) or is_backup(name) or is_of_a_build or is_copy(tree, path)


def is_backup(path: str) -> bool:
    """A backup or a template, or anything in a folder of those."""
    return any(map(_BACKUP.fullmatch, path.split("/")))


def is_copy(tree: Tree, path: str) -> bool:
    """Such as `check - Copy.cpp` or `check.old.cpp`, beside `check.cpp`."""
    original = without_copy_mark(path)
    return original != path and original in tree


def without_copy_mark(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.join(folder, _COPY_MARK.sub("", name) or name)


def program_files(tree: Tree, folder: str) -> list[str]:
    """By path from the folder. A program with its own scripts may need anything in it."""
    if any(f"{folder}/{script}" in tree.files for script in SCRIPTS):
        return list(tree.walk(folder))
    names = []
    for name in tree.names(folder):
        path = f"{folder}/{name}"
        if not is_leftover(tree, path):
            inside = [f"{name}/{each}" for each in program_files(tree, path)]
            names += inside if tree.is_folder(path) else [name]
    return names


def list_programs(tree: Tree, folder: str) -> list[str]:
    """The source files directly inside, and the folders that hold source or scripts."""

    def is_program(path: str) -> bool:
        if not tree.is_folder(path):
            return is_source(path)
        return any(
            is_source(name) or posixpath.basename(name) in SCRIPTS
            for name in program_files(tree, path)
        )

    return [p for p in tree.children(folder) if not is_leftover(tree, p) and is_program(p)]
