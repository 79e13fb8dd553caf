"""Reads arguments straight from LaTeX source, for the passes that come before parsing."""

import re

_BRACE = re.compile(r"\\.|%[^\n]*|[{}\]]", re.DOTALL)
_BLANKS = re.compile(r"[ \t]*(?:%[^\n]*)?(?:\n[ \t]*)?")
_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|.|$", re.DOTALL)


def argument(text: str, start: int) -> tuple[str, int]:
    """A braced group's content or else one token, and where it ends."""
    start = _skip_blanks(text, start)
    if text.startswith("{", start):
        return _until(text, start + 1, "}")
    token = _TOKEN.match(text, start)
    assert token is not None
    return token[0], token.end()


def optional_argument(text: str, start: int) -> tuple[str | None, int]:
    bracket = _skip_blanks(text, start)
    return _until(text, bracket + 1, "]") if text.startswith("[", bracket) else (None, start)


def _skip_blanks(text: str, start: int) -> int:
    blanks = _BLANKS.match(text, start)
    return blanks.end() if blanks else start


def _until(text: str, start: int, closer: str) -> tuple[str, int]:
    depth = 0
    for match in _BRACE.finditer(text, start):
        if match[0] == closer and depth <= 0:
            return text[start : match.start()], match.end()
        depth += {"{": 1, "}": -1}.get(match[0], 0)
    return text[start:], len(text)
