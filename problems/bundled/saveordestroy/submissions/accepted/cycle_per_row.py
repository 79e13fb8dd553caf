"""Fills the rows from the top at two swaps a value, saving one swap in each row on a cycle."""

import sys
from array import array


def main():
    n = int(input())
    # A value is the index of its own cell, both from 1. Arrays, unlike lists, fit in the cache.
    value_at = array("i", [0])
    for _ in range(n):
        value_at.extend(map(int, input().split()))
    cell_of = array("i", value_at)
    for cell, value in enumerate(value_at):
        cell_of[value] = cell
    labels = [str(index + 1) for index in range(n)]
    lines = []

    def move(value, row, column):
        source, cell = cell_of[value], row * n + column + 1
        if source != cell:
            other = value_at[source] = value_at[cell]
            value_at[cell], cell_of[value], cell_of[other] = value, cell, source
            from_row, from_column = divmod(source - 1, n)
            lines.append(
                f"{labels[from_row]} {labels[from_column]} {labels[row]} {labels[column]}\n"
            )

    count, chunks = 0, []
    for row, x in enumerate(labels):
        first = row * n + 1
        column = 0
        for _ in range(n):
            column = (cell_of[first + column] - 1) % n
        cycle = {}  # From a value's target column to its present one.
        while column not in cycle:
            cycle[column] = (cell_of[first + column] - 1) % n
            column = cycle[column]
        for target, present in cycle.items():
            move(first + target, row, present)
        for target in cycle:
            move(first + target, row, target)

        for column, y in enumerate(labels):
            value = first + column
            source = cell_of[value]
            from_row, from_column = divmod(source - 1, n)
            if from_row == row or from_column == column:
                move(value, row, column)
                continue
            # The common case, both swaps at once. The finished cell is never read again.
            corner = source - from_column + column
            pushed = value_at[source] = value_at[corner]
            dropped = value_at[corner] = value_at[value]
            cell_of[pushed], cell_of[dropped] = source, corner
            from_x = labels[from_row]
            lines.append(f"{from_x} {labels[from_column]} {from_x} {y}\n{from_x} {y} {x} {y}\n")
        chunks.append("".join(lines))
        count += chunks[-1].count("\n")
        lines.clear()
    print(count)
    sys.stdout.writelines(chunks)


main()
