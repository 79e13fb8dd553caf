"""A fingerprint for each stretch of STRETCH tokens, and the passages that two programs share."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from web.core.similarity.tokens import tokenise

STRETCH = 12
MAX_TOKENS = 20_000
_PLACES_TRIED = 8  # Of a stretch that repeats, as in a table of zeros.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Fingerprinted:
    prints: NDArray[np.uint64]  # Of the stretch that starts at each token.
    lines: NDArray[np.int32]  # Of each token.


class Passage(NamedTuple):
    left_start: int
    right_start: int
    length: int


def fingerprint(text: str, dialect: str) -> Fingerprinted:
    """A name counts only as how far back in the stretch it was last used.

    So `a = a + b` equals `x = x + y`, but not `x = y + z`.
    """
    codes, gaps, lines = [], [], []
    last_used: dict[str, int] = {}
    for place, token in enumerate(islice(tokenise(text, dialect), MAX_TOKENS)):
        lines.append(token.line)
        codes.append(0 if token.is_name else crc32(token.text.encode(errors="replace")))
        gaps.append(place - last_used.get(token.text, place))
        if token.is_name:
            last_used[token.text] = place
    code_array, gap_array = np.array(codes, np.uint64), np.array(gaps, np.uint64)
    count = max(0, len(codes) - STRETCH + 1)
    prints = np.zeros(count, np.uint64)
    for offset in range(STRETCH):
        gap = gap_array[offset : offset + count]
        prints = (prints + code_array[offset : offset + count] + gap * (gap <= offset)) * _MIXER
        prints ^= prints >> np.uint64(29)
    return Fingerprinted(prints, np.array(lines, np.int32))


def covered(program: Fingerprinted, other: Fingerprinted) -> NDArray[np.bool_]:
    """For each token, whether it is in a stretch that the other has too."""
    theirs = np.sort(other.prints)
    is_shared = theirs.take(np.searchsorted(theirs, program.prints), mode="clip") == program.prints
    return np.convolve(is_shared, np.ones(STRETCH)) > 0


def shared_passages(left: Fingerprinted, right: Fingerprinted) -> Iterator[Passage]:
    """In the left one's order. No token is in two passages."""
    ours, theirs = left.prints.tolist(), right.prints.tolist()
    places: dict[int, deque[int]] = defaultdict(deque)
    wanted = set(ours)
    for place, stretch in enumerate(theirs):
        if stretch in wanted:
            places[stretch].append(place)
    is_taken = bytearray(len(right.lines))

    def length_from(start: int, place: int) -> int:
        count, most = 0, min(len(ours) - start, len(theirs) - place)
        while (
            count < most
            and ours[start + count] == theirs[place + count]
            and not is_taken[place + count]
            and not is_taken[place + count + STRETCH - 1]
        ):
            count += 1
        return count and count + STRETCH - 1

    start = 0
    while start < len(ours):
        free = places.get(ours[start])
        while free and (is_taken[free[0]] or is_taken[free[0] + STRETCH - 1]):
            free.popleft()
        if not free:
            start += 1
            continue
        tried = (Passage(start, at, length_from(start, at)) for at in islice(free, _PLACES_TRIED))
        passage = max(tried, key=lambda passage: passage.length)
        yield passage
        end = passage.right_start + passage.length
        is_taken[passage.right_start : end] = b"\1" * passage.length
        start += passage.length
