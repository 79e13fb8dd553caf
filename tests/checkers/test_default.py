import random
import re
import tracemalloc

import pytest

from checkers import default, tokens
from checkers.default import check, parse_flags
from checkers.outcome import Verdict

AC, WA = Verdict.AC, Verdict.WA


@pytest.mark.parametrize(
    ("output", "answer", "flags", "verdict"),
    [
        (b"", b"", "", AC),
        (b" \r\n", b"", "", AC),
        (b"\va\f\tB\r\n\r\n", b"A b", "", AC),
        (b"a\x1cb", b"a b", "", WA),
        (b"a\xa0b", b"a b", "", WA),
        (b"a\x00b", b"a", "", WA),
        ("É".encode(), "é".encode(), "", WA),
        (b"1.0", b"1", "", WA),
        (b"1 2", b"12", "", WA),
        (b"yes", b"YES", "case_sensitive", WA),
        (b"YES\r\n", b"YES", "case_sensitive", AC),
        (b"yes\n", b"YES\n", "space_change_sensitive", AC),
        (b"a", b"a\n", "space_change_sensitive", WA),
        (b" a", b"a", "space_change_sensitive", WA),
        (b"a\tb", b"a b", "space_change_sensitive", WA),
        (b"1.0 x\n", b"1 X\n", "space_change_sensitive float_tolerance 0", AC),
        (b"100.5", b"100", "float_absolute_tolerance 0.5", AC),
        (b"101", b"100", "float_absolute_tolerance 0.5", WA),
        (b"-150", b"-100", "float_relative_tolerance 0.5", AC),
        (b"100", b"50", "float_relative_tolerance 0.5", WA),
        (b"1e-9", b"0", "float_relative_tolerance 0.5", WA),
        (b"0.4 140", b"0 100", "float_tolerance .5", AC),
        (b"+.1E1 1.", b"1 1", "float_tolerance 0", AC),
        (b"1.4", b"1", "float_tolerance 0.1 float_absolute_tolerance 0.5", AC),
        (b"nan", b"1", "float_tolerance 1", WA),
        (b"1_0", b"10", "float_tolerance 1", WA),
        (b"0x10", b"16", "float_tolerance 1", WA),
        (b"1e", b"1", "float_tolerance 1", WA),
        (b"2e999", b"1e999", "float_tolerance 1", WA),
        (b"INF NaN", b"inf nan", "float_tolerance 1", AC),
        (b"infinity", b"inf", "float_tolerance 1", WA),
    ],
)
def test_verdict(output, answer, flags, verdict):
    assert check(b"", output, answer, flags.split()).verdict == verdict


@pytest.mark.parametrize("value", [[], ["-1"], ["nan"], ["1,5"], ["case_sensitive"], ["\udcff"]])
def test_a_tolerance_needs_a_number(value):
    with pytest.raises(ValueError, match="float_tolerance must be followed by a number"):
        parse_flags(("float_tolerance", *value))


@pytest.mark.parametrize(
    ("output", "flags", "position", "detail"),
    [
        (b"one\n\n tree", "", "line 3, column 2", 'expected "two", found "tree"'),
        (b"one ", "", "line 1, column 5", 'expected "two", but the output ends'),
        (b"one two\n3", "", "line 2, column 1", 'expected the end of the output, found "3"'),
        (b"one \x1b[m\xff", "", "line 1, column 5", r'expected "two", found "\x1b[m\xff"'),
        (b"one\r\n", "space_change_sensitive", "line 1, column 4", r'expected "\n", found "\r"'),
    ],
)
def test_only_the_private_message_quotes_tokens(output, flags, position, detail):
    outcome = check(b"", output, b"one\ntwo\n", flags.split())
    assert outcome.message == f"{position}: {detail}"
    assert outcome.public_message == f"the first difference is at {position}"


def test_long_tokens_are_quoted_where_they_part():
    outcome = check(b"", b"7" * 4001 + b"a", b"7" * 4001 + b"b", [])
    assert outcome.message.endswith('expected "...7b", found "...7a"')


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["float_tolerance", "0.1"], ["space_change_sensitive"]])
def test_memory_does_not_grow_with_the_number_of_tokens(flags):
    answer = b"12345678901234567890.5\n" * 400_000
    output = answer + b"surplus"
    tracemalloc.start()
    try:
        outcome = check(b"", output, answer, flags)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert outcome.public_message.endswith("line 400001, column 1")
    assert peak_bytes < len(answer) / 3


def first_wrong_offset(output, answer, flags):
    """The format's rules, applied to whole files in the plainest way."""
    pattern = rb"[^ \t-\r]+|[ \t-\r]" if "space_change_sensitive" in flags else rb"[^ \t-\r]+"
    number = re.compile(rb"[+-]?(\d*\.\d+|\d+\.?)([eE][+-]?\d+)?").fullmatch
    expected = re.findall(pattern, answer)
    for match in re.finditer(pattern, output):
        if not expected:
            return match.start()
        found, target = match[0], expected.pop(0)
        if "float_tolerance" in flags and number(target):
            limit = 0.25 * max(1, abs(float(target)))
            agrees = number(found) and abs(float(found) - float(target)) <= limit
        else:
            agrees = (
                found == target if "case_sensitive" in flags else found.upper() == target.upper()
            )
        if not agrees:
            return match.start()
    return len(output) if expected else None


@pytest.mark.parametrize("block_bytes", [1, 3, 8, 1000])
def test_agrees_with_a_plain_comparison_wherever_blocks_are_cut(monkeypatch, block_bytes):
    monkeypatch.setattr(tokens, "BLOCK_BYTES", block_bytes)
    monkeypatch.setattr(default, "BLOCK_BYTES", block_bytes)
    rng = random.Random(block_bytes)
    alike = [
        [b" ", b"\n", b"\r\n", b"      "],
        [b" 1", b" 1.1", b" 1e0", b" 2", b" 1.e"],
        [b" yes", b" YES", b" a-longer-word", b"\xff"],
    ]
    choices = [["case_sensitive"], ["space_change_sensitive"], ["float_tolerance", "0.25"]]
    accepted = 0
    for _ in range(2000):
        flags = [word for flag in choices if rng.random() < 0.4 for word in flag]
        kinds = rng.choices(alike, k=rng.randrange(12))
        pieces = [rng.choice(kind) for kind in kinds]
        answer = b"".join(pieces)
        output = b"".join(
            rng.choice([b"", *kind]) if rng.random() < 0.3 else piece
            for piece, kind in zip(pieces, kinds, strict=True)
        )
        outcome = check(b"", output, answer, flags)
        offset = first_wrong_offset(output, answer, flags)
        if offset is None:
            assert outcome.verdict == AC, (output, answer, flags)
            accepted += 1
        else:
            lines = output[:offset].split(b"\n")
            assert outcome.verdict == WA, (output, answer, flags)
            assert outcome.message.startswith(f"line {len(lines)}, column {len(lines[-1]) + 1}:")
    assert 400 < accepted < 1600
