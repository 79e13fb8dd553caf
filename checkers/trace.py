"""What a puzzle's checker tells as it goes, and the bounded replay that is made of it.

The checker alone knows which steps are legal. A replay only repeats what it was told.
"""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count

Cell = tuple[int, int]  # Row and column, from 1.

WHOLE_BOARD_SIDE = 16
MAX_STEPS = 500
HOLE = "#"


class Action(StrEnum):
    MOVE = "move"  # The first cell empties.
    SWAP = "swap"  # The two exchange what they hold.
    COVER = "cover"  # Both take the step's number.


# A matrix's numbers are long, so fewer of them fit.
_WINDOW_SIDES = {Action.MOVE: 14, Action.SWAP: 8, Action.COVER: 14}


@dataclass(frozen=True)
class Step:
    number: int  # From 1, counting the steps that are not shown too.
    cells: tuple[Cell, Cell]
    labels: tuple[str, str]  # What they hold afterwards.


@dataclass(frozen=True)
class Replay:
    action: Action
    size: int
    rows: tuple[int, ...]  # The window. Either list may have one gap.
    columns: tuple[int, ...]
    start: tuple[tuple[str, ...], ...]  # What it holds before the first of `steps`.
    steps: tuple[Step, ...]  # The last legal ones that touch it.
    legal_count: int
    allowed_count: int
    fault: str  # Empty if the output is right.
    marks: tuple[Cell, ...]  # Two are the ends of an illegal step.
    blames_next_step: bool = False  # One that has no ends to mark, as when it is off the board.


class Trace:
    """Keeps nothing, which is all that a verdict needs."""

    is_kept = False

    def begin(self, action: Action, size: int, labels: Iterable[object], allowed: int) -> None:
        """`labels` are what the cells hold, in row order; `allowed` is the most steps."""

    def step(self, first: Cell, second: Cell) -> None:
        """A step that has been found legal."""

    def steps(self, firsts: Iterable[int], seconds: Iterable[int]) -> None:
        """Many of them, by each cell's place in row order, from 0."""

    def blame(self, fault: str, *marks: Cell, in_next_step: bool = False) -> None:
        """Only the first call counts."""

    def refute(self, solve: Callable[[], bytes]) -> None:
        """The output says that there is no solution, but `solve` writes one."""


UNTRACED = Trace()


class Recorder(Trace):
    is_kept = True

    def __init__(self) -> None:
        self.refutation = b""
        self._firsts, self._seconds = array("i"), array("i")
        self._fault, self._blames_next_step = "", False
        self._marks: tuple[Cell, ...] = ()

    def begin(self, action: Action, size: int, labels: Iterable[object], allowed: int) -> None:
        self._action, self._size, self._allowed = action, size, allowed
        self._labels = list(labels)

    def step(self, first: Cell, second: Cell) -> None:
        self.steps([self._place(first)], [self._place(second)])

    def steps(self, firsts: Iterable[int], seconds: Iterable[int]) -> None:
        self._firsts.extend(firsts)
        self._seconds.extend(seconds)

    def blame(self, fault: str, *marks: Cell, in_next_step: bool = False) -> None:
        if not self._fault:
            self._fault, self._marks, self._blames_next_step = fault, marks, in_next_step

    def refute(self, solve: Callable[[], bytes]) -> None:
        self.refutation = solve()

    def replay(self) -> Replay:
        last_step = [self._cell(place) for place in self._firsts[-1:] + self._seconds[-1:]]
        focus = self._marks or last_step or [(1, 1)]
        rows, columns = (self._window(lines) for lines in zip(*focus, strict=True))
        shown = {self._place((row, column)) for row in rows for column in columns}
        labels, steps = self._play(shown)
        return Replay(
            action=self._action,
            size=self._size,
            rows=rows,
            columns=columns,
            start=tuple(tuple(str(labels[self._place((r, c))]) for c in columns) for r in rows),
            steps=tuple(steps),
            legal_count=len(self._firsts),
            allowed_count=self._allowed,
            fault=self._fault,
            marks=self._marks,
            blames_next_step=self._blames_next_step,
        )

    def _play(self, shown: set[int]) -> tuple[list[object], list[Step]]:
        """The last steps that touch the shown places, and those places' labels before them."""
        labels = self._labels.copy()
        kept: deque[tuple[int, int, int, object, object, object, object]] = deque(maxlen=MAX_STEPS)
        is_swap, is_move = self._action is Action.SWAP, self._action is Action.MOVE
        for number, first, second in zip(count(1), self._firsts, self._seconds):
            one, other = labels[first], labels[second]
            after = (other, one) if is_swap else ("", other) if is_move else (number, number)
            labels[first], labels[second] = after
            if first in shown or second in shown:
                kept.append((number, first, second, one, other, *after))
        steps = []
        for number, first, second, one, other, new_one, new_other in reversed(kept):
            labels[first], labels[second] = one, other
            cells = self._cell(first), self._cell(second)
            steps.append(Step(number, cells, (str(new_one), str(new_other))))
        return labels, steps[::-1]

    def _window(self, lines: Sequence[int]) -> tuple[int, ...]:
        """Rows or columns round these: one stretch if it holds them all, or else two halves."""
        side = self._size if self._size <= WHOLE_BOARD_SIDE else _WINDOW_SIDES[self._action]
        low, high = min(lines), max(lines)
        if high - low < side:
            return self._stretch(low - (side - 1 - high + low) // 2, side)
        half = side // 2
        return self._stretch(low - half // 2, half) + self._stretch(high - half // 2, half)

    def _stretch(self, start: int, length: int) -> tuple[int, ...]:
        start = max(1, min(start, self._size - length + 1))
        return tuple(range(start, start + length))

    def _place(self, cell: Cell) -> int:
        return (cell[0] - 1) * self._size + cell[1] - 1

    def _cell(self, place: int) -> Cell:
        return place // self._size + 1, place % self._size + 1
