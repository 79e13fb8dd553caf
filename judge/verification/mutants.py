"""Changes a right output in the ways that contestants' programs really go wrong."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

_NUMBER = re.compile(rb"(?<!\S)[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?!\S)")
_WORD = b"@junk?!"
_BINARY = bytes((index * 151 + 255) % 256 for index in range(512))
_HUGE = b"9" * 400
_STRANGE_NUMBERS = {
    "a 400-digit number": _HUGE,
    "the largest 32-bit number": b"2147483647",
    "the largest 64-bit number": b"9223372036854775807",
    "-1": b"-1",
    "0": b"0",
    "inf": b"inf",
}


class Kind(Enum):
    JUNK = auto()  # Must be rejected.
    PADDED = auto()  # Should be rejected.
    NEAR = auto()  # May be right.
    CUT = auto()  # Between words. May be right too.
    LINE_END = auto()  # Must be accepted.
    SPACING = auto()  # Must be accepted, unless the checker compares whole lines.
    LAYOUT = auto()  # Should be accepted, unless the checker reads by lines.


WHITESPACE = (Kind.LINE_END, Kind.SPACING, Kind.LAYOUT)


class Mutant(NamedTuple):
    kind: Kind
    change: str
    output: bytes
    offset: int = 0  # Where it differs.
    # The same change made with a word. Where that is rejected, the checker reads this place.
    control: bytes | None = None


def junk() -> Iterator[Mutant]:
    yield Mutant(Kind.JUNK, "an empty output", b"")
    yield Mutant(Kind.JUNK, "an output of blank lines", b" \n\n")
    yield Mutant(Kind.JUNK, "an output of junk words", b"%s %s\n" % (_WORD, _WORD) * 3)
    yield Mutant(Kind.JUNK, "a binary output", _BINARY)
    yield Mutant(Kind.JUNK, "an output of NUL bytes", bytes(64))
    yield Mutant(Kind.JUNK, "one word of 100 000 letters", b"z" * 100_000 + b"\n")
    yield Mutant(Kind.NEAR, "an output of only nan", b"nan\n", control=_WORD + b"\n")
    for name, number in _STRANGE_NUMBERS.items():
        yield Mutant(Kind.NEAR, f"an output of only {name}", number + b"\n")


def mutate(good: bytes) -> Iterator[Mutant]:
    """Each differs from `good` and from the others."""
    seen = {good}
    # Where the right output is blank, so is a right one.
    unrelated = (mutant for mutant in junk() if good.strip() or mutant.output.strip())
    for mutant in (*unrelated, *_cut_and_padded(good), *_renumbered(good), *_respaced(good)):
        if mutant.output not in seen:
            seen.add(mutant.output)
            yield mutant


def _cut_and_padded(good: bytes) -> Iterator[Mutant]:
    body = good.rstrip()
    ends = {
        "the last line cut off": body.rfind(b"\n") + 1,
        "the last word cut off": len(body) - len(b"".join(body.rsplit(maxsplit=1)[-1:])),
    }
    for change, end in ends.items():
        if body[:end].strip():
            yield Mutant(Kind.CUT, change, body[:end], end)
    if (half := body[: len(body) // 2]).strip():
        yield Mutant(Kind.NEAR, "the second half cut off", half, len(half))
    yield Mutant(Kind.PADDED, "junk added at the end", body + b"\n" + _WORD + b"\n", len(body))
    yield Mutant(Kind.PADDED, "binary data added at the end", body + b"\n" + _BINARY, len(body))
    yield Mutant(Kind.NEAR, "a number added at the end", body + b"\n1\n", len(body))
    if body:
        yield Mutant(Kind.NEAR, "the output printed twice", (body + b"\n") * 2, len(body))


def _renumbered(good: bytes) -> Iterator[Mutant]:
    numbers = [number for number in _NUMBER.finditer(good) if len(number[0]) < len(_HUGE)]
    if not numbers:
        return
    places = {len(numbers) // 2: "the middle", len(numbers) - 1: "the last", 0: "the first"}
    for index, place in sorted(places.items()):
        start, end = numbers[index].span()
        before, after = good[:start], good[end:]
        changes = {**_STRANGE_NUMBERS, "a word": _WORD}
        if numbers[index][0].isdigit():
            changes["the next one up"] = b"%d" % (int(numbers[index][0]) + 1)
        for name, text in changes.items():
            change = f"{place} number replaced by {name}"
            yield Mutant(Kind.NEAR, change, before + text + after, start)
        change = f"{place} number replaced by nan"
        yield Mutant(Kind.NEAR, change, before + b"nan" + after, start, before + _WORD + after)
    everywhere = (_NUMBER.sub(b"nan", good), 0, _NUMBER.sub(_WORD, good))
    yield Mutant(Kind.NEAR, "every number replaced by nan", *everywhere)


def _respaced(good: bytes) -> Iterator[Mutant]:
    body = good.replace(b"\r\n", b"\n").rstrip(b"\n")
    text = body + b"\n"
    yield Mutant(Kind.LINE_END, "no line break at the end", body)
    yield Mutant(Kind.LINE_END, "a line break at the end", text)
    yield Mutant(Kind.LINE_END, "a blank line at the end", text + b"\n")
    yield Mutant(Kind.LINE_END, "Windows line ends", text.replace(b"\n", b"\r\n"))
    yield Mutant(Kind.SPACING, "a space at the end of each line", text.replace(b"\n", b" \n"))
    yield Mutant(Kind.SPACING, "each space doubled", text.replace(b" ", b"  "))
    yield Mutant(Kind.LAYOUT, "a blank line and a space at the start", b"\n " + text)
    yield Mutant(Kind.LAYOUT, "everything on one line", b" ".join(text.split()) + b"\n")
    yield Mutant(Kind.LAYOUT, "each word on its own line", b"\n".join(text.split()) + b"\n")
