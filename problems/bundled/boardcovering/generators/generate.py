"""Prints a test: generate.py KIND SIZE [SEED]."""

import argparse
import random


def pick(rng, choices):
    # Of Random's methods only random() is promised to give the same values in every version.
    return choices[int(rng.random() * len(choices))]


def draw(rng, squares, odd_counts):
    """Three different squares, of which a permitted number are odd."""
    while True:
        cuts = [pick(rng, squares) for _ in range(3)]
        if len(set(cuts)) == 3 and sum(cut % 2 for cut in cuts) in odd_counts:
            return cuts


def board(size):
    return range(1, size * size + 1)


def border(size):
    edges = (0, size - 1)
    return [s for s in board(size) if (s - 1) // size in edges or (s - 1) % size in edges]


def cross(size, rng):
    """An even square and its neighbours, which are odd."""
    centre = pick(rng, range(2, size * size, 2))
    row, column = divmod(centre - 1, size)
    return [s for s in board(size) if abs((s - 1) // size - row) + abs((s - 1) % size - column) < 2]


KINDS = {
    "random": lambda size, rng: draw(rng, board(size), (0, 1, 2, 3)),
    "coverable": lambda size, rng: draw(rng, board(size), (2,)),
    "uncoverable": lambda size, rng: draw(rng, board(size), (0, 1, 3)),
    "border": lambda size, rng: draw(rng, border(size), (2,)),
    "adjacent": lambda size, rng: draw(rng, cross(size, rng), (2,)),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("size", type=int)
    parser.add_argument("seed", type=int, nargs="?", default=0)
    args = parser.parse_args()
    if args.size not in range(3, 50, 2):
        parser.error("the size must be odd and from 3 to 49")
    print(args.size, *KINDS[args.kind](args.size, random.Random(args.seed)))


if __name__ == "__main__":
    main()
