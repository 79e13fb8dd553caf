import random
from itertools import combinations

import numpy as np
import pytest

from checkers import bulk_reader, tokens
from checkers.outcome import Verdict
from checkers.saveordestroy import check

THREE_PHASE = ["bound=three-phase"]


def largest_minimum(size):
    """Breadth-first search from the sorted matrix; a matrix is one number, four bits to a cell."""
    pairs = combinations(range(size * size), 2)
    swaps = [(4 * a, 4 * b) for a, b in pairs if a // size == b // size or a % size == b % size]
    seen = frontier = np.array([sum(cell << 4 * cell for cell in range(size * size))])
    depth = 0
    while True:
        reached = [seen]
        for a, b in swaps:
            difference = (frontier >> a ^ frontier >> b) & 15
            reached.append(frontier ^ difference << a ^ difference << b)
        ordered = np.sort(np.concatenate(reached))
        distinct = ordered[np.diff(ordered, prepend=-1) != 0]
        frontier, seen = np.setdiff1d(distinct, seen, assume_unique=True), distinct
        if not len(frontier):
            return depth, len(seen)
        depth += 1


def idle_swaps(size, count, args=()):
    test_input = " ".join(map(str, [size, *range(1, size * size + 1)])).encode()
    return check(test_input, b"%d\n" % count + b"1 1 1 1\n" * count, None, args)


@pytest.mark.parametrize(("size", "k0", "matrices"), [(1, 0, 1), (2, 4, 24), (3, 12, 362_880)])
def test_the_bound_is_the_one_that_exhaustive_search_finds(size, k0, matrices):
    assert largest_minimum(size) == (k0, matrices)
    assert idle_swaps(size, k0).verdict == Verdict.AC
    assert idle_swaps(size, k0 + 1).verdict == Verdict.WA


@pytest.mark.parametrize(("args", "bound"), [(["bound=optimal"], 180), (THREE_PHASE, 270)])
def test_the_message_sets_the_count_beside_the_bound(args, bound):
    accepted, rejected = idle_swaps(10, bound, args), idle_swaps(10, bound + 1, args)
    assert (accepted.verdict, rejected.verdict) == (Verdict.AC, Verdict.WA)
    assert accepted.message == accepted.public_message == f"{bound} swaps, at most {bound} allowed"
    assert rejected.message == f"too many swaps: {bound + 1} swaps, at most {bound} allowed"


def is_right(matrix, bound, words):
    if len(words) % 4 != 1 or not all(map(bytes.isdigit, words)):
        return False
    count, *numbers = map(int, words)
    if count > bound or 4 * count != len(numbers):
        return False
    matrix = dict(matrix)
    for start in range(0, len(numbers), 4):
        a, b = tuple(numbers[start : start + 2]), tuple(numbers[start + 2 : start + 4])
        if a not in matrix or b not in matrix or (a[0] != b[0] and a[1] != b[1]):
            return False
        matrix[a], matrix[b] = matrix[b], matrix[a]
    return list(matrix.values()) == sorted(matrix.values())


@pytest.mark.parametrize("block_bytes", [24, 61, tokens.BLOCK_BYTES])
def test_agrees_with_brute_force_wherever_blocks_are_cut(
    hold_against_oracle, monkeypatch, block_bytes
):
    monkeypatch.setattr(tokens, "BLOCK_BYTES", block_bytes)
    monkeypatch.setattr(bulk_reader, "BLOCK_BYTES", block_bytes)
    rng = random.Random(block_bytes)
    for _ in range(300):
        size = rng.choice([1, 2, 2, 3, 3, 4, 11])
        factor, args = rng.choice([(2, []), (3, THREE_PHASE)])
        bound = factor * size * (size - 1)
        matrix = {(i // size + 1, i % size + 1): i + 1 for i in range(size * size)}
        numbers = []
        for _ in range(rng.randint(0, min(bound + 2, 20))):
            a = rng.choice(list(matrix))
            b = rng.choice([cell for cell in matrix if cell[0] == a[0] or cell[1] == a[1]])
            if rng.random() < 0.02:
                b = rng.choice(list(matrix))
            matrix[a], matrix[b] = matrix[b], matrix[a]
            numbers[:0] = [*a, *b]

        def oracle(words, matrix=matrix, bound=bound):
            return is_right(matrix, bound, words)

        test_input = " ".join(map(str, [size, *matrix.values()])).encode()
        words = [len(numbers) // 4, *numbers]
        hold_against_oracle(rng, check, test_input, words, oracle, width=4, high=size, args=args)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (b"0", "in the end (1, 1) holds 4 instead of 1 (0 swaps, at most 4 allowed)"),
        (b"-1", "expected a count of swaps from 0 to 4, found -1"),
        (b"4294967296", "too many swaps: 4294967296 swaps, at most 4 allowed"),
        (b"1 1 1 2 2", "swap 1: (1, 1) and (2, 2) share neither a row nor a column (1 swap,"),
        (b"2 1 1 2 2 x", "swap 1: (1, 1) and (2, 2) share neither"),
        (b"2 1 1 1 3 1 1 2 2", "swap 1: expected a column from 1 to 2, found 3 (2 swaps,"),
        (b"2 1 1 1 2 0 1 1 1", "swap 2: expected a row from 1 to 2, found 0"),
        (b"2 1 1 1 2 1", "swap 2: expected a column, but the output ends"),
        (b"1 1 1 1 2 1", 'expected nothing after swap 1, found "1"'),
    ],
)
def test_names_the_first_fault(output, message):
    outcome = check(b"2 4 2 3 1", output, None, [])
    assert outcome.verdict == Verdict.WA
    assert outcome.message.startswith(message)


def test_counts_swaps_across_blocks():
    test_input = " ".join(map(str, [200, *range(1, 40_001)])).encode()
    output = b"70001\n" + b"200 17 200 17\n" * 70_000 + b"1 1 200 200\n"
    assert check(test_input, output, None, []).message.startswith("swap 70001: (1, 1) and (200,")
