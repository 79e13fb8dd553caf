"""The bundled packages' tests, generators and validators."""

import hashlib
import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import yaml

from checkers.outcome import Verdict
from checkers.registry import find_checker

BUNDLED = Path(__file__).parents[3] / "problems" / "bundled"
NAMES = ["boardcovering", "excavation", "saveordestroy"]


def run_script(path, *args, stdin=b""):
    command = [sys.executable, "-I", "-S", path, *map(str, args)]
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


def generate(name, *args):
    result = run_script(BUNDLED / name / "generators" / "generate.py", *args)
    assert result.returncode == 0, result.stderr
    return result.stdout


def validate(name, text):
    return run_script(BUNDLED / name / "input_validators" / "validate.py", stdin=text).returncode


@cache
def all_inputs(name):
    stored = (BUNDLED / name).glob("data/*/*.in")
    inputs = {f"{path.parent.name}/{path.stem}": path.read_bytes() for path in stored}
    for test, recipe in yaml.safe_load((BUNDLED / name / "adjudge.yaml").read_text())[
        "generated"
    ].items():
        inputs[test] = generate(name, *recipe.split()[1:])
    return dict(sorted(inputs.items()))


def is_accepted(name, test_input, output):
    return find_checker(name)(test_input, output, None, []).verdict == Verdict.AC


@pytest.mark.parametrize("name", NAMES)
def test_every_input_is_valid_and_different(name):
    inputs = all_inputs(name)
    assert len(set(inputs.values())) == len(inputs) > 20
    for test, text in inputs.items():
        assert validate(name, text) == 42, test
        assert find_checker(name)(text, b"", None, []).verdict == Verdict.WA, test


@pytest.mark.parametrize("name", NAMES)
def test_every_stored_answer_is_accepted(name):
    stored = list((BUNDLED / name).glob("data/*/*.in"))
    assert stored
    for path in stored:
        assert is_accepted(name, path.read_bytes(), path.with_suffix(".ans").read_bytes()), path


@pytest.mark.parametrize(
    ("name", "args", "digest"),
    [
        ("boardcovering", "border 49 9", "21b17d904625"),
        ("excavation", "stranded 30 1", "6319c506b3f1"),
        ("saveordestroy", "random 30 1", "ddd11173234b"),
        ("saveordestroy", "column-greedy 30 1", "4fb0b66d0c64"),
    ],
)
def test_a_seed_gives_the_same_test_in_every_python(name, args, digest):
    assert hashlib.sha256(generate(name, *args.split())).hexdigest().startswith(digest)


@pytest.mark.parametrize(
    ("name", "sizes"), [("boardcovering", [3]), ("excavation", [1, 2]), ("saveordestroy", [1, 2])]
)
def test_every_kind_can_be_made_at_the_smallest_sizes(name, sizes):
    for kind in runpy.run_path(BUNDLED / name / "generators" / "generate.py")["KINDS"]:
        for size in sizes:
            assert validate(name, generate(name, kind, size, 1)) == 42, (kind, size)


BAD_INPUTS = {
    "boardcovering": [b"1 1 1 1\n", b"4 1 2 3\n", b"51 1 2 3\n", b"3 1 2 2\n", b"3 1 2 10\n"],
    "excavation": [b"0 K\n", b"1 P\nP\n", b"1 K\n.\n", b"2 K\nK.\nQ.\n", b"2 K\nK..\nK\n"],
    "saveordestroy": [b"0\n", b"1\n2\n", b"2\n1 2\n4 4\n", b"2\n0 1\n2 4\n", b"2\n1 2 3\n4\n"],
}


@pytest.mark.parametrize("name", NAMES)
def test_the_validator_is_strict(name):
    good = (BUNDLED / name / "data/sample/1.in").read_bytes()
    untidy = [b"", b"\xff", good[:-1], good + b"\n", b"0" + good, b"\xef\xbb\xbf" + good]
    untidy += [good.replace(*change) for change in ((b"\n", b"\r\n"), (b" ", b"  "))]
    for text in untidy + BAD_INPUTS[name]:
        assert validate(name, text) == 43, text


def test_excavation_has_each_piece_with_each_decision():
    inputs = all_inputs("excavation").values()
    large = [
        text for text in inputs if text.startswith(b"100 ") and len(text.replace(b".", b"")) > 999
    ]
    cases = {(text.split()[1], is_accepted("excavation", text, b"NO")) for text in large}
    assert len(cases) == 10


def test_boardcovering_has_every_colour_pattern_at_both_extreme_sizes():
    boards = [list(map(int, text.split())) for text in all_inputs("boardcovering").values()]
    cases = {(size, sum(cut % 2 for cut in cuts)) for size, *cuts in boards}
    assert cases >= {(size, odd_cuts) for size in (3, 49) for odd_cuts in range(4)}


def greedy_swap_count(test_input, form):
    """Fills cell after cell, taking each value there by way of one corner."""
    size, *values = map(int, test_input.split())
    value_at = {divmod(index, size): divmod(value - 1, size) for index, value in enumerate(values)}
    cell_of = {value: cell for cell, value in value_at.items()}
    order = sorted(value_at, key=lambda cell: cell[::-1] if form == "column" else cell)
    count = 0
    for target in reversed(order) if form == "backward" else order:
        row, column = cell_of[target]
        column_first = form == "column" or (form == "lift" and column > target[1])
        for cell in ((target[0], column) if column_first else (row, target[1]), target):
            source, other = cell_of[target], value_at[cell]
            value_at[source], value_at[cell] = other, target
            cell_of[other], cell_of[target] = source, cell
            count += source != cell
    assert all(cell == value for cell, value in value_at.items())
    return count


@pytest.mark.parametrize("form", ["row", "column", "lift", "backward"])
def test_each_form_of_the_greedy_meets_its_worst_case(form):
    inputs = all_inputs("saveordestroy")
    bundled = next(text for test, text in inputs.items() if f"{form}-greedy" in test)
    for text in [bundled, *(generate("saveordestroy", f"{form}-greedy", n, n) for n in (2, 3, 50))]:
        n = int(text.split()[0])
        assert greedy_swap_count(text, form) == 2 * n * n - n - 1 > 2 * n * (n - 1)


@pytest.mark.parametrize("kind", ["random", "shift", "reversed", "transposed"])
def test_ordinary_matrices_let_the_greedy_pass(kind):
    text = generate("saveordestroy", kind, 40)
    assert max(greedy_swap_count(text, form) for form in ("row", "column")) <= 2 * 40 * 39


def test_three_phase_routing_passes_only_the_easier_bound(tmp_path):
    source = BUNDLED / "saveordestroy/submissions/wrong_answer/three_phase.cpp"
    subprocess.run(["g++", "-o", tmp_path / "route", source], check=True)
    text = generate("saveordestroy", "random", 60)
    output = subprocess.check_output([tmp_path / "route"], input=text)
    check = find_checker("saveordestroy")
    assert check(text, output, None, ["bound=optimal"]).message.startswith("too many swaps")
    assert check(text, output, None, ["bound=three-phase"]).verdict == Verdict.AC
