"""Copies Adjudge's own pytest to the cache, where a box can read it and any Python can run it."""

import hashlib
import importlib.metadata
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from judge.compiling.builder import CompileError
from judge.languages.definition import LanguageError, fill
from judge.languages.toolchain import Toolchain
from judge.machine import Machine
from problems.model import Libraries
from problems.store import FileStore

BUILD_TIME_S = 120
OLDEST_PYTHON = (3, 10)
# All are pure Python. The last three are what pytest needs under Python 3.10.
_LIBRARIES = (
    *("pytest", "pluggy", "iniconfig", "packaging", "pygments"),
    *("exceptiongroup", "tomli", "typing_extensions"),
)
_UNUSED_LEXERS = r"pygments/lexers/(?!(__init__|_mapping|python|diff)\.py)"
# Its libraries come after the assignment's and Python's own, and before the machine's.
_START = """\
import gc, importlib, site, sys
gc.disable()
own = sys.path.pop(0) + "/lib"
machines = [sys.path.index(path) for path in site.getsitepackages() if path in sys.path]
sys.path.insert(min(machines, default=len(sys.path)), own)
importlib.import_module("_adjudge." + sys.argv.pop(1)).main()
"""


@dataclass(frozen=True)
class Runtime:
    """Python, with pytest and an assignment's libraries."""

    python: Toolchain
    folder: Path  # Its `lib` holds pytest.
    readable: tuple[Path, ...]
    env: dict[str, str]
    site_packages: Path | None  # The assignment's.

    def argv(self, module: str) -> list[str]:
        """Calls `main` in that module of `boxed`."""
        return [str(self.python.tool), "-u", str(self.folder / "start.py"), module]


def python_runtime(
    machine: Machine, libraries: Libraries | None, store: FileStore | None
) -> Runtime:
    python = machine.toolchain("python3")
    folder = _runtime_folder(machine, python)
    own = machine.environment(libraries, store) if libraries and store else None
    values = {**python.values, "program": str(folder)}
    bins = [folder / "bin", *([own.bin] if own else []), "/usr/bin", "/bin"]
    env = {
        **{name: fill([text], values)[0] for name, text in python.language.env.items()},
        "PATH": ":".join(map(str, bins)),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        **(own.env if own else {"PYTHONNOUSERSITE": "1"}),
    }
    readable = (*python.readable, folder, *(own.readable if own else ()))
    return Runtime(python, folder, readable, env, own.site_packages if own else None)


def _runtime_folder(machine: Machine, python: Toolchain) -> Path:
    key = f"pytest-{python.fingerprint}-{_own_digest()}"
    version = python.version(machine.cache_dir)
    if tuple(map(int, version.split(".")[:2])) < OLDEST_PYTHON:
        raise LanguageError(
            f"pytest needs Python 3.10 or later, and python3 is {version}. "
            "Put a newer python3 first on PATH."
        )
    # Copying a file to the cache changes its time, so its bytecode must not depend on that.
    argv = [str(python.tool), "-I", "-S", "-m", "compileall", "-q", "-x", _UNUSED_LEXERS]
    argv += ["--invalidation-mode", "unchecked-hash", "."]
    try:
        return machine.builder.build_once(
            key, argv, {}, lambda: _files(python), python.readable, BUILD_TIME_S
        )
    except CompileError as error:
        raise LanguageError(f"pytest does not compile with Python {version}:\n{error}") from None


def _files(python: Toolchain) -> dict[str, bytes]:
    launcher = f'#!/bin/sh\nexec {shlex.quote(str(python.tool))} "$@"\n'.encode()
    return {
        **{
            f"lib/{path}": path.read_binary()
            for name in _LIBRARIES
            for path in importlib.metadata.files(name) or ()
            if (path.suffix == ".py" or path.name == "METADATA") and ".." not in path.parts
        },
        **{name: text.encode() for name, text in python.language.files.items()},
        **_own_files(),
        "bin/python": launcher,
        "bin/python3": launcher,
    }


def _own_files() -> dict[str, bytes]:
    sources = sorted(Path(__file__).with_name("boxed").glob("*.py"))
    return {"start.py": _START.encode()} | {
        f"lib/_adjudge/{p.name}": p.read_bytes() for p in sources
    }


@cache
def _own_digest() -> str:
    versions = [importlib.metadata.version(name) for name in _LIBRARIES]
    return hashlib.sha256(repr((versions, _own_files())).encode()).hexdigest()[:24]
