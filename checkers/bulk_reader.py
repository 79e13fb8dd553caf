"""Reads millions of positive numbers with NumPy, a block at a time.

It takes exactly the numbers that `Reader.number` takes, and stops at the first token that is not
one. The reader is left there, so the slow path words every fault.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from checkers.reader import MAX_DIGITS, Reader
from checkers.tokens import BLOCK_BYTES, block_spans

Numbers = NDArray[np.int64]

_NOT_A_DIGIT = 10
_SPACE = 255
_BYTE_VALUES = bytes(
    _SPACE if char.isspace() else int(char) if char.isdigit() else _NOT_A_DIGIT
    for char in (bytes([code]) for code in range(256))
)


def read_numbers(reader: Reader, count: int, high: int) -> Iterator[Numbers]:
    """Yields up to `count` numbers from 1 to `high`, and moves the reader past them."""
    for start, end in block_spans(reader.data, reader.offset):
        if count == 0 or end - start > BLOCK_BYTES:
            return
        numbers, ends = _parse_block(reader.data[start:end])
        numbers = numbers[:count]
        faults = np.flatnonzero((numbers < 1) | (numbers > high))
        taken = int(faults[0]) if len(faults) else len(numbers)
        if taken:
            reader.offset = start + int(ends[taken - 1])
            count -= taken
            yield numbers[:taken]
        if len(faults):
            return


def _parse_block(block: bytes) -> tuple[Numbers, Numbers]:
    """Each token's value and end. The first token that is not a number gets 0."""
    translated = (b" " + block + b" ").translate(_BYTE_VALUES)
    digits = np.frombuffer(translated, np.uint8)
    is_space = digits == _SPACE
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    ends = edges[1::2].copy()  # In `block`; in `digits` that is the place of the last digit.
    lengths = ends - edges[::2]
    numbers = digits.take(ends).astype(np.int64)
    for place in range(1, min(int(lengths.max(initial=0)), MAX_DIGITS)):
        digit = digits.take(ends - place, mode="clip") * (lengths > place)
        numbers += digit * np.int64(10**place)
    numbers[lengths > MAX_DIGITS] = 0
    if (stray := translated.find(_NOT_A_DIGIT)) >= 0:
        numbers[np.searchsorted(ends, stray)] = 0
    return numbers, ends
