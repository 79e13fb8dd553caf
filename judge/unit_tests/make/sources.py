"""What can be told from C and C++ sources without compiling them."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from judge.compiling.builder import CompileError
from problems.decoding import decode
from problems.languages import defines_main

SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C")
CODE_ENDINGS = (
    *SOURCE_ENDINGS,
    ".h",
    ".hh",
    ".hpp",
    ".hxx",
    ".inc",
    ".inl",
    ".ipp",
    ".tpp",
    ".def",
)
MAKEFILES = ("GNUmakefile", "makefile", "Makefile")

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"""({_STRING}|'\\?"')|//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_DECLARATION = re.compile(
    r"^(?![ \t]*#).*?\b(?:(?:RUN_TEST|START_TEST|cmocka_unit_test\w*)\s*\(\s*(?P<function>\w+)"
    r"|TEST(?:_F)?\s*\(\s*(?P<group>\w+)\s*,\s*(?P<name>\w+)"
    rf"|TEST_CASE(?:_METHOD|_FIXTURE)?\s*\((?:\s*\w+\s*,)?\s*(?P<title>{_STRING}))",
    re.MULTILINE,
)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)', re.MULTILINE)
_FRAMEWORK_FILE = re.compile(
    r"(?:.*/)?(?:unity(?:_\w+)?|g(?:test|mock)(?:[_-]\w+)?|catch(?:_\w+)?|doctest|cmocka)\.\w+"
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
    code = {}
    for path, content in hand_in.items():
        name = PurePosixPath(path).name
        if not path.endswith(CODE_ENDINGS) or not _PLAIN_PATH.fullmatch(path):
            continue
        text = without_comments(content)
        uses_framework = includes_framework(content)
        if stem(path) not in asked_for and (
            name in given_names
            or _is_library_header(path, tests)
            or (name not in included and (uses_framework or has_main(content)))
        ):
            continue
        if uses_framework:
            raise CompileError(f"{path} includes the tests' framework, which only tests may do.")
        if name in included or not path.endswith(SOURCE_ENDINGS):
            _refuse_redefinitions(path, text, tests)
        code[path] = content
    return code


def _is_library_header(path: str, tests: list[str]) -> bool:
    """Such as assert.h. One that the tests include in quotes, as "search.h", is the student's."""
    name = PurePosixPath(path).name
    is_system = any((_SYSTEM_HEADERS / each).is_file() for each in (path, name))
    is_own = name != "assert.h" and any(f'{name}"' in text for text in tests)
    return is_framework(path) or (is_system and not is_own)


def _refuse_redefinitions(path: str, text: str, tests: list[str]) -> None:
    for macro in dict.fromkeys(_TEST_MACRO.findall(text)):
        call = re.compile(rf"\b{'assert' if macro == 'NDEBUG' else macro}\s*\(")
        if any(map(call.search, tests)):
            raise CompileError(f"{path} defines or undefines {macro}, which the tests rely on.")
