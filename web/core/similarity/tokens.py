"""Source text as tokens that renaming, layout and comments leave alone.

Pygments says what a language's keywords and comments are, but does not read the source: its C and
Java lexers take quadratic time on some texts, and what they make of a word depends on the layout.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Operator, _TokenType, is_token_subtype
from pygments.util import ClassNotFound

_DIALECT_OF = {"c": "cpp", "pypy3": "python3", "pascal": "delphi"}
_COMMENT_MARKS = (("/*", "*/"), ("(*", "*)"), ("{-", "-}"), ("{", "}"))
_LINE_COMMENT_MARKS = ("//", "#", "--", ";", "%")
# What is left open ends with its line or the text, which keeps one pass linear.
_DOCSTRING = r'''[rR]?"""(?:\\.|.)*?(?:"""|\Z)''' + r"""|[rR]?'''(?:\\.|.)*?(?:'''|\Z)"""
_QUOTED = r'"(?>\\.|[^"\n])*+"?'
_USUAL_STRING = _QUOTED + r"|'(?>\\.|[^'\n])*+'?|`(?>\\.|[^`])*+`?"
_STRINGS = {"delphi": r"'(?>''|[^'\n])*+'?", "rust": _QUOTED + r"|'(?:\\[^\n][^'\n]{0,8}|[^'\n])'"}
_IMPORT = (
    r"\#[ \t]*+(?:include|pragma)\b[^\n/]*+(?>/[\w+.]++[>\"]?)*+|using\s++namespace\s++\w++"
    r"|(?:from[ \t]++[\w.]{1,200}+[ \t]++)?(?:import|package)[ \t]++"
    r"(?:\([^()]*+\)|[\w.*, \t\"]*+)"
)
# These come and go with a style, and a program means the same without them.
_STYLE = {"{", "}", ";", "\\", "begin", "end", "public", "private", "static", "final", "const"}
_STYLE |= {"let", "var", "val", "inline"}
_MAX_KEYWORD_CHARACTERS = 16


class Token(NamedTuple):
    text: str
    is_name: bool
    line: int


def dialect_of(language: str) -> str:
    """Languages of one dialect are compared with one another."""
    return _DIALECT_OF.get(language, language)


def split_lines(text: str) -> list[str]:
    return re.split(r"\r{0,2}\n|\r", text.removeprefix("\ufeff").rstrip()) if text else []


def tokenise(text: str, dialect: str) -> Iterator[Token]:
    """Formatters add and remove last commas and the brackets that only group, so both go."""
    are_calls: list[bool] = []  # For each open bracket.
    may_call, comma = False, None
    for token in _scan(text, dialect):
        if comma and token.text not in (")", "]", "}"):
            yield comma
        comma = token if token.text == "," else None
        is_kept = not comma and (token.is_name or token.text not in _STYLE)
        if token.text == "(":
            are_calls.append(is_kept := may_call)
        elif token.text == ")" and are_calls:
            is_kept = are_calls.pop()
        may_call = token.is_name
        if is_kept:
            yield token


def _scan(text: str, dialect: str) -> Iterator[Token]:
    text = "\n".join(split_lines(text))
    line, position = 1, 0
    for found in _scanner(dialect).finditer(text.lower() if dialect == "delphi" else text):
        kind, word = found.lastgroup, found[0]
        if kind == "skipped":
            continue
        line += found.string.count("\n", position, found.start())
        position = found.start()
        is_name = kind == "word" and not _is_keyword(word, dialect)
        yield Token('"' if kind == "string" else word, is_name, line)


@cache
def _scanner(dialect: str) -> re.Pattern[str]:
    skipped = [_IMPORT] if dialect == "delphi" else [_IMPORT, _DOCSTRING]
    for start, end in _COMMENT_MARKS:
        if _is_comment(f"{start} a {end}", dialect):
            skipped.append(rf"{re.escape(start)}.*?(?:{re.escape(end)}|\Z)")
    for start in _LINE_COMMENT_MARKS:
        if _is_comment(f"{start} a", dialect):
            skipped.insert(0, rf"{re.escape(start)}[^\n]*")
    return re.compile(
        rf"(?P<skipped>{'|'.join(skipped)})|(?P<string>{_STRINGS.get(dialect, _USUAL_STRING)})"
        r"|\d(?:[\w.]|'(?=\d))*|(?P<word>[\w$]+)|\S",
        re.DOTALL,
    )


def _is_comment(sample: str, dialect: str) -> bool:
    return all(
        is_token_subtype(kind, Comment) and not is_token_subtype(kind, Comment.Preproc)
        for kind in _kinds(sample, dialect)
    )


@lru_cache(maxsize=1 << 16)
def _is_keyword(word: str, dialect: str) -> bool:
    if len(word) > _MAX_KEYWORD_CHARACTERS:
        return False
    kind = _kinds(f"{word} a", dialect)[0]
    return is_token_subtype(kind, Keyword) or is_token_subtype(kind, Operator.Word)


def _kinds(sample: str, dialect: str) -> list[_TokenType]:
    return [kind for kind, text in _lexer(dialect).get_tokens(sample) if text.strip()]


@cache
def _lexer(dialect: str) -> Lexer:
    with suppress(ClassNotFound):
        return get_lexer_by_name(dialect)
    return get_lexer_by_name("cpp")  # For a site's own language, under an id of its own.
