"""Checks that swaps within rows and columns sort a matrix, and that there are few enough."""

from protocol import require, validate


def check(given, output, flags):
    size = int(given.word())
    cells = [int(given.word()) for _ in range(size * size)]
    factor = 3 if flags[-1:] == ["bound=three-phase"] else 2
    for _ in range(output.number(0, factor * size * (size - 1))):
        row, column = output.number(1, size), output.number(1, size)
        other_row, other_column = output.number(1, size), output.number(1, size)
        require(row == other_row or column == other_column, "a swap leaves its row and its column")
        first, second = (row - 1) * size + column - 1, (other_row - 1) * size + other_column - 1
        cells[first], cells[second] = cells[second], cells[first]
    require(cells == list(range(1, size * size + 1)), "the numbers do not end in order")


if __name__ == "__main__":
    validate(check)
