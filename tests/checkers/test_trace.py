import json
import random
from dataclasses import asdict
from itertools import combinations, product

import pytest

from checkers.registry import find_checker, find_explainer
from checkers.trace import MAX_STEPS


def explain(name, given, output, answer=None, args=()):
    return find_explainer(name)(given.encode(), output.encode(), answer and answer.encode(), args)


def final_board(replay):
    board = {
        (row, column): label
        for row, labels in zip(replay.rows, replay.start, strict=True)
        for column, label in zip(replay.columns, labels, strict=True)
    }
    for step in replay.steps:
        board |= {c: label for c, label in zip(step.cells, step.labels, strict=True) if c in board}
    return board


def matrix(size, values):
    return f"{size}\n{' '.join(map(str, values))}\n"


def listed(swaps):
    return f"{len(swaps)}\n" + "".join("{} {} {} {}\n".format(*swap) for swap in swaps)


@pytest.mark.parametrize(
    ("name", "given", "output", "blames_next_step"),
    [
        ("excavation", "2 K\nKK\nK.\n", "YES 2 1 1 1 1 2 1 3", True),
        ("excavation", "2 K\nKK\nK.\n", "YES 2 1 1 1 1 2", True),
        ("excavation", "2 K\nKK\n..\n", "YES 1 2 1 1 more", False),
        ("saveordestroy", "2\n4 3\n2 1\n", "2 1 1 1 2 1 1 1 3", True),
        ("saveordestroy", "2\n4 3\n2 1\n", "1 1 1 1 2", False),
        ("boardcovering", "3 1 2 3\n", "4 7 9 10", True),
    ],
)
def test_a_step_off_the_board_is_counted(name, given, output, blames_next_step):
    replay = explain(name, given, output).replay
    assert (replay.legal_count, replay.blames_next_step) == (1, blames_next_step)


def random_case(rng, name):
    """An input, and an output that is often right for a while."""
    size = rng.randint(1, 3)

    def cell():
        return f"{rng.randint(1, size)} {rng.randint(1, size)}"

    if name == "excavation":
        piece = rng.choice("RQBNK")
        cells = piece + "".join(rng.choices(piece + "..", k=size * size - 1))
        rows = "\n".join(cells[start : start + size] for start in range(0, size * size, size))
        moves = (f"{cell()} {cell()}" for _ in range(cells.count(piece) - rng.choice([1, 1, 0, 2])))
        return f"{size} {piece}\n{rows}\n", rng.choice(["NO", f"YES {' '.join(moves)}"])
    if name == "saveordestroy":
        count = rng.randint(0, 2 * size * (size - 1) + 1)
        swaps = " ".join(f"{cell()} {cell()}" for _ in range(count + rng.choice([0, 0, -1, 1])))
        return matrix(size, rng.sample(range(1, size**2 + 1), size**2)), f"{count} {swaps}"
    starts = rng.sample(range(1, 9), 3)
    dominoes = " ".join(f"{start} {start + rng.choice([1, 3])}" for start in starts)
    return "3 {} {} {}".format(*rng.sample(range(1, 10), 3)), rng.choice(["NIE", dominoes])


@pytest.mark.parametrize("name", ["excavation", "saveordestroy", "boardcovering"])
def test_a_replay_has_a_fault_exactly_when_the_verdict_has(name):
    rng, verdicts = random.Random(7), set()
    for _ in range(600):
        given, output = random_case(rng, name)
        outcome = find_checker(name)(given.encode(), output.encode(), None, ())
        replay = explain(name, given, output).replay
        assert bool(replay.fault) == (outcome.verdict == "WA"), (given, output)
        # These two verdicts need no replay, which then shows the first step to go wrong.
        if not outcome.message.startswith(("the output", "too many")):
            assert outcome.message.startswith(replay.fault)
        assert [step.number for step in replay.steps] == list(range(1, replay.legal_count + 1))
        verdicts.add(outcome.verdict)
    assert verdicts == {"AC", "WA"}


def test_moves_are_shown_up_to_the_illegal_one():
    replay = explain("excavation", "2 K\nK.\nKK\n", "YES 2 1 1 1 2 2 2 1").replay
    assert replay.start == (("king", ""), ("king", "king"))
    assert final_board(replay) == {(1, 1): "king", (1, 2): "", (2, 1): "", (2, 2): "king"}
    assert replay.marks == ((2, 2), (2, 1))
    assert replay.fault == "move 2: no excavator is left at (2, 1)"


