"""Checks a covering by dominoes of an odd square board with three squares cut out."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from checkers.puzzle import puzzle_checker, puzzle_explainer, refuse_flags
from checkers.reader import Fault, Reader
from checkers.trace import HOLE, Action, Cell, Trace

MAX_SIZE = 49

Domino = tuple[int, int]


@dataclass(frozen=True)
class Board:
    size: int
    cuts: frozenset[int]

    @property
    def domino_count(self) -> int:
        return (self.size**2 - 3) // 2

    def is_solvable(self) -> bool:
        # A domino covers an odd and an even square, and the whole board has one odd square extra.
        return sum(cut % 2 for cut in self.cuts) == 2

    def solve(self) -> bytes:
        """Matches each odd square with an even one, along the shortest augmenting path."""
        partner: dict[int, int] = {}
        for start in range(1, self.size**2 + 1, 2):
            if start not in self.cuts:
                self._augment(start, partner)
        return b"".join(b"%d %d\n" % pair for pair in sorted(partner.items()) if pair[0] < pair[1])

    def _augment(self, start: int, partner: dict[int, int]) -> None:
        reached_from: dict[int, int] = {}
        waiting = [start]
        for odd in waiting:
            for even in self._open_neighbours(odd):
                if even in reached_from:
                    continue
                reached_from[even] = odd
                if even in partner:
                    waiting.append(partner[even])
                    continue
                while even:
                    odd = reached_from[even]
                    freed = partner.get(odd, 0)
                    partner[odd], partner[even] = even, odd
                    even = freed
                return

    def _open_neighbours(self, square: int) -> Iterator[int]:
        for other in (square - self.size, square - 1, square + 1, square + self.size):
            is_open = 1 <= other <= self.size**2 and other not in self.cuts
            if is_open and self._are_neighbours(square, other):
                yield other

    def verify(self, output: Reader, trace: Trace) -> str:
        labels = (HOLE if square in self.cuts else "" for square in range(1, self.size**2 + 1))
        trace.begin(Action.COVER, self.size, labels, self.domino_count)
        if output.peek().upper() == b"NIE":
            if self.is_solvable():
                trace.refute(self.solve)
                raise Fault("the output says NIE, but the board can be covered")
            output.word()
            output.expect_end("NIE")
            return "the board cannot be covered"
        if not output.peek().isdigit():
            raise output.unexpected(output.word(), "NIE or a square's number")
        if not self.is_solvable():
            if trace.is_kept:
                with suppress(Fault):
                    self.place(self.read_dominoes(output), trace)
            raise Fault("the output places dominoes, but the board cannot be covered")
        self.place(self.read_dominoes(output), trace)
        output.expect_end(f"domino {self.domino_count}")
        return f"{self.domino_count} dominoes cover the board"

    def read_dominoes(self, output: Reader) -> Iterator[Domino]:
        last = self.size**2
        for number in range(1, self.domino_count + 1):
            try:
                yield output.number("a square", 1, last), output.number("a square", 1, last)
            except Fault as fault:
                raise fault.at(f"domino {number} of {self.domino_count}") from None

    def place(self, dominoes: Iterable[Domino], trace: Trace) -> None:
        covered_by: dict[int, int] = {}
        for number, (first, second) in enumerate(dominoes, 1):
            if objection := self._objection(first, second, covered_by):
                fault = Fault(objection).at(f"domino {number}")
                trace.blame(fault.message, self._cell(first), self._cell(second))
                raise fault
            covered_by[first] = covered_by[second] = number
            if trace.is_kept:
                trace.step(self._cell(first), self._cell(second))

    def _objection(self, first: int, second: int, covered_by: dict[int, int]) -> str | None:
        if not self._are_neighbours(first, second):
            return f"squares {first} and {second} are not neighbours"
        for square in (first, second):
            if square in self.cuts:
                return f"square {square} is cut out"
            if earlier := covered_by.get(square):
                return f"domino {earlier} already covers square {square}"
        return None

    def _cell(self, square: int) -> Cell:
        return (square - 1) // self.size + 1, (square - 1) % self.size + 1

    def _are_neighbours(self, first: int, second: int) -> bool:
        row, column = divmod(first - 1, self.size)
        other_row, other_column = divmod(second - 1, self.size)
        return abs(row - other_row) + abs(column - other_column) == 1


def read_board(source: Reader, _flags: None) -> Board:
    size = source.number("n", 3, MAX_SIZE)
    if size % 2 == 0:
        raise Fault(f"n must be odd, but is {size}")
    cuts = frozenset(source.number("a cut square", 1, size**2) for _ in range(3))
    if len(cuts) < 3:
        raise Fault("the three cut squares must differ")
    source.expect_end("the third cut square")
    return Board(size, cuts)


parse_flags = refuse_flags
check = puzzle_checker(parse_flags, read_board)
explain = puzzle_explainer(parse_flags, read_board)
