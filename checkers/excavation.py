"""Checks a sequence of chess moves that leaves one excavator on the board."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from checkers.puzzle import puzzle_checker, puzzle_explainer, refuse_flags
from checkers.reader import Fault, Reader
from checkers.trace import Action, Cell, Trace

MAX_SIZE = 100

Move = tuple[Cell, Cell]


@dataclass(frozen=True)
class Piece:
    name: str
    directions: tuple[Cell, ...]  # One of each opposite pair.
    slides: bool  # Any distance along a direction, over other pieces too.

    def can_move(self, source: Cell, target: Cell) -> bool:
        rows, columns = target[0] - source[0], target[1] - source[1]
        if self.slides:
            return any(rows * right == columns * down for down, right in self.directions)
        return (rows, columns) in self.directions or (-rows, -columns) in self.directions

    def links(self, cell: Cell) -> list[tuple[int, ...]]:
        """Two cells are one move apart exactly when they share a link: a line, or a step."""
        row, column = cell
        if self.slides:
            return [(down, right, row * right - column * down) for down, right in self.directions]
        return [
            (down, right, row + down * back, column + right * back)
            for down, right in self.directions
            for back in (0, -1)
        ]


_STRAIGHT = ((0, 1), (1, 0))
_DIAGONAL = ((1, 1), (1, -1))
PIECES = {
    b"R": Piece("rook", _STRAIGHT, slides=True),
    b"Q": Piece("queen", _STRAIGHT + _DIAGONAL, slides=True),
    b"B": Piece("bishop", _DIAGONAL, slides=True),
    b"N": Piece("knight", ((1, 2), (1, -2), (2, 1), (2, -1)), slides=False),
    b"K": Piece("king", _STRAIGHT + _DIAGONAL, slides=False),
}


@dataclass(frozen=True)
class Site:
    size: int
    piece: Piece
    cells: frozenset[Cell]

    def is_solvable(self) -> bool:
        """Whether the pieces are connected: then a spanning tree can be removed leaf by leaf."""
        return len(self._spanning_tree()) == len(self.cells) - 1

    def solve(self) -> bytes:
        moves = reversed(self._spanning_tree())
        return b"YES\n" + b"".join(b"%d %d %d %d\n" % (*leaf, *parent) for leaf, parent in moves)

    def _spanning_tree(self) -> list[Move]:
        """Each piece that the first can reach, with its parent. Parents come earlier."""
        tree = []
        cells_on = defaultdict(list)
        for cell in self.cells:
            for link in self.piece.links(cell):
                cells_on[link].append(cell)
        pending = [min(self.cells)]
        reached = set(pending)
        while pending:
            parent = pending.pop()
            for link in self.piece.links(parent):
                for cell in cells_on.pop(link, ()):
                    if cell not in reached:
                        reached.add(cell)
                        pending.append(cell)
                        tree.append((cell, parent))
        return tree

    def verify(self, output: Reader, trace: Trace) -> str:
        move_count = len(self.cells) - 1
        board = product(range(1, self.size + 1), repeat=2)
        labels = (self.piece.name if cell in self.cells else "" for cell in board)
        trace.begin(Action.MOVE, self.size, labels, move_count)
        decision = output.word()
        if decision.upper() == b"NO":
            if self.is_solvable():
                trace.refute(self.solve)
                raise Fault("the output says NO, but one excavator can collect all the stones")
            output.expect_end("NO")
            return "no excavator can collect all the stones"
        if decision.upper() != b"YES":
            raise output.unexpected(decision, "YES or NO")
        try:
            self.replay(self.read_moves(output), trace)
        except Fault:
            # Moves that work prove the YES, so only a failure needs the search.
            if self.is_solvable():
                raise
            raise Fault(
                "the output says YES, but no excavator can collect all the stones"
            ) from None
        output.expect_end(f"move {move_count}" if move_count else "YES")
        return f"one excavator is left after {move_count} move{'' if move_count == 1 else 's'}"

    def read_moves(self, output: Reader) -> Iterator[Move]:
        move_count = len(self.cells) - 1
        for number in range(1, move_count + 1):
            try:
                yield output.cell(self.size), output.cell(self.size)
            except Fault as fault:
                raise fault.at(f"move {number} of {move_count}") from None

    def replay(self, moves: Iterable[Move], trace: Trace) -> None:
        occupied = set(self.cells)
        for number, (source, target) in enumerate(moves, 1):
            if objection := self._objection(source, target, occupied):
                fault = Fault(objection).at(f"move {number}")
                trace.blame(fault.message, source, target)
                raise fault
            occupied.remove(source)
            trace.step(source, target)

    def _objection(self, source: Cell, target: Cell, occupied: set[Cell]) -> str | None:
        for cell in (source, target):
            if cell not in self.cells:
                return f"there is no excavator at {cell}"
            if cell not in occupied:
                return f"no excavator is left at {cell}"
        if source == target:
            return f"the excavator at {source} must move to another square"
        if not self.piece.can_move(source, target):
            return f"a {self.piece.name} cannot move from {source} to {target}"
        return None


def read_site(source: Reader, _flags: None) -> Site:
    size = source.number("N", 1, MAX_SIZE)
    letter = source.word()
    if letter not in PIECES:
        raise source.unexpected(letter, "one of R, Q, B, N and K")
    cells: set[Cell] = set()
    for row in range(1, size + 1):
        line = source.word()
        if len(line) != size or line.translate(None, b"." + letter):
            shape = f"{size} characters, each {letter.decode()} or a dot"
            raise source.unexpected(line, shape).at(f"row {row}")
        cells.update((row, column) for column, char in enumerate(line, 1) if char == letter[0])
    source.expect_end(f"row {size}")
    if not cells:
        raise Fault("the board has no excavator")
    return Site(size, PIECES[letter], frozenset(cells))


parse_flags = refuse_flags
check = puzzle_checker(parse_flags, read_site)
explain = puzzle_explainer(parse_flags, read_site)
