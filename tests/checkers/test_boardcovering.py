import random
from itertools import combinations

import pytest

from checkers.boardcovering import check
from checkers.outcome import Verdict


def all_dominoes(size):
    across = {(s, s + 1) for s in range(1, size * size) if s % size}
    return across | {(s, s + size) for s in range(1, size * size - size + 1)}


def matching(size, cuts):
    """The squares of a covering, two by two, or None. It knows nothing of odd and even cuts."""
    near = {square: [] for square in range(1, size * size + 1) if square not in cuts}
    for first, second in sorted(all_dominoes(size)):
        if first in near and second in near:
            near[first].append(second)
            near[second].append(first)
    mate = {}

    def augment(square, seen):
        for other in near[square]:
            if other not in seen:
                seen.add(other)
                if other not in mate or augment(mate[other], seen):
                    mate[other] = square
                    return True
        return False

    matched = sum(augment(square, set()) for square in near if sum(divmod(square - 1, size)) % 2)
    return (
        [square for pair in mate.items() for square in pair] if 2 * matched == len(near) else None
    )


def is_right(size, cuts, words):
    if [word.upper() for word in words] == [b"NIE"]:
        return matching(size, cuts) is None
    if not all(map(bytes.isdigit, words)):
        return False
    squares = list(map(int, words))
    pairs = {tuple(sorted(squares[start : start + 2])) for start in range(0, len(squares), 2)}
    is_partition = sorted([*squares, *cuts]) == list(range(1, size * size + 1))
    return is_partition and pairs <= all_dominoes(size)


def assert_decision_is_the_matchings(size, cuts):
    accepts_nie = check(b"%d %d %d %d" % (size, *cuts), b"NIE", None, []).verdict == Verdict.AC
    assert accepts_nie == (matching(size, cuts) is None), (size, cuts)


@pytest.mark.parametrize("size", [3, 5, pytest.param(7, marks=pytest.mark.slow)])
def test_decision_agrees_with_a_matching_on_every_small_board(size):
    for cuts in combinations(range(1, size * size + 1), 3):
        assert_decision_is_the_matchings(size, cuts)


@pytest.mark.parametrize("size", [9, 11, 21])
def test_decision_agrees_with_a_matching_on_larger_boards(size):
    rng = random.Random(size)
    corner = [row * size + column + 1 for row in range(3) for column in range(3)]
    scattered = [rng.sample(range(1, size * size + 1), 3) for _ in range(100)]
    for cuts in [*combinations(corner, 3), *scattered]:
        assert_decision_is_the_matchings(size, cuts)


def test_agrees_with_brute_force(hold_against_oracle):
    rng = random.Random(1)
    for _ in range(1500):
        size = rng.choice([3, 3, 5, 7])
        cuts = rng.sample(range(1, size * size + 1), 3)
        words = matching(size, cuts) or ["NIE"]

        def oracle(words, size=size, cuts=cuts):
            return is_right(size, cuts, words)

        test_input = b"%d %d %d %d\n" % (size, *cuts)
        hold_against_oracle(rng, check, test_input, words, oracle, width=2, high=size * size)


@pytest.mark.parametrize(
    ("test_input", "output", "message"),
    [
        (b"3 7 8 9", b"1 2 3 4 5 6", "domino 2: squares 3 and 4 are not neighbours"),
        (b"3 7 8 9", b"1 1", "domino 1: squares 1 and 1 are not neighbours"),
        (b"3 7 8 9", b"1 2 4 5 6 9", "domino 3: square 9 is cut out"),
        (b"3 7 8 9", b"1 2 4 5 3 2", "domino 3: domino 1 already covers square 2"),
        (b"3 7 8 9", b"1 2 0 1", "domino 2 of 3: expected a square from 1 to 9, found 0"),
        (b"3 7 8 9", b"1 2 4", "domino 2 of 3: expected a square, but the output ends"),
        (b"3 7 8 9", b"NIE", "the output says NIE, but the board can be covered"),
        (b"3 1 5 9", b"2 3", "the output places dominoes, but the board cannot be covered"),
        (b"3 1 5 9", b"NO", 'expected NIE or a square\'s number, found "NO"'),
    ],
)
def test_names_the_first_fault(test_input, output, message):
    outcome = check(test_input, output, None, [])
    assert (outcome.verdict, outcome.message) == (Verdict.WA, message)
