"""Runs the assignment's makefile, and says which of the programs that it links are tests."""

import re
import shutil
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from judge.compiling.builder import MESSAGE_CHARACTERS, SCRIPT_TIME_S, CompileError, build_key
from judge.languages.definition import LanguageError
from judge.languages.toolchain import Toolchain
from judge.machine import Machine
from judge.text import shorten
from judge.unit_tests.make.sources import (
    CODE_ENDINGS,
    MAKEFILES,
    SOURCE_ENDINGS,
    has_main,
    makefile_of,
    stem,
)
from problems.decoding import decode

WORK = re.compile(r"/work/(?:tests/)?(?:\./)?")  # What build.sh calls the sources' folder.
_HARNESS = Path(__file__).with_name("harness")
_WRAPPED = (
    *("main", "exit", "UnityDefaultTestRun", "UnityTestRunner", "_cmocka_run_group_tests"),
    "_tcase_add_test",
)
# So that every call is on the stack, and has its line.
_FLAGS = "-g1 -fno-optimize-sibling-calls -fno-lto -fdiagnostics-color=never -UNDEBUG"
_SANITIZERS = (
    "-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -w"
    " -fno-sanitize=nonnull-attribute"  # Copying no bytes from NULL is harmless, and common.
)
_COMPILERS = ("cc", "gcc", "clang", "c++", "g++", "clang++")
_VERSIONED_COMPILER = re.compile(r"\b(?:gcc|g\+\+|clang|clang\+\+)-\d+\b")
_GOALS = ("test", "tests", "check")
_EMPTY_MAKEFILE = b"all:\n%:\n\t@:\n"
_EMPTY_SOURCE = b"typedef int adjudge_empty;\n"
_EMPTY_PROGRAM = b"__attribute__((weak)) int main(void) { return 0; }\n"


@dataclass(frozen=True)
class Program:
    file: Path
    path: str  # As the makefile names it.
    sources: tuple[str, ...]  # The assignment's, that it was linked from. A test has some.
    name: str = ""
    own_main: str = ""  # A source of the hand-in's that was linked in, and has a main function.


@dataclass(frozen=True)
class Build:
    folder: Path
    programs: list[Program]
    sources: Mapping[str, bytes]  # The assignment's, with its headers.
    readable: tuple[Path, ...]
    errors: str


