"""Checks that swaps within rows and columns sort a matrix, and that there are few enough."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from checkers.bulk_reader import Numbers, read_numbers
from checkers.puzzle import puzzle_checker, puzzle_explainer
from checkers.reader import Fault, Reader, is_number
from checkers.trace import Action, Trace

MAX_SIZE = 1000
# A bound is its factor times n(n - 1).
BOUND_FACTORS = {"bound=optimal": 2, "bound=three-phase": 3}


@dataclass(frozen=True)
class Matrix:
    size: int
    values: Numbers  # In row order.
    swap_bound: int

    def is_solvable(self) -> bool:
        return True

    def verify(self, output: Reader, trace: Trace) -> str:
        trace.begin(Action.SWAP, self.size, self.values.data, self.swap_bound)
        word = output.word()
        if not is_number(word):
            raise output.bad_number(word, "a count of swaps", 0, self.swap_bound)
        count = int(word)
        tally = f"{count} swap{'' if count == 1 else 's'}, at most {self.swap_bound} allowed"
        if count > self.swap_bound:
            surplus = f"too many swaps: {tally}"
            if trace.is_kept:
                with suppress(Fault):
                    self.replay(self.read_swaps(output, self.swap_bound), trace)
                    trace.blame(surplus, output.cell(self.size), output.cell(self.size))
            raise Fault(surplus)
        try:
            values = self.replay(self.read_swaps(output, count), trace)
            output.expect_end(f"swap {count}" if count else "the count")
            self._expect_sorted(values, trace)
        except Fault as fault:
            messages = f"{fault.message} ({tally})", f"{fault.public_message} ({tally})"
            raise Fault(*messages, fault.place) from None
        return tally

    def read_swaps(self, output: Reader, count: int) -> Iterator[Numbers]:
        """Yields arrays whose rows are swaps: x1, y1, x2, y2."""
        held = np.empty(0, np.int64)
        taken = 0
        for numbers in read_numbers(output, 4 * count, self.size):
            taken += len(numbers)
            held = np.concatenate((held, numbers))
            whole = len(held) - len(held) % 4
            yield held[:whole].reshape(-1, 4)
            held = held[whole:]
        if taken < 4 * count:
            what = "a column" if taken % 2 else "a row"
            fault = output.bad_number(output.word(), what, 1, self.size)
            raise fault.at(f"swap {taken // 4 + 1}")

    def replay(self, batches: Iterable[Numbers], trace: Trace) -> Numbers:
        values = self.values.astype(np.int32)
        # Python indexes a memoryview faster than an array, and it stays in the cache unlike a list.
        cells = values.data
        done = 0
        for swaps in batches:
            x1, y1, x2, y2 = swaps.T
            firsts = (x1 - 1) * self.size + y1 - 1
            seconds = (x2 - 1) * self.size + y2 - 1
            if len(crooked := np.flatnonzero((x1 != x2) & (y1 != y2))):
                index = int(crooked[0])
                row, column, other_row, other_column = map(int, swaps[index])
                one, other = (row, column), (other_row, other_column)
                cause = (
                    f"swap {done + index + 1}: {one} and {other} share neither a row nor a column"
                )
                trace.steps(firsts[:index].data, seconds[:index].data)
                trace.blame(cause, one, other)
                raise Fault(cause)
            trace.steps(firsts.data, seconds.data)
            for first, second in zip(firsts.data, seconds.data, strict=True):
                cells[first], cells[second] = cells[second], cells[first]
            done += len(swaps)
        return values.astype(np.int64)

    def _expect_sorted(self, values: Numbers, trace: Trace) -> None:
        misplaced = values != np.arange(1, len(values) + 1)
        if misplaced.any():
            index = int(misplaced.argmax())
            row, column = divmod(index, self.size)
            cell = (row + 1, column + 1)
            cause = f"in the end {cell} holds {values[index]} instead of {index + 1}"
            trace.blame(cause, cell)
            raise Fault(cause)


def parse_flags(args: tuple[str, ...]) -> int:
    """The factor of the bound; the last one named counts."""
    for flag in args:
        if flag not in BOUND_FACTORS:
            known = " or ".join(BOUND_FACTORS)
            raise ValueError(f"the saveordestroy checker has no flag {flag!r}; it takes {known}")
    return BOUND_FACTORS[args[-1] if args else "bound=optimal"]


def read_matrix(source: Reader, bound_factor: int) -> Matrix:
    size = source.number("n", 1, MAX_SIZE)
    count = size**2
    values = np.concatenate([np.empty(0, np.int64), *read_numbers(source, count, count)])
    if len(values) < count:
        fault = source.bad_number(source.word(), "a value", 1, count)
        raise fault.at(f"row {len(values) // size + 1}")
    source.expect_end(f"row {size}")
    occurrences = np.bincount(values)
    if occurrences.max() > 1:
        raise Fault(f"{occurrences.argmax()} occurs more than once")
    return Matrix(size, values, bound_factor * size * (size - 1))


check = puzzle_checker(parse_flags, read_matrix)
explain = puzzle_explainer(parse_flags, read_matrix)
