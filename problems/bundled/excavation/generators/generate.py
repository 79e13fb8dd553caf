"""Prints a test: generate.py KIND SIZE [SEED] [--piece LETTER]."""

import argparse
import random
from itertools import product

STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
STEPS = {
    "R": STRAIGHT,
    "Q": STRAIGHT + DIAGONAL,
    "B": DIAGONAL,
    "N": [
        (down, right) for down, right in product(range(-2, 3), repeat=2) if abs(down * right) == 2
    ],
    "K": STRAIGHT + DIAGONAL,
}


class Site:
    """Each kind of test is a method that returns the occupied squares."""

    def __init__(self, size, piece, seed):
        self.size = size
        self.rng = random.Random(seed)
        self.piece = piece or self.pick("RQBNK")
        self.distances = range(1, max(size, 2)) if self.piece in "RQB" else [1]
        self.squares = list(product(range(size), repeat=2))

    def pick(self, choices):
        # Of Random's methods only random() is promised to give the same values in every version.
        return choices[int(self.rng.random() * len(choices))]

    def grow(self, attempts, stride):
        """Pieces that are connected by moves whose lengths are multiples of the stride."""
        cells = [self.pick(self.squares)]
        occupied = set(cells)
        for _ in range(attempts):
            row, column = self.pick(cells)
            down, right = self.pick(STEPS[self.piece])
            distance = self.pick(self.distances) * stride
            cell = (row + down * distance, column + right * distance)
            if min(cell) >= 0 and max(cell) < self.size and cell not in occupied:
                cells.append(cell)
                occupied.add(cell)
        return cells

    def random(self):
        density = self.rng.random()
        return [cell for cell in self.squares if self.rng.random() < density] or self.single()

    def single(self):
        return [self.pick(self.squares)]

    def full(self):
        return self.squares

    def connected(self):
        return self.grow(3 * self.size**2, stride=1)

    def gaps(self):
        """No two pieces touch, so a rook, queen or bishop must cross empty squares."""
        return self.grow(self.size**2, stride=2)

    def stranded(self):
        """One piece that no other can reach."""
        row, column = self.pick(self.squares)
        in_reach = {
            (row + down * distance, column + right * distance)
            for down, right in STEPS[self.piece]
            for distance in self.distances
        }
        return [(row, column), *(cell for cell in self.connected() if cell not in in_reach)]

    def snake(self):
        """Every other row, joined at alternate ends: for kings, one very long path."""
        joints = {1: self.size - 1, 3: 0}
        return [(row, col) for row, col in self.squares if row % 2 == 0 or col == joints[row % 4]]


KINDS = ("random", "single", "full", "connected", "gaps", "stranded", "snake")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("size", type=int)
    parser.add_argument("seed", type=int, nargs="?", default=0)
    parser.add_argument("--piece", choices=STEPS, help="chosen by the seed if not given")
    args = parser.parse_args()
    if not 1 <= args.size <= 100:
        parser.error("the size must be from 1 to 100")
    site = Site(args.size, args.piece, args.seed)
    occupied = set(getattr(site, args.kind)())
    print(site.size, site.piece)
    for row in range(site.size):
        print("".join(site.piece if (row, col) in occupied else "." for col in range(site.size)))


if __name__ == "__main__":
    main()