def build(
    machine: Machine,
    code: Mapping[str, bytes],
    given: Mapping[str, bytes],
    left_out: Mapping[str, bytes],
    *,
    is_sanitized: bool,
    is_lenient: bool = False,
) -> Build:
    """The makefile may name the files in `left_out`, so empty ones stand in for them.

    Raises `CompileError`, unless it `is_lenient`: then it goes on with the programs that it can.
    """
    if not shutil.which("make", path="/usr/bin:/bin"):
        raise LanguageError("make is not installed. To get it: sudo apt install make")
    c, cpp = machine.toolchain("c"), machine.toolchain("cpp")
    harness = _build_harness(machine, c)
    makefile = makefile_of(given)
    stand_ins = {path: _stand_in(path, text) for path, text in left_out.items()}
    files = {f".work/tests/{path}": text for path, text in {**code, **given, **stand_ins}.items()}
    if any(b"../" in text or b"-I.." in text for text in given.values()):
        # It was written for a folder of its own, with the other files above it.
        above = {**code, **{path: text for path, text in given.items() if path not in left_out}}
        files |= {f".work/{p}": text for p, text in above.items() if p.split("/")[0] != "tests"}
    compiler = (_HARNESS / "compiler.sh").read_bytes()
    files |= {f".bin/{n}": compiler for n in (*_COMPILERS, *_VERSIONED_COMPILER.findall(makefile))}
    files[".build"] = (_HARNESS / "build.sh").read_bytes()
    wraps = ",".join(f"--wrap={name}" for name in _WRAPPED)
    env = {
        "PATH": f"{c.home}/bin:/usr/bin:/bin",
        "ADJUDGE_LENIENT": "1" * is_lenient,
        "ADJUDGE_CC": str(c.tool),
        "ADJUDGE_CXX": str(cpp.tool),
        "ADJUDGE_HARNESS_FILE": str(harness),
        "ADJUDGE_FLAGS": _FLAGS + f" {_SANITIZERS}" * is_sanitized,
        "ADJUDGE_LINK_FLAGS": f"-no-pie -pthread -Wl,--no-as-needed,{wraps}",
    }
    goals = [goal for goal in _GOALS if re.search(rf"(?m)^{goal} *:(?!=)", makefile)][:1]
    argv = ["/bin/sh", ".build", *goals]
    key = build_key(repr((c.fingerprint, cpp.fingerprint, argv, env)), files)
    readable = (*c.readable, *cpp.readable)
    try:
        folder = machine.builder.build_files(
            key, argv, env, files, (*readable, harness), SCRIPT_TIME_S
        )
    except CompileError as error:
        raise CompileError(WORK.sub("", str(error)), error.was_stopped) from None
    real = {
        p: text for p, text in given.items() if p.endswith(SOURCE_ENDINGS) and p not in left_out
    }
    empty = {stem(path) for path, text in stand_ins.items() if text == _EMPTY_PROGRAM}
    errors = shorten((folder / "errors").read_bytes(), MESSAGE_CHARACTERS)
    folder /= "programs"
    sources = {path: text for path, text in given.items() if path.endswith(CODE_ENDINGS)}
    return Build(folder, _programs(folder, real, code, empty), sources, (*readable, folder), errors)


def _stand_in(path: str, content: bytes) -> bytes:
    if not path.endswith(SOURCE_ENDINGS):
        return _EMPTY_MAKEFILE * path.endswith(MAKEFILES)
    return _EMPTY_PROGRAM if has_main(content) else _EMPTY_SOURCE


def _programs(
    folder: Path, sources: Mapping[str, bytes], code: Mapping[str, bytes], empty: set[str]
) -> list[Program]:
    """A program is named after the source of its main function, unless others have that too."""
    found = {}
    for record in sorted(folder.glob("*.linked")):
        output, *words = decode(record.read_bytes()).splitlines()
        stems = {stem(word) for word in words if word.endswith((*SOURCE_ENDINGS, ".o"))}
        own = sorted(path for path in sources if stem(path) in stems)
        mains = [path for path in own if has_main(sources[path])]
        is_test = bool(mains) or not stems & empty
        ordered = tuple(dict.fromkeys([*mains, *own])) * is_test
        name = stem(mains[0] if mains else output)
        linked = (p for p in code if p.endswith(SOURCE_ENDINGS) and stem(p) in stems and not mains)
        own_main = next((path for path in linked if has_main(code[path])), "")
        found[output, ordered] = Program(record.with_suffix(""), output, ordered, name, own_main)
    counts = Counter(program.name for program in found.values())
    return [
        replace(p, name=PurePosixPath(p.path).name) if counts[p.name] > 1 else p
        for _, p in sorted(found.items())
    ]


def _build_harness(machine: Machine, c: Toolchain) -> Path:
    files = {f".c/{path.name}": path.read_bytes() for path in _HARNESS.glob("*.[ch]")}
    argv = [str(c.tool), "-O2", "-fPIC", "-fno-builtin", "-r", "-o", "harness.o"]
    argv += sorted(name for name in files if name.endswith(".c"))
    key, env = build_key(c.fingerprint + repr(argv), files), {"PATH": f"{c.home}/bin:/usr/bin"}
    try:
        folder = machine.builder.build_once(
            key, argv, env, lambda: files, c.readable, SCRIPT_TIME_S
        )
    except CompileError as error:
        raise LanguageError(f"The harness for C tests does not compile here:\n{error}") from error
    return folder / "harness.o"
