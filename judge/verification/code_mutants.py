"""Mutants of a program: copies with one small change, of the kind that a student gets wrong."""

import random
import re
from collections.abc import Iterator, Mapping
from itertools import chain, groupby, zip_longest
from pathlib import PurePosixPath
from typing import NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String, is_token_subtype

from judge.source import MAX_SOURCE_BYTES

_LEXERS = {".py": "python", ".java": "java"} | dict.fromkeys(
    (".c", ".h", ".cc", ".cpp", ".cxx", ".hpp"), "cpp"
)
_OPPOSITES = (
    *(("<", "<="), (">", ">="), ("==", "!="), ("+", "-"), ("+=", "-="), ("++", "--")),
    *(("and", "or"), ("&&", "||"), ("True", "False"), ("true", "false"), ("min(", "max(")),
    *(("any(", "all("), ("break", "continue")),
)
_CHANGES = {
    **dict(_OPPOSITES),
    **{second: first for first, second in _OPPOSITES},
    **{"*": "+", "/": "*", "//": "*", "%": "*", "*=": "+=", "not ": "", "!": ""},
}
# The longest operator comes first, so that no part of `->` or `<<=` is taken for one.
_TOKEN = re.compile(
    r"->|<<=?|>>>?=?|\*\*=?|//=?|\+\+|--|&&|\|\||[-+*/%<>=!]=?|not |\w+(?:\.\d\w*)?\(?"
)
_TYPE_ARGUMENTS = re.compile(r"(?<=[\w.])<(?! )[\w ,?:.*\[\]<>]*>")
_NOT_FOR_TESTS = re.compile(
    r"^if __name__ *==.*(\n([ \t\r].*)?)*|^ *(import|from) .*", re.MULTILINE
)
_ENDS_OPERAND = re.compile(r"[\w)\]]\s*$")


class CodeMutant(NamedTuple):
    path: str
    line: int
    offset: int
    old: bytes
    new: bytes

    def applied_to(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        text, end = files[self.path], self.offset + len(self.old)
        return {**files, self.path: text[: self.offset] + self.new + text[end:]}


def code_mutants(files: Mapping[str, bytes], starter: Mapping[str, bytes]) -> list[CodeMutant]:
    """Always in the same order, in which each line has one before any has two.

    Lines that the starter has too are left alone, as no student writes them.
    """
    given = {path: set(map(bytes.strip, text.splitlines())) for path, text in starter.items()}
    found = chain.from_iterable(_in_file(p, files[p], given.get(p, set())) for p in sorted(files))
    lines = [list(same) for _, same in groupby(found, lambda mutant: (mutant.path, mutant.line))]
    shuffler = random.Random(0)
    shuffler.shuffle(lines)
    for mutants in lines:
        shuffler.shuffle(mutants)
    return [mutant for turn in zip_longest(*lines) for mutant in turn if mutant]


def _in_file(path: str, content: bytes, given: set[bytes]) -> Iterator[CodeMutant]:
    lexer = _LEXERS.get(PurePosixPath(path).suffix.lower())
    if not lexer or len(content) > MAX_SOURCE_BYTES:
        return
    # In Latin-1, each character is one byte, whatever the file's encoding.
    code, offset = _only_code(content.decode("latin-1"), lexer), 0
    for number, line in enumerate(content.split(b"\n"), 1):
        if line.strip() not in given:
            for start, old, new in _changes(code[offset : offset + len(line)], lexer):
                yield CodeMutant(path, number, offset + start, old.encode(), new.encode())
        offset += len(line) + 1


def _only_code(text: str, lexer: str) -> str:
    """Everything stays in its place. Comments and directives are blank, and strings are names."""
    parts = []
    for _, kind, part in get_lexer_by_name(lexer).get_tokens_unprocessed(text):
        filler = " " if is_token_subtype(kind, Comment) else "_" * is_token_subtype(kind, String)
        parts.append(re.sub(".", filler, part) if filler else part)
    unchanged = _NOT_FOR_TESTS if lexer == "python" else _TYPE_ARGUMENTS
    return unchanged.sub(lambda found: re.sub(".", " ", found[0]), "".join(parts))


def _changes(line: str, lexer: str) -> Iterator[tuple[int, str, str]]:
    for token in _TOKEN.finditer(line):
        old, start = token[0], token.start()
        before = line[max(0, start - 20) : start]
        is_pointer = lexer == "cpp" and before.endswith(" ") != line.startswith(" ", token.end())
        if old == "*" and (is_pointer or not _ENDS_OPERAND.search(before)):
            continue
        if re.fullmatch(r"0|[1-9][0-9]{0,8}", old):
            yield start, old, str(int(old) + 1)
        elif old in _CHANGES:
            yield start, old, _CHANGES[old]
