import random

import pytest

from checkers.default import check, explain
from checkers.outcome import Verdict

ANSWER = b"1 2\n3\n"


def accepts(output, answer, flags):
    return check(b"", output, answer, flags.split()).verdict is Verdict.AC


@pytest.mark.parametrize(
    ("output", "accepted_by"),
    [
        (b"1 2\r\n3", "line_break inner_space line_change"),
        (b"1 2 \n3\t\n", "line_break inner_space"),
        (b"1 2\n3\n\n\n", "line_break inner_space"),
        (b"1  2\n3\n", "line_break"),
        (b"\n 1 2\n\n3\n", "line_break"),
        (b"1 2 3\n", ""),
        (b"1\n2\n3\n", ""),
        (b"1 2\n4\n", ""),
        (b"", ""),
    ],
)
def test_what_each_layout_forgives(output, accepted_by):
    layouts = ("line_break", "inner_space", "line_change")
    found = [name for name in layouts if accepts(output, ANSWER, f"{name}_sensitive")]
    assert found == accepted_by.split()


def trimmed(text):
    return [line.rstrip() for line in text.rstrip().split(b"\n")]


def rows(text):
    return [line.split() for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize(
    ("flag", "form"),
    [
        ("line_break_sensitive", rows),
        ("inner_space_sensitive", trimmed),
        ("line_change_sensitive", bytes.splitlines),
        ("ignore_line_order", lambda text: sorted(rows(text))),
        ("ignore_token_order", lambda text: sorted(text.split())),
    ],
)
def test_each_flag_agrees_with_its_plain_definition(flag, form):
    rng, accepted = random.Random(1), 0
    for _ in range(3000):
        output, answer = (
            b"".join(rng.choices([b"a", b"b", b" ", b"\n", b"\r\n"], k=rng.randrange(6)))
            for _ in range(2)
        )
        assert accepts(output, answer, flag) == (form(output) == form(answer)), (output, answer)
        accepted += output != answer and form(output) == form(answer)
        explain(b"", output, answer, [flag])
    assert accepted > 20


def test_a_layout_goes_with_a_tolerance():
    flags = "line_break_sensitive float_tolerance 0.1"
    assert accepts(b"1.01  2\n3", ANSWER, flags)
    assert not accepts(b"1.01\n2 3", ANSWER, flags)


@pytest.mark.parametrize(
    ("output", "flag", "message"),
    [
        (b"1 \n2\n3", "inner_space_sensitive", 'line 1, column 2: expected " ", found "\\n"'),
        (b"1 2 3", "line_break_sensitive", 'line 1, column 5: expected "\\n", found "3"'),
        (b"1  2\n4", "inner_space_sensitive", 'line 2, column 1: expected "3", found "4"'),
        (b"3\n", "ignore_line_order", 'the line "1 2" is missing'),
        (b"3 3", "ignore_token_order", 'the token "3" is not in the answer, or not as often'),
    ],
)
def test_the_staff_see_the_difference_and_the_solver_no_part_of_the_answer(output, flag, message):
    outcome = check(b"", output, ANSWER, [flag])
    assert outcome.message == message
    assert '"' not in outcome.public_message


def test_an_order_cannot_be_ignored_under_a_tolerance():
    outcome = check(b"", b"", b"", ["ignore_line_order", "float_tolerance", "1"])
    assert outcome.message == "ignore_line_order cannot be used with float_tolerance"
