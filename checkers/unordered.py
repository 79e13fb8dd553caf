"""Compares an output with the answer where its lines, or its tokens, may come in any order."""

import re
from collections import Counter
from collections.abc import Iterator

from checkers.outcome import Outcome, Verdict
from checkers.tokens import block_spans, quote

FILLED_LINE = re.compile(rb"\S[^\r\n]*")


def check_unordered(output: bytes, answer: bytes, *, by_lines: bool) -> Outcome:
    split, item = (_lines, "line") if by_lines else (_tokens, "token")
    wanted = Counter(split(answer))
    for found in split(output):
        if not wanted[found]:
            message = f"the {item} {quote(found)} is not in the answer, or not as often"
            return Outcome(Verdict.WA, message, f"a {item} is wrong or repeated")
        wanted[found] -= 1
    if (missing := next(wanted.elements(), None)) is not None:
        return Outcome(
            Verdict.WA, f"the {item} {quote(missing)} is missing", f"a {item} is missing"
        )
    return Outcome(Verdict.AC)


def _tokens(text: bytes) -> Iterator[bytes]:
    for start, end in block_spans(text):
        yield from text[start:end].split()


def _lines(text: bytes) -> Iterator[bytes]:
    """Each with one space between its tokens."""
    for match in FILLED_LINE.finditer(text):
        line = match[0]
        blocks = (b" ".join(line[start:end].split()) for start, end in block_spans(line))
        yield b" ".join(filter(None, blocks))
