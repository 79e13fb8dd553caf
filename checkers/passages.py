"""Cuts the passage round a token out of a text, and makes all of it visible."""

import re

from checkers.explanation import Difference, Passage

CONTEXT_BYTES = 160
CONTEXT_LINES = 2
TOKEN_BYTES = 120

_TOKEN_OR_SPACE = re.compile(rb"\S+|\s|")
_SIGNS = {" ": "·", "\t": "⇥", "\n": "↵\n"}


def show_difference(output: bytes, output_at: int, answer: bytes, answer_at: int) -> Difference:
    found, expected = _token(output, output_at), _token(answer, answer_at)
    # Long tokens are shown from the piece in which they part.
    skipped, piece = 0, TOKEN_BYTES // 2
    while skipped + TOKEN_BYTES < max(len(found), len(expected)):
        if found[skipped : skipped + piece + 1] != expected[skipped : skipped + piece + 1]:
            break
        skipped += piece
    # A Cyrillic letter can look just like the Latin one that was wanted.
    is_ascii = found.isascii() or expected.isascii()
    return Difference(
        _passage(output, output_at + skipped, len(found) - skipped, is_ascii),
        _passage(answer, answer_at + skipped, len(expected) - skipped, is_ascii),
    )


def _token(text: bytes, offset: int) -> bytes:
    match = _TOKEN_OR_SPACE.match(text, offset)
    assert match
    return match[0]


def _passage(text: bytes, start: int, length: int, is_ascii: bool) -> Passage:
    end = start + min(length, TOKEN_BYTES)
    lines_before = text[max(0, start - CONTEXT_BYTES) : start].split(b"\n")[-CONTEXT_LINES - 1 :]
    lines_after = text[end : end + CONTEXT_BYTES].split(b"\n")[: CONTEXT_LINES + 1]
    before, after = b"\n".join(lines_before), b"\n".join(lines_after)
    first, last = start - len(before), end + len(after)
    return Passage(
        line=text.count(b"\n", 0, start) + 1,
        before=("" if text[first - 1 : first] in (b"", b"\n") else "…") + _visible(before),
        token=_visible(text[start:end], is_ascii),
        after=_visible(after) + ("…" if last < len(text) else ""),
    )


def _visible(piece: bytes, is_ascii: bool = False) -> str:
    def show(char: str) -> str:
        is_plain = char.isprintable() and char not in "·⇥↵" and (char.isascii() or not is_ascii)
        return _SIGNS.get(char) or (char if is_plain else ascii(char)[1:-1])

    return "".join(map(show, piece.decode(errors="backslashreplace")))
