"""The include/ folder, and the languages that it and problem.yaml leave to solvers."""

import posixpath
import re

from problems.formats.kattis.metadata import Metadata, language_ids
from problems.languages import LANGUAGE_IDS
from problems.reading.programs import keep_source
from problems.reading.reader import Reader, is_note
from problems.reading.strays import is_backup, is_copy, is_leftover, is_source, program_files
from problems.reading.tree import Tree

_FORKS = re.compile(rb"^[^#/*\n]*\bv?fork\(\)", re.MULTILINE)
_DRIVES_SOLUTION = re.compile(rb"^[ \t]*(?:from|import) +solution\b", re.MULTILINE)


def read_languages(metadata: Metadata) -> tuple[str, ...]:
    codes = re.findall(r"[^,\s]+", " ".join(metadata.languages))
    languages = tuple(dict.fromkeys(ours for code in codes for ours in language_ids(code)))
    return () if "all" in languages else languages


def read_included_files(reader: Reader, metadata: Metadata) -> dict[str, dict[str, str]]:
    """A language's own folder takes the place of the default one, and of a variant's."""
    tree = reader.tree
    included: dict[str, dict[str, str]] = {}
    for code in sorted(tree.names("include"), key=lambda code: code not in LANGUAGE_IDS):
        folder = f"include/{code}"
        languages = [language for language in language_ids(code) if language not in included]
        # Any file here may be data that solutions open, but a copy of a grader would not compile.
        paths = {name: f"{folder}/{name}" for name in tree.walk(folder)}
        names = [name for name, path in paths.items() if not _is_spare_source(tree, path)]
        if all(map(is_note, names)) or not languages or is_leftover(tree, folder):
            continue
        files = {
            name: keep_source(reader, paths[name], metadata.fill_constants_in_source)
            for name in names
        }
        included |= dict.fromkeys(languages, files)
        _warn_of_unstarted_graders(reader, [paths[name] for name in names])
        if languages[0] not in (*LANGUAGE_IDS, "default"):
            reader.faults.warn(folder, "is for a language that Adjudge does not come with")
    return included


def _is_spare_source(tree: Tree, path: str) -> bool:
    """Such as `main - Copy.py`, `main.py~` or `main.py.template`."""
    name = posixpath.basename(path)
    if is_backup(name):
        return is_source(name.rstrip("~")) or is_source(posixpath.splitext(name)[0])
    return is_source(path) and is_copy(tree, path)


def _warn_of_unstarted_graders(reader: Reader, paths: list[str]) -> None:
    scripts = [path for path in paths if path.endswith(".py")]
    if not any(path.lower().endswith(("/main.py", "/__main__.py")) for path in scripts):
        graders = [path for path in scripts if _DRIVES_SOLUTION.search(reader.read_start(path))]
        cause = "imports the solution but is never started; to start it, name it main.py"
        reader.faults.warn_of_all(graders, cause)


def includes_a_runner_that_forks(reader: Reader) -> bool:
    """That is how a package runs a solution several times on one test, without multi-pass."""
    paths = [f"include/{name}" for name in program_files(reader.tree, "include")]
    forking = [path for path in paths if _FORKS.search(reader.read_start(path))]
    reader.faults.warn_of_all(forking, "calls fork(), so submissions may start processes")
    return bool(forking)
