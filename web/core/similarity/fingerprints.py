"""A fingerprint for each run of KGRAM_LENGTH tokens, and the passages that two programs share."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from web.core.similarity.tokens import tokenise

KGRAM_LENGTH = 12
MAX_TOKENS = 20_000
_MAX_TRIED = 8  # Of a k-gram that repeats, as in a table of zeros.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Fingerprinted:
    hashes: NDArray[np.uint64]  # Of the k-gram that starts at each token.
    lines: NDArray[np.int32]  # Of each token.


class Passage(NamedTuple):
    left_start: int
    right_start: int
    length: int


def fingerprint(text: str, dialect: str) -> Fingerprinted:
    """A name counts only as how far back in the k-gram it was last used.

    So `a = a + b` equals `x = x + y`, but not `x = y + z`.
    """
    codes, gaps, lines = [], [], []
    last_used: dict[str, int] = {}
    for position, token in enumerate(islice(tokenise(text, dialect), MAX_TOKENS)):
        lines.append(token.line)
        codes.append(0 if token.is_name else crc32(token.text.encode(errors="replace")))
        gaps.append(position - last_used.get(token.text, position))
        if token.is_name:
            last_used[token.text] = position
    code_array, gap_array = np.array(codes, np.uint64), np.array(gaps, np.uint64)
    count = max(0, len(codes) - KGRAM_LENGTH + 1)
    hashes = np.zeros(count, np.uint64)
    for offset in range(KGRAM_LENGTH):
        gap = gap_array[offset : offset + count]
        hashes = (hashes + code_array[offset : offset + count] + gap * (gap <= offset)) * _MIXER
        hashes ^= hashes >> np.uint64(29)
    return Fingerprinted(hashes, np.array(lines, np.int32))


def covered(program: Fingerprinted, other: Fingerprinted) -> NDArray[np.bool_]:
    """For each token, whether it is in a k-gram that the other has too."""
    theirs = np.sort(other.hashes)
    is_shared = theirs.take(np.searchsorted(theirs, program.hashes), mode="clip") == program.hashes
    return np.convolve(is_shared, np.ones(KGRAM_LENGTH)) > 0


def shared_passages(left: Fingerprinted, right: Fingerprinted) -> Iterator[Passage]:
    """In the left one's order. No token is in two passages."""
    ours, theirs = left.hashes.tolist(), right.hashes.tolist()
    positions: dict[int, deque[int]] = defaultdict(deque)
    wanted = set(ours)
    for position, kgram in enumerate(theirs):
        if kgram in wanted:
            positions[kgram].append(position)
    is_taken = bytearray(len(right.lines))

    def length_from(start: int, position: int) -> int:
        count, most = 0, min(len(ours) - start, len(theirs) - position)
        while (
            count < most
            and ours[start + count] == theirs[position + count]
            and not is_taken[position + count]
            and not is_taken[position + count + KGRAM_LENGTH - 1]
        ):
            count += 1
        return count and count + KGRAM_LENGTH - 1

    start = 0
    while start < len(ours):
        free = positions.get(ours[start])
        while free and (is_taken[free[0]] or is_taken[free[0] + KGRAM_LENGTH - 1]):
            free.popleft()
        if not free:
            start += 1
            continue
        tried = (Passage(start, at, length_from(start, at)) for at in islice(free, _MAX_TRIED))
        passage = max(tried, key=lambda passage: passage.length)
        yield passage
        end = passage.right_start + passage.length
        is_taken[passage.right_start : end] = b"\1" * passage.length
        start += passage.length
