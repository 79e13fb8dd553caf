"""What can be told from C and C++ sources without compiling them."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from judge.compiling.builder import CompileError
from judge.hand_ins.names import HEADER_ENDINGS
from problems.decoding import decode
from problems.languages import defines_main

SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C")
CODE_ENDINGS = (*SOURCE_ENDINGS, *HEADER_ENDINGS, ".def")
MAKEFILES = ("GNUmakefile", "makefile", "Makefile")

_STRING = r'"(?>[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"""({_STRING}|'\\?"')|//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_DECLARATION = re.compile(
    r"^(?![ \t]*#).*?\b(?:(?:RUN_TEST|START_TEST|cmocka_unit_test\w*)\s*\(\s*(?P<function>\w+)"
    r"|TEST(?:_F)?\s*\(\s*(?P<group>\w+)\s*,\s*(?P<name>\w+)"
    rf"|TEST_CASE(?:_METHOD|_FIXTURE)?\s*\((?:\s*\w+\s*,)?\s*(?P<title>{_STRING}))",
    re.MULTILINE,
)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)', re.MULTILINE)
_FRAMEWORK_FILE = re.compile(
    r"(?:.*/)?(?:unity(?:_\w+)?|g(?:test|mock)(?:[_-]\w+)?|catch|catch2/.*|catch_amalgamated|doctest|cmocka)\.\w+"
)
_TEST_MACRO = re.compile(
    r"^[ \t]*#[ \t]*(?:define|undef)[ \t]+(assert|NDEBUG|main|RUN_TEST|TEST|TEST_F|CHECK|REQUIRE"
    r"|(?:TEST|UNITY|GTEST|EXPECT|ASSERT|CHECK|REQUIRE|assert|ck_assert)_\w+)\b",
    re.MULTILINE,
)
_SYSTEM_HEADERS = Path("/usr/include")
# A makefile may pass any name to the shell.
_PLAIN_PATH = re.compile(r"\w[\w.+-]*(?:/\w[\w.+-]*)*")


def stem(path: str) -> str:
    return PurePosixPath(path).name.partition(".")[0]


def has_main(source: bytes) -> bool:
    return defines_main(source, "cpp") or defines_main(source, "c")


def makefile_of(files: Mapping[str, bytes]) -> str:
    return next((decode(files[name]) for name in MAKEFILES if name in files), "")


def is_framework(path: str) -> bool:
    return bool(_FRAMEWORK_FILE.fullmatch(path))


def includes_framework(source: bytes) -> bool:
    return any(map(is_framework, _INCLUDE.findall(without_comments(source))))


def without_comments(source: bytes) -> str:
    text = re.sub(r"\\\r?\n", "", decode(source))
    return _COMMENT.sub(lambda found: found[1] or " ", text)


def declared_tests(source: bytes) -> list[str]:
    """Those that the known frameworks' macros name."""
    names = []
    for found in _DECLARATION.finditer(without_comments(source).replace(";", ";\n")):
        title = re.sub(r"\\(.)", r"\1", (found["title"] or "")[1:-1])
        names.append(found["function"] or title or f"{found['group']}.{found['name']}")
    return [*dict.fromkeys(names)]


def students_code(
    hand_in: Mapping[str, bytes], given: Mapping[str, bytes], expected: Collection[str]
) -> dict[str, bytes]:
    """The files to build with the tests. `expected` are the names that the assignment asks for.

    Raises `CompileError` if one of them would change what the tests mean.
    """
    tests = [without_comments(text) for path, text in given.items() if path.endswith(CODE_ENDINGS)]
    included = {PurePosixPath(path).name for text in tests for path in _INCLUDE.findall(text)}
    asked_for = {*map(stem, expected), *re.findall(r"[\w+-]+", makefile_of(given))}
    given_names = {PurePosixPath(path).name for path in given}
    texts = {
        path: without_comments(content)
        for path, content in hand_in.items()
        if path.endswith(CODE_ENDINGS) and _PLAIN_PATH.fullmatch(path)
    }
    for path in [*texts]:
        name, uses_framework = PurePosixPath(path).name, includes_framework(hand_in[path])
        if stem(path) not in asked_for and (
            name in given_names
            or _replaces_library(path, tests)
            or (name not in included and (uses_framework or has_main(hand_in[path])))
        ):
            del texts[path]
        elif uses_framework:
            raise CompileError(f"{path} includes the tests' framework, which only tests may do.")
    unseen = dict(texts)
    while reached := [path for path in unseen if PurePosixPath(path).name in included]:
        for path in reached:
            _refuse_redefinitions(path, unseen.pop(path), tests)
            included |= {PurePosixPath(each).name for each in _INCLUDE.findall(texts[path])}
    return {path: hand_in[path] for path in texts}


def _replaces_library(path: str, tests: list[str]) -> bool:
    """A student's own "search.h" replaces nothing, unless the tests include the system's."""
    name = PurePosixPath(path).name
    is_used = name == "assert.h" or any(f"<{name}>" in text for text in tests)
    return is_framework(path) or (is_used and (_SYSTEM_HEADERS / name).is_file())


def _refuse_redefinitions(path: str, text: str, tests: list[str]) -> None:
    for macro in dict.fromkeys(_TEST_MACRO.findall(text)):
        call = re.compile(rf"\b{'assert' if macro == 'NDEBUG' else macro}\s*\(")
        if any(map(call.search, tests)):
            raise CompileError(f"{path} defines or undefines {macro}, which the tests rely on.")