def test_the_first_swap_past_the_bound_is_the_illegal_one():
    replay = explain(
        "saveordestroy", "2 2 1 3 4", listed([(1, 1, 1, 2)] * 4 + [(2, 1, 2, 2)])
    ).replay
    assert (replay.legal_count, replay.allowed_count) == (4, 4)
    assert replay.marks == ((2, 1), (2, 2))
    assert replay.fault == "too many swaps: 5 swaps, at most 4 allowed"


def test_every_false_nie_gets_a_covering():
    boards = [(size, cuts) for size in (3, 5) for cuts in combinations(range(1, size**2 + 1), 3)]
    for size, cuts in [*boards[::7], (49, (1, 2, 2401)), (49, (2, 51, 99))]:
        given = "{} {} {} {}".format(size, *cuts)
        solution = explain("boardcovering", given, "NIE").solution
        assert bool(solution) == (sum(cut % 2 for cut in cuts) == 2)
        if solution:
            assert not solution.fault
            assert "" not in final_board(solution).values()


def test_every_false_no_gets_moves_that_work():
    rng, refuted = random.Random(3), 0
    for _ in range(300):
        given, _ = random_case(rng, "excavation")
        solution = explain("excavation", given, "NO").solution
        outcome = find_checker("excavation")(given.encode(), b"NO", None, ())
        assert bool(solution) == (outcome.verdict == "WA")
        if solution:
            assert sum(map(bool, final_board(solution).values())) == 1
            refuted += 1
    assert refuted > 100


@pytest.mark.parametrize(
    "fault", [(1, 1, 60, 60), (30, 30, 31, 31), (60, 2, 53, 10), (5, 1, 13, 9)]
)
def test_a_large_case_shows_a_true_window_round_the_fault(fault):
    rng, size = random.Random(5), 60
    board = {cell: str(n) for n, cell in enumerate(product(range(1, size + 1), repeat=2), 1)}
    swaps = []
    for _ in range(7000):
        row, column, other = rng.choice([1, 30, 60]), rng.randint(1, size), rng.randint(1, size)
        board[row, column], board[row, other] = board[row, other], board[row, column]
        swaps.append((row, column, row, other))
    given = matrix(size, range(1, size**2 + 1))
    replay = explain("saveordestroy", given, listed([*swaps, fault])).replay
    shown = final_board(replay)
    assert len(shown) == 64
    assert shown.keys() >= {fault[:2], fault[2:]}
    assert shown.items() <= board.items()
    assert (replay.legal_count, replay.marks) == (7000, (fault[:2], fault[2:]))
    assert len(replay.steps) <= MAX_STEPS
    assert len(json.dumps(asdict(replay))) < 60_000


@pytest.mark.parametrize(
    ("output", "answer", "args", "found", "expected"),
    [
        ("1 2\r\n3\t5 6\n", "1 2\n3 4 6\n", (), ("1·2\\r↵\n3⇥", "5", "·6↵\n"), "4"),
        ("1\xa02\n", "1 2\n", (), ("", r"1\xa02", "↵\n"), "1"),
        ("\ufeffok", "ok", (), ("", r"\ufeffok", ""), "ok"),
        ("YЕS", "YES", (), ("", r"Y\u0415S", ""), "YES"),
        ("żół", "żal", (), ("", "żół", ""), "żal"),
        ("1 \n", "1\n", ("space_change_sensitive",), ("1", "·", "↵\n"), "↵\n"),
        ("1\n", "1\n2\n", (), ("1↵\n", "", ""), "2"),
        ("1.01 2", "1 3", ("float_tolerance", "0.1"), ("1.01·", "2", ""), "3"),
    ],
)
def test_a_difference_is_made_visible(output, answer, args, found, expected):
    difference = explain("default", "", output, answer, args).difference
    assert (difference.found.before, difference.found.token, difference.found.after) == found
    assert difference.expected.token == expected


def test_a_long_token_is_shown_where_it_parts():
    start = "a\n" * 10 + "7" * 100_000
    difference = explain("default", "", f"{start}1{'7' * 999}", f"{start}2{'7' * 999}").difference
    assert (difference.found.line, difference.found.before[0]) == (11, "…")
    assert "1" in difference.found.token
    assert "2" in difference.expected.token
    assert len(json.dumps(asdict(difference))) < 2000
    assert explain("default", "", "A  b", "a b").difference is None
