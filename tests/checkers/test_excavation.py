import random
from functools import cache
from itertools import permutations, product

import pytest

from checkers.excavation import check
from checkers.outcome import Verdict


def attacks(piece, source, target):
    short, long = sorted(abs(a - b) for a, b in zip(source, target, strict=True))
    rules = {"R": short == 0, "B": short == long, "K": long == 1, "N": (short, long) == (1, 2)}
    return long > 0 and (rules["R"] or rules["B"] if piece == "Q" else rules[piece])


@cache
def search(piece, cells):
    """Tries every order of moves, knowing nothing of graphs. None if all fail."""
    if len(cells) == 1:
        return ()
    for source, target in permutations(sorted(cells), 2):
        if attacks(piece, source, target) and (rest := search(piece, cells - {source})) is not None:
            return (*source, *target, *rest)
    return None


def is_right(piece, cells, words):
    if [word.upper() for word in words] == [b"NO"]:
        return search(piece, cells) is None
    if len(words) % 4 != 1 or words[0].upper() != b"YES" or not all(map(bytes.isdigit, words[1:])):
        return False
    for start in range(1, len(words), 4):
        x, y, w, z = map(int, words[start : start + 4])
        if not ({(x, y), (w, z)} <= cells and attacks(piece, (x, y), (w, z))):
            return False
        cells = cells - {(x, y)}
    return len(cells) == 1


def as_input(size, piece, cells):
    lines = range(1, size + 1)
    rows = ["".join(piece if (row, col) in cells else "." for col in lines) for row in lines]
    return "\n".join([f"{size} {piece}", *rows, ""]).encode()


@pytest.mark.parametrize("piece", "RQBNK")
def test_agrees_with_brute_force(hold_against_oracle, piece):
    rng = random.Random(piece)
    for _ in range(400):
        size = rng.randint(1, 5)
        squares = list(product(range(1, size + 1), repeat=2))
        cells = frozenset(rng.choices(squares, k=rng.randint(1, 9)))
        moves = search(piece, cells)
        test_input = as_input(size, piece, cells)
        assert (check(test_input, b"NO", None, []).verdict == Verdict.AC) == (moves is None)
        words = ["NO"] if moves is None else ["YES", *moves]

        def oracle(words, cells=cells):
            return is_right(piece, cells, words)

        hold_against_oracle(rng, check, test_input, words, oracle, width=4, high=size)


@pytest.mark.parametrize("piece", "RQBNK")
def test_every_move_on_a_small_board(piece):
    for source, target in permutations(product(range(1, 6), repeat=2), 2):
        test_input = as_input(5, piece, {source, target})
        moved = check(test_input, b"YES %d %d %d %d" % (*source, *target), None, [])
        refused = check(test_input, b"NO", None, [])
        assert (moved.verdict == Verdict.AC) == attacks(piece, source, target)
        assert refused.verdict != moved.verdict


@pytest.mark.parametrize(
    ("test_input", "output"),
    [
        (b"1 N N", b"YES"),
        (b"3 R RRR ... ...", b"YES 1 1 1 3 1 3 1 2"),
        (b"3 B B.. .B. ..B", b"YES 3 3 1 1 2 2 1 1"),
        (b"3 Q Q.. Q.. Q..", b"YES 1 1 3 1 2 1 3 1"),
    ],
)
def test_one_piece_needs_no_move_and_pieces_may_jump(test_input, output):
    assert check(test_input, output, None, []).verdict == Verdict.AC


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (b"NO", "the output says NO, but one excavator can collect all the stones"),
        (b"YES 1 2 1 1 1 3 1 2", "move 2: no excavator is left at (1, 2)"),
        (b"YES 1 3 1 2 1 3 1 2", "move 2: no excavator is left at (1, 3)"),
        (b"YES 3 1 2 1", "move 1: there is no excavator at (3, 1)"),
        (b"YES 1 3 2 1", "move 1: a king cannot move from (1, 3) to (2, 1)"),
        (b"YES 1 1 1 1", "move 1: the excavator at (1, 1) must move to another square"),
        (b"YES 1 1 1 4", "move 1 of 3: expected a column from 1 to 3, found 4"),
        (b"YES 1 3 1 2", "move 2 of 3: expected a row, but the output ends"),
    ],
)
def test_names_the_first_fault(output, message):
    outcome = check(b"3 K KKK K.. ...", output, None, [])
    assert outcome.verdict == Verdict.WA
    assert outcome.message == outcome.public_message == message


def test_a_false_yes_is_named_rather_than_its_moves():
    outcome = check(b"2 B BB ..", b"YES 1 1 1 2", None, [])
    assert outcome.message == "the output says YES, but no excavator can collect all the stones"


@pytest.mark.parametrize("piece", "RQBNK")
def test_decides_the_largest_full_board(piece):
    test_input = as_input(100, piece, set(product(range(1, 101), repeat=2)))
    expected = Verdict.AC if piece == "B" else Verdict.WA
    assert check(test_input, b"NO", None, []).verdict == expected
