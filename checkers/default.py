"""Compares an output with the jury's answer token by token, as Kattis's default validator does."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from checkers.explanation import Explanation
from checkers.outcome import Outcome, Verdict
from checkers.passages import show_difference
from checkers.tokens import BLOCK_BYTES, QUOTED_BYTES, block_spans, quote, token_offset

_ACCEPTED = Outcome(Verdict.AC)
_NUMBER = re.compile(rb"[+-]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][+-]?+\d++)?+")
_TOKEN_OR_SPACE = re.compile(rb"\S+|\s")
_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance")


@dataclass(frozen=True, slots=True)
class Rules:
    case_sensitive: bool
    space_change_sensitive: bool
    absolute_tolerance: float | None
    relative_tolerance: float | None

    def split(self, block: bytes) -> list[bytes]:
        """Where whitespace matters, each byte of it is compared like a token."""
        return _TOKEN_OR_SPACE.findall(block) if self.space_change_sensitive else block.split()

    def accepts(self, found: bytes, expected: bytes) -> bool:
        absolute, relative = self.absolute_tolerance, self.relative_tolerance
        has_tolerance = absolute is not None or relative is not None
        if has_tolerance and (target := _as_number(expected)) is not None:
            value = _as_number(found)
            allowed = max(absolute or 0.0, (relative or 0.0) * abs(target))
            return value is not None and abs(value - target) <= allowed
        if self.case_sensitive or len(found) != len(expected):
            return found == expected
        return found.lower() == expected.lower()


@lru_cache(maxsize=256)
def parse_flags(args: tuple[str, ...]) -> Rules:
    """A later tolerance replaces an earlier one: legacy groups override their problem that way."""
    absolute = relative = None
    words = iter(args)
    for flag in words:
        if flag in _TOLERANCES:
            text = next(words, "")
            tolerance = _as_number(text.encode(errors="replace"))
            if tolerance is None or tolerance < 0:
                found = f", not {text!r}" if text else ""
                raise ValueError(f"{flag} must be followed by a number that is 0 or more{found}")
            if flag != "float_relative_tolerance":
                absolute = tolerance
            if flag != "float_absolute_tolerance":
                relative = tolerance
        elif flag not in _SWITCHES:
            known = ", ".join(_SWITCHES + _TOLERANCES)
            raise ValueError(f"the default checker has no flag {flag!r}; it takes {known}")
    return Rules("case_sensitive" in args, "space_change_sensitive" in args, absolute, relative)


def check(test_input: bytes, output: bytes, answer: bytes | None, args: Sequence[str]) -> Outcome:
    try:
        rules = parse_flags(tuple(args))
    except ValueError as error:
        return Outcome(Verdict.JE, str(error), str(error))
    if output == answer:
        return _ACCEPTED
    if answer is None:
        message = "the default checker needs the jury's answer"
        return Outcome(Verdict.JE, message, message)
    difference = _first_difference(output, answer, rules)
    if difference is None:
        return _ACCEPTED
    index, found, expected = difference
    position = _position(output, index, rules)
    message = f"{position}: {_describe(found, expected)}"
    return Outcome(Verdict.WA, message, f"the first difference is at {position}")


def explain(
    test_input: bytes, output: bytes, answer: bytes | None, args: Sequence[str]
) -> Explanation:
    rules = parse_flags(tuple(args))
    if answer is None or not (difference := _first_difference(output, answer, rules)):
        return Explanation()
    output_at, answer_at = (_offset(text, difference[0], rules) for text in (output, answer))
    return Explanation(difference=show_difference(output, output_at, answer, answer_at))


def _as_number(token: bytes) -> float | None:
    """None for text, which includes a number too large for a double."""
    if not _NUMBER.fullmatch(token):
        return None
    value = float(token)
    return value if math.isfinite(value) else None


def _batches(data: bytes, rules: Rules) -> Iterator[list[bytes]]:
    for start, end in block_spans(data):
        if end - start > BLOCK_BYTES:
            yield [data[start:end]]
        elif batch := rules.split(data[start:end]):
            yield batch


def _first_difference(
    output: bytes, answer: bytes, rules: Rules
) -> tuple[int, bytes, bytes] | None:
    """The index of the first tokens that disagree, and those tokens; b"" stands for the end."""
    output_batches, answer_batches = _batches(output, rules), _batches(answer, rules)
    found: list[bytes] = []
    expected: list[bytes] = []
    compared = 0
    while True:
        found = found or next(output_batches, [])
        expected = expected or next(answer_batches, [])
        count = min(len(found), len(expected))
        if count == 0:
            if found or expected:
                return compared, b"".join(found[:1]), b"".join(expected[:1])
            return None
        if found[:count] != expected[:count]:
            for index, (token, target) in enumerate(zip(found, expected, strict=False), compared):
                if token != target and not rules.accepts(token, target):
                    return index, token, target
        del found[:count], expected[:count]
        compared += count


def _position(output: bytes, index: int, rules: Rules) -> str:
    offset = _offset(output, index, rules)
    line = output.count(b"\n", 0, offset) + 1
    column = offset - output.rfind(b"\n", 0, offset)
    return f"line {line}, column {column}"


def _offset(text: bytes, index: int, rules: Rules) -> int:
    if not rules.space_change_sensitive:
        return token_offset(text, index)
    match = next(islice(_TOKEN_OR_SPACE.finditer(text), index, None), None)
    return match.start() if match else len(text)


def _describe(found: bytes, expected: bytes) -> str:
    if not found:
        return f"expected {quote(expected)}, but the output ends"
    if not expected:
        return f"expected the end of the output, found {quote(found)}"
    # Long tokens are quoted from the piece in which they part.
    start = 0
    while start + QUOTED_BYTES < min(len(found), len(expected)):
        piece = slice(start, start + QUOTED_BYTES)
        if found[piece] != expected[piece]:
            break
        start += QUOTED_BYTES
    return f"expected {quote(expected, start)}, found {quote(found, start)}"
