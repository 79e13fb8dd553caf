"""An autograder's files. Its scripts may read any, so hidden ones and empty folders are kept."""

import posixpath
import re
from collections.abc import Callable

from problems.faults import Faults
from problems.reading.listing import Listing
from problems.reading.reader import MAX_SOURCE_BYTES, Reader
from problems.reading.text import normalise
from problems.reading.tree import Tree

RUN, SETUP = "run_autograder", "setup.sh"
_CLUTTER = re.compile(
    r"(?i)__macosx|__pycache__|\.?venv|thumbs\.db|desktop\.ini|\._.*"
    r"|\.(git|hg|svn|ds_store|idea|vs|vscode|\w+_cache)"
)
_SCRIPT_NAME = re.compile(rf"{RUN}|.*\.(sh|bash|mk)|(GNU)?[Mm]akefile(\..*)?")
# Only the machine's python3 has the autograder's libraries, and it may be anywhere.
_PYTHON_PATH = re.compile(rb"\A#! ?/\S*/python[0-9.]*(?=\s)")
_SHELL_START = re.compile(rb"#![^\n]*\b(ba|da|z)?sh\b")


class AutograderListing(Listing):
    def skips(self, path: str) -> bool:
        return any(map(_CLUTTER.fullmatch, path.split("/")))


def find_autograder(
    tree: Tree, name: str, faults: Faults, is_other_package: Callable[[str], bool]
) -> str | None:
    """The outermost folder that has a run_autograder."""
    level = [""]
    while level and not any(map(is_other_package, level)):
        found = [folder for folder in level if posixpath.join(folder, RUN) in tree.files]
        if len(found) > 1:
            which = ", ".join(found)
            faults.refuse(name, f"holds {len(found)} autograders ({which}); bring one at a time")
        if found:
            return found[0]
        for folder in (each for each in level if posixpath.join(each, SETUP) in tree.files):
            for path in tree.children(folder):
                if posixpath.basename(path).lower().partition(".")[0] == RUN and path in tree.files:
                    faults.refuse(path, f"must be named {RUN}, with no ending, as on Gradescope")
        level = [path for folder in level for path in tree.children(folder) if tree.is_folder(path)]
    return None


def script_of(reader: Reader, path: str) -> bytes | None:
    """As Linux needs it, however it was saved. None unless it is a script."""
    file = reader.tree.files.get(path)
    if file is None or file.size_bytes > MAX_SOURCE_BYTES:
        return None
    start = next(normalise([reader.read_start(path)[:256]], set()), b"")
    if not start.startswith(b"#!") and not _SCRIPT_NAME.fullmatch(posixpath.basename(path)):
        return None
    if b"\0" in (text := b"".join(normalise([content := reader.read(path)], set()))):
        return content  # An archive that unpacks itself, or a compiled program.
    return _PYTHON_PATH.sub(b"#!/usr/bin/env -S python3", text)


def shell_script_of(reader: Reader, path: str) -> str | None:
    script = script_of(reader, path)
    if script is None or (script.startswith(b"#!") and not _SHELL_START.match(script)):
        return None
    return script.decode(errors="replace")


def keep_file(reader: Reader, path: str) -> str:
    script = script_of(reader, path)
    return reader.keep(path) if script is None else reader.keep_bytes(script)
