"""Which files a run of pytest gets, and where."""

import posixpath
import re
import sys
from collections.abc import Collection, Iterable, Mapping

from judge.source import as_utf8
from problems.formats.assignment.python import PYTEST_SETTINGS, is_test_file

_IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_IMPORT_LINE = re.compile(rb"^[ \t]*(?:from|import)[ \t].*", re.MULTILINE)
_SCRIPT = re.compile(rb"""["'/](\w+)\.py["']|(?:import_module|run_module)\(["'](\w+)""")
_NOT_A_STUDENTS = {"pytest", "_pytest", "pluggy", "unittest", "tests", "hidden", "conftest"}
_CONFIGURATION = {"conftest.py", "sitecustomize.py", "usercustomize.py", *PYTEST_SETTINGS}


def module_of(path: str) -> str:
    """The top-level module or package."""
    return path.removeprefix("src/").split("/")[0].removesuffix(".py")


def sources_of(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """An assignment's Python files, apart from those that are only data."""
    return {p: text for p, text in files.items() if p.endswith(".py") and not p.startswith("data/")}


def named_modules(sources: Iterable[bytes]) -> set[str]:
    """The top-level modules that they import, and the scripts that they name."""
    text, names = b"\n".join(sources), set()
    for source, plain in _IMPORT.findall(text):
        names |= {source, *(re.split(rb"[\s.]", each.strip())[0] for each in plain.split(b","))}
    names |= {name for found in _SCRIPT.findall(text) for name in found}
    return {name.decode() for name in names if name}


def wanted_modules(sources: Mapping[str, bytes], expected: Collection[str]) -> set[str]:
    """Those that the assignment's files name, and that only a hand-in could bring."""
    named = named_modules(sources.values()) - _provided_modules(sources)
    return named.intersection(expected) if expected else named - sys.stdlib_module_names


def search_folders(sources: Iterable[str]) -> list[str]:
    """Where the assignment's modules are looked for: beside each test, and above it."""
    tests = (path for path in sources if is_test_file(path))
    return sorted({path[: slash.end()] for path in tests for slash in re.finditer("/", path)})


def _provided_modules(sources: Collection[str]) -> set[str]:
    inside = (
        path.removeprefix(folder)
        for folder in ("", *search_folders(sources))
        for path in sources
        if path.startswith(folder)
    )
    modules = {module_of(path) for path in inside if "/" not in path.removesuffix("/__init__.py")}
    return (modules | _NOT_A_STUDENTS) - {"__init__"}


def own_files(
    hand_in: Mapping[str, bytes], sources: Mapping[str, bytes], expected_paths: Collection[str]
) -> dict[str, bytes]:
    """The hand-in without what could change the tests. It may have lost its name on the way."""
    provided = _provided_modules(sources)
    files = {
        path: as_utf8(content) if path.endswith(".py") else content
        for path, content in hand_in.items()
        if not (
            posixpath.basename(path) in _CONFIGURATION
            or module_of(path) in provided
            or path.endswith((".pyc", ".pth", ".so"))
        )
    }
    wanted = wanted_modules(sources, {module_of(path) for path in expected_paths})
    code = [path for path in files if path.endswith(".py")]
    if len(wanted) != 1 or wanted.intersection(map(module_of, code)):
        return files
    [name] = wanted
    if "__init__.py" in files:  # A package's own folder looks like a wrapper.
        return {f"{name}/{path}": content for path, content in files.items()}
    if len(code) == 1:
        files[f"{name}.py"] = files.pop(code[0])
    return files


def reached_files(
    hand_in: Mapping[str, bytes], modules: set[str], required: Collection[str]
) -> list[str]:
    """The required Python files and the named modules, with all that these seem to import."""
    unreached = {path for path in hand_in if path.endswith(".py")}
    is_lone = len(unreached) == 1
    reached = sorted(p for p in unreached if is_lone or p in required or _stem(p) in modules)
    unreached.difference_update(reached)
    for path in reached:
        lines = b" ".join(_IMPORT_LINE.findall(hand_in[path])).decode(errors="replace")
        words = set(re.findall(r"\w+", lines))
        packages = {module_of(path), *words}
        found = sorted(p for p in unreached if _stem(p) in words and module_of(p) in packages)
        unreached.difference_update(found)
        reached += found
    return reached


def _stem(path: str) -> str:
    return posixpath.basename(path.removesuffix("/__init__.py")).removesuffix(".py")


def on_disk(
    hand_in: Mapping[str, bytes], files: Mapping[str, bytes], hidden: Collection[str]
) -> dict[str, bytes]:
    """Hidden tests are empty there. A test finds a file from any folder that it could mean."""
    laid = {path: b"" if is_secret(path, hidden) else text for path, text in files.items()}
    for path, content in sorted(files.items(), key=lambda file: file[0] not in hidden):
        if not path.endswith(".py"):
            _add(laid, path.removeprefix("tests/hidden/").removeprefix("tests/"), content)
    for path, content in hand_in.items():
        _add(laid, path, content)
    sources = sources_of(files)
    if any(b"__file__" in text for text in sources.values()):
        beside = {p: text for p, text in laid.items() if not p.startswith("tests/")}
        for folder in search_folders(sources):
            for path, content in beside.items():
                if path not in sources and path != "__init__.py":
                    _add(laid, folder + path, content)
    return laid


def is_secret(path: str, hidden: Collection[str]) -> bool:
    return path in hidden and (is_test_file(path) or path.endswith("/conftest.py"))


def _add(laid: dict[str, bytes], path: str, content: bytes) -> None:
    """Unless the name is taken, by a file or by a folder."""
    folders = {path[: slash.start()] for slash in re.finditer("/", path)}
    if not (folders & laid.keys() or any(each.startswith(f"{path}/") for each in laid)):
        laid.setdefault(path, content)
