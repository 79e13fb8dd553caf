"""Prints a test: generate.py KIND SIZE [SEED].

A grid is a flat sequence in row order, and a value is the index of the cell it belongs in.
`chance` is Random.random, the only method promised to give the same values in every version.
"""

import argparse
import random
from array import array


def identity(n, chance):
    return array("i", range(n * n))


def shuffled(n, chance):
    grid = identity(n, chance)
    for last in range(n * n - 1, 0, -1):
        other = int(chance() * (last + 1))
        grid[last], grid[other] = grid[other], grid[last]
    return grid


def shift(n, chance):
    """Needs exactly 2n(n - 1) swaps, the most that any grid does."""
    return [(row + 1) % n * n + (column + 1) % n for row in range(n) for column in range(n)]


def transposed(n, chance):
    return [column * n + row for row in range(n) for column in range(n)]


def row_greedy(n, chance, lifts_first=False):
    """Costs the greedy 2n^2 - n - 1 swaps, by running it backwards from the sorted grid.

    The greedy fills the cells in row order. It moves a value along its row to the right column,
    then up. With `lifts_first` it goes up first whenever that disturbs no finished cell.
    """
    grid = identity(n, chance)
    for cell in range(n * n - 2, n * n - n - 1, -1):
        other = cell + 1 + int(chance() * (n * n - 1 - cell))
        grid[cell], grid[other] = grid[other], grid[cell]
    for row in range(n - 2, -1, -1):
        for column in range(n - 1, -1, -1):
            from_row = row + 1 + int(chance() * (n - 1 - row))
            from_column = (column + 1 + int(chance() * (n - 1))) % n
            if lifts_first and from_column > column:
                corner = row * n + from_column
            else:
                corner = from_row * n + column
            cell, source = row * n + column, from_row * n + from_column
            grid[source], grid[corner], grid[cell] = grid[cell], grid[source], grid[corner]
    return grid


def column_greedy(n, chance):
    """The same against the greedy that fills column by column."""
    grid = row_greedy(n, chance)
    return [value % n * n + value // n for column in range(n) for value in grid[column::n]]


def backward_greedy(n, chance):
    """The same against the greedy that starts at the bottom right."""
    return [n * n - 1 - value for value in reversed(row_greedy(n, chance))]


KINDS = {
    "identity": identity,
    "random": shuffled,
    "shift": shift,
    "reversed": lambda n, chance: identity(n, chance)[::-1],
    "transposed": transposed,
    "row-greedy": row_greedy,
    "column-greedy": column_greedy,
    "lift-greedy": lambda n, chance: row_greedy(n, chance, lifts_first=True),
    "backward-greedy": backward_greedy,
}


def main():
    parser = argparse.ArgumentParser(description="Prints a test.")
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("size", type=int)
    parser.add_argument("seed", type=int, nargs="?", default=0)
    args = parser.parse_args()
    n = args.size
    if not 1 <= n <= 1000:
        parser.error("the size must be from 1 to 1000")
    grid = KINDS[args.kind](n, random.Random(args.seed).random)
    print(n)
    for start in range(0, n * n, n):
        print(" ".join([str(value + 1) for value in grid[start : start + n]]))


if __name__ == "__main__":
    main()
