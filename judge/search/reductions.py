"""Guesses at simpler forms of an input, knowing nothing of its format. A validator sifts them."""

import re
from collections.abc import Iterator
from itertools import pairwise

Lines = list[list[bytes]]

_NUMBER = re.compile(rb"-?[0-9]{1,18}")
_COUNTS_PER_CUT = 2


def weight(given: bytes) -> tuple[int, bytes]:
    """The lighter of two inputs is the simpler."""
    return len(given), given


def simpler_inputs(given: bytes) -> Iterator[bytes]:
    """The boldest first. Each is lighter than `given`."""
    lines = [line.split() for line in given.splitlines()]
    for guess in (_smaller_grid, _fewer_lines, _fewer_words, _blanker_rows, _lower_numbers):
        for changed in guess(lines):
            text = b"".join(b" ".join(words) + b"\n" for words in changed)
            if weight(text) < weight(given):
                yield text


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    """Halves, then quarters, down to single items."""
    width = length
    while width > 1:
        width //= 2
        for start in range(0, length - width + 1, width):
            yield start, start + width


def _with_word(lines: Lines, row: int, column: int, word: bytes) -> Lines:
    line = lines[row]
    return [*lines[:row], [*line[:column], word, *line[column + 1 :]], *lines[row + 1 :]]


def _recounted(lines: Lines, before_row: int, old: int, new: int) -> Iterator[Lines]:
    """With one of the nearest earlier numbers that equal `old` made `new`."""
    places = [
        (row, column)
        for row in reversed(range(before_row))
        for column, word in enumerate(lines[row])
        if word == b"%d" % old
    ]
    for row, column in places[:_COUNTS_PER_CUT]:
        yield _with_word(lines, row, column, b"%d" % new)


def _smaller_grid(lines: Lines) -> Iterator[Lines]:
    """A square of characters under a heading loses a row and a column at its edges."""
    rows = [words[0] for words in lines[1:] if len(words) == 1]
    side = len(lines) - 1
    if side < 2 or [len(row) for row in rows] != [side] * side:
        return
    for kept_rows in (rows[:-1], rows[1:]):
        for kept in (slice(-1), slice(1, None)):
            smaller = [lines[0], *([row[kept]] for row in kept_rows)]
            yield from _recounted(smaller, 1, side, side - 1)


def _fewer_lines(lines: Lines) -> Iterator[Lines]:
    """Lines of one length that follow each other are taken for a list, perhaps with a count."""
    breaks = [row for row in range(1, len(lines)) if len(lines[row]) != len(lines[row - 1])]
    for first, last in pairwise(dict.fromkeys([1, *breaks, len(lines)])):
        for start, end in _cuts(last - first):
            fewer = lines[: first + start] + lines[first + end :]
            yield from _recounted(fewer, first, last - first, last - first - (end - start))
            yield fewer


def _fewer_words(lines: Lines) -> Iterator[Lines]:
    """Also fewer letters, where a line is one word."""
    for row, words in enumerate(lines):
        is_text = len(words) == 1 and not _NUMBER.fullmatch(words[0])
        length = len(words[0]) if is_text else len(words)
        for start, end in _cuts(length):
            rest = [words[0][:start] + words[0][end:]] if is_text else words[:start] + words[end:]
            fewer = [*lines[:row], rest, *lines[row + 1 :]]
            if row == len(lines) - 1 or len(words) != len(lines[row + 1]):
                yield from _recounted(fewer, row, length, length - (end - start))
            if len(lines) == 1 or (is_text and len(lines) == 2):
                yield fewer


def _blanker_rows(lines: Lines) -> Iterator[Lines]:
    """A character becomes a dot in a picture that may have them, or else the least letter."""
    texts = [
        (row, words[0])
        for row, words in enumerate(lines)
        if len(words) == 1 and not _NUMBER.fullmatch(words[0])
    ]
    letters = b"".join(text for _, text in texts)
    blank = b"a" if letters.islower() and letters.isalpha() else b"."
    for row, text in texts:
        for index in range(len(text)):
            yield _with_word(lines, row, 0, text[:index] + blank + text[index + 1 :])


def _lower_numbers(lines: Lines) -> Iterator[Lines]:
    for row, words in enumerate(lines):
        for column, word in enumerate(words):
            if _NUMBER.fullmatch(word):
                value = int(word)
                sign, gap = (-1 if value < 0 else 1), abs(value)
                steps = (gap >> shift for shift in (1, 2, 3, 5, 7))
                lower = (0, 1, *(value - sign * step for step in (*steps, 1)))
                for number in dict.fromkeys(lower):
                    yield _with_word(lines, row, column, b"%d" % number)
