"""Scores and ranks the pairs of one class."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from web.core.similarity.fingerprints import Fingerprinted, covered, fingerprint, shared_passages
from web.core.similarity.index import ClassIndex
from web.core.similarity.tokens import dialect_of, split_lines

MIN_PERCENT = 50
MIN_EVIDENCE = 20  # In tokens, each weighed by its rarity.
MAX_MARKED_GAP = 40  # In tokens.


@dataclass(frozen=True)
class Program:
    """One program for each student: two by the same one would be found alike."""

    name: str  # Shown above the code.
    language: str
    text: str
    key: int | None = None  # The caller's own, such as a submission's id.
    file_starts: tuple[tuple[int, str], ...] = ()  # Of several files: each first line and path.

    @classmethod
    def of_files(
        cls, name: str, language: str, files: Mapping[str, str], key: int | None = None
    ) -> "Program":
        """The files in one listing, so that code is found in whichever it was put."""
        if len(files) == 1:
            return cls(name, language, next(iter(files.values())), key)
        lines: list[str] = []
        starts = []
        for path in sorted(files, key=lambda path: (path.rpartition("/")[2], path)):
            if own := split_lines(files[path]) if files[path].strip() else []:
                starts.append((len(lines) + 1, path))
                lines += own
        return cls(name, language, "\n".join(lines), key, tuple(starts))


class Match(NamedTuple):
    """First and last lines, counted from 1."""

    left: tuple[int, int]
    right: tuple[int, int]


class Line(NamedTuple):
    text: str
    match: int | None  # Its position in `Pair.matches`, counted from 1.
    starts: list[int]  # The matches that begin on it.
    file: str = ""  # The file that begins on it, in a program of several.


@dataclass(frozen=True)
class Pair:
    left: Program
    right: Program
    percent: int
    matches: tuple[Match, ...]

    def lines(self, side: str) -> list[Line]:
        """The listing of the "left" or the "right" program."""
        program: Program = getattr(self, side)
        files = dict(program.file_starts)
        numbered = enumerate(split_lines(program.text), 1)
        lines = [Line(text, None, [], files.get(number, "")) for number, text in numbered]
        for number, match in enumerate(self.matches, 1):
            first, last = getattr(match, side)
            lines[first - 1].starts.append(number)
            lines[first - 1 : last] = [
                old._replace(match=number) for old in lines[first - 1 : last]
            ]
        return lines


def find_pairs(programs: Iterable[Program], starter: Sequence[str] = ()) -> list[Pair]:
    """The most alike first. `starter` holds the texts that the class was given."""
    by_dialect = defaultdict(list)
    for program in programs:
        by_dialect[dialect_of(program.language)].append(program)
    found = [
        weighed
        for dialect, alike in by_dialect.items()
        if len(alike) > 1
        for weighed in _pairs_in(alike, dialect, starter)
    ]
    found.sort(key=lambda weighed: (-weighed[0].percent, -weighed[1]))
    return [pair for pair, _ in found]


def starter_texts(files: Mapping[str, str]) -> list[str]:
    """Each file, and their listing: where one file meets the next is no evidence either."""
    return [*files.values(), Program.of_files("", "", files).text]


def _pairs_in(
    programs: Sequence[Program], dialect: str, starter: Sequence[str]
) -> Iterator[tuple[Pair, float]]:
    """Each pair with its evidence."""
    hashed = [fingerprint(program.text, dialect) for program in programs]
    index = ClassIndex(hashed, (fingerprint(text, dialect) for text in starter))
    weights = [index.weights(number) for number in range(len(programs))]
    totals = [float(each.sum()) for each in weights]
    candidates = {
        (min(number, candidate), max(number, candidate))
        for number in range(len(programs))
        for candidate in index.candidates(number)
    }
    for left, right in sorted(candidates):
        smaller = min(totals[left], totals[right])
        needed = max(MIN_EVIDENCE, smaller * MIN_PERCENT / 100)
        # A quick upper bound spares most candidates the search for passages.
        if smaller < needed or weights[left] @ covered(hashed[left], hashed[right]) < needed:
            continue
        evidence, matches = 0.0, []
        for ours, theirs, length in shared_passages(hashed[left], hashed[right]):
            both = np.minimum(weights[left][ours:][:length], weights[right][theirs:][:length])
            evidence += float(both.sum())
            for ends in _rare_parts(both):
                left_lines = _line_range(hashed[left], ours + ends)
                matches.append(Match(left_lines, _line_range(hashed[right], theirs + ends)))
        if evidence >= needed:
            percent = round(100 * evidence / smaller)
            yield Pair(programs[left], programs[right], percent, tuple(matches)), evidence


def _rare_parts(weights: NDArray[np.float64]) -> list[NDArray[np.intp]]:
    """The first and last position of each, so that a long run of starter code is not marked."""
    rare = np.flatnonzero(weights)
    parts = np.split(rare, np.flatnonzero(np.diff(rare) > MAX_MARKED_GAP) + 1)
    return [part[[0, -1]] for part in parts if len(part)]


def _line_range(program: Fingerprinted, ends: NDArray[np.intp]) -> tuple[int, int]:
    first, last = program.lines[ends].tolist()
    return first, last
