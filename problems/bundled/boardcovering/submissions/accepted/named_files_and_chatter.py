"""Reads the input file by its lower-case name, and chatters on stdout, which is not judged."""

import sys
from pathlib import Path

sys.setrecursionlimit(10_000)
n, *cuts = map(int, Path("sza.in").read_text().split())
squares = {divmod(s - 1, n): s for s in range(1, n * n + 1) if s not in cuts}
mate = {}


def augment(cell, seen):
    row, column = cell
    near = [(row, column - 1), (row, column + 1), (row + 1, column), (row - 1, column)]
    for other in sorted(near, key=mate.__contains__):
        if other in squares and other not in seen:
            seen.add(other)
            if other not in mate or augment(mate[other], seen):
                mate[other] = cell
                return True
    return False


if sum(cut % 2 for cut in cuts) == 2:
    for cell, square in squares.items():
        if square % 2:
            augment(cell, set())
lines = [f"{squares[one]} {squares[other]}" for one, other in mate.items()] or ["NIE"]
Path("SZA.OUT").write_text("\n".join(lines) + "\n")
print("Done.")
