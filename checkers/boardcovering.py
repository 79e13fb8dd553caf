"""Checks a covering by dominoes of an odd square board with three squares cut out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from checkers.puzzle import puzzle_checker, refuse_flags
from checkers.reader import Fault, Reader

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

    def verify(self, output: Reader) -> str:
        if output.peek().upper() == b"NIE":
            if self.is_solvable():
                raise Fault("the output says NIE, but the board can be covered")
            output.word()
            output.expect_end("NIE")
            return "the board cannot be covered"
        if not output.peek().isdigit():
            raise output.unexpected(output.word(), "NIE or a square's number")
        if not self.is_solvable():
            raise Fault("the output places dominoes, but the board cannot be covered")
        self.place(self.read_dominoes(output))
        output.expect_end(f"domino {self.domino_count}")
        return f"{self.domino_count} dominoes cover the board"

    def read_dominoes(self, output: Reader) -> Iterator[Domino]:
        last = self.size**2
        for number in range(1, self.domino_count + 1):
            try:
                yield output.number("a square", 1, last), output.number("a square", 1, last)
            except Fault as fault:
                raise fault.at(f"domino {number} of {self.domino_count}") from None

    def place(self, dominoes: Iterable[Domino]) -> None:
        covered_by: dict[int, int] = {}
        for number, (first, second) in enumerate(dominoes, 1):
            if not self._are_neighbours(first, second):
                raise Fault(f"domino {number}: squares {first} and {second} are not neighbours")
            for square in (first, second):
                if square in self.cuts:
                    raise Fault(f"domino {number}: square {square} is cut out")
                if earlier := covered_by.get(square):
                    raise Fault(f"domino {number}: domino {earlier} already covers square {square}")
                covered_by[square] = number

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
