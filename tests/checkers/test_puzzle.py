"""What holds for all three special checkers."""

import random
import tracemalloc
from codecs import BOM_UTF8

import pytest

from checkers.outcome import Verdict
from checkers.registry import find_checker

SOLVED = [
    ("excavation", b"2 K\nK.\nKK\n", b"YES\n2 2 2 1\n2 1 1 1\n"),
    ("saveordestroy", b"2\n4 2\n3 1\n", b"3\n1 1 1 2\n1 2 2 2\n1 1 1 2\n"),
    ("boardcovering", b"3 1 2 3\n", b"4 7\n5 8\n6 9\n"),
]
IMPOSSIBLE = [
    ("excavation", b"3 B\nB..\nB..\n..B\n", b"NO\n"),
    ("boardcovering", b"7 25 32 40\n", b"NIE\n"),
]
SAVED_FORMS = {
    "as it is": lambda text: text,
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "BOM": lambda text: BOM_UTF8 + text,
    "trailing blanks": lambda text: text.replace(b"\n", b" \t\n") + b"\n\n",
    "no last newline": bytes.rstrip,
    "one line": lambda text: text.replace(b"\n", b" "),
}


def over(cases):
    checkers = [pytest.param(find_checker(name), *files, id=name) for name, *files in cases]
    return pytest.mark.parametrize(("check", "test_input", "output"), checkers)


def each_word_replaced(text, replace):
    words = text.split()
    for index, word in enumerate(words):
        yield b" ".join([*words[:index], replace(word), *words[index + 1 :]])


@over(SOLVED + IMPOSSIBLE)
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_layout_and_letter_case_do_not_matter(check, test_input, output, form):
    save = SAVED_FORMS[form]
    for text in (output, output.lower(), output.title()):
        assert check(save(test_input), save(text), save(text), []).verdict == Verdict.AC


@over(SOLVED + IMPOSSIBLE)
def test_cut_off_and_surplus_output_is_wrong(check, test_input, output):
    cut_off = [output[:length] for length in range(len(output) - 1)]
    surplus = [output + extra for extra in (b"1", b"\x00", b"NO", output)]
    for text in cut_off + surplus:
        assert check(test_input, text, None, []).verdict == Verdict.WA, text


@over(SOLVED)
@pytest.mark.parametrize("offset", [2**8, 2**16, 2**32, 2**64, -(2**32), 10**18, 10**300])
def test_huge_numbers_do_not_wrap(check, test_input, output, offset):
    def shifted(word):
        return b"%d" % (int(word) + offset) if word.isdigit() else b"4294967296"

    for text in each_word_replaced(output, shifted):
        assert check(test_input, text, None, []).verdict == Verdict.WA, text


@over(SOLVED + IMPOSSIBLE)
@pytest.mark.parametrize("junk", [b"SECRET", b"1SECRET\x1b[2J\xff\x00", b"SECRET" * 1000])
def test_text_is_quoted_safely_and_never_in_public(check, test_input, output, junk):
    for text in [*each_word_replaced(output, lambda _: junk), output + junk]:
        outcome = check(test_input, text, None, [])
        assert outcome.verdict == Verdict.WA
        assert "SECRET" in outcome.message
        assert outcome.message.isprintable() and len(outcome.message) < 200
        assert "expected" in outcome.public_message and "SECRET" not in outcome.public_message


@over(SOLVED + IMPOSSIBLE)
def test_binary_files_are_blamed_on_their_maker(check, test_input, output):
    rng = random.Random(1)
    for _ in range(200):
        noise = rng.randbytes(rng.randrange(5, 60))
        assert check(test_input, noise, None, []).verdict == Verdict.WA
        assert check(noise, output, None, []).verdict == Verdict.JE


@over(SOLVED)
@pytest.mark.parametrize("filler", [b"1", b"0", b" ", b"\x00", b"1 ", b"x "])
def test_a_flood_is_rejected_without_copying_it(check, test_input, output, filler):
    flood = output.split()[0] + b" " + filler * 2**24
    tracemalloc.start()
    try:
        outcome = check(test_input, flood, None, [])
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert outcome.verdict == Verdict.WA
    assert peak_bytes < 2**23


@over(SOLVED + IMPOSSIBLE)
def test_only_the_decision_of_the_jury_is_compared(check, test_input, output):
    for answer in (None, b"", b"\r\n", output.split()[0] + b" and nonsense"):
        assert check(test_input, output, answer, []).verdict == Verdict.AC


@over(SOLVED + IMPOSSIBLE)
def test_a_jury_that_disagrees_is_a_judge_error(check, test_input, output):
    answers = [b"YES", b"1 2"] if output.strip() in (b"NO", b"NIE") else [b"no", b"NIE"]
    for answer in [*answers, b"maybe"]:
        for text in (output, answer):
            outcome = check(test_input, text, answer, [])
            assert outcome.verdict == Verdict.JE
            assert outcome.public_message == "the jury's answer is wrong"


@pytest.mark.parametrize(
    ("name", "test_input", "cause"),
    [
        ("excavation", b"", "expected N, but the input ends"),
        ("excavation", b"101 K", "expected N from 1 to 100, found 101"),
        ("excavation", b"1 P P", 'expected one of R, Q, B, N and K, found "P"'),
        ("excavation", b"2 K K. Q.", 'row 2: expected 2 characters, each K or a dot, found "Q."'),
        ("excavation", b"2 K K.. K.", 'row 1: expected 2 characters, each K or a dot, found "K.."'),
        ("excavation", b"1 K .", "the board has no excavator"),
        ("excavation", b"1 K K K", 'expected nothing after row 1, found "K"'),
        ("saveordestroy", b"1001", "expected n from 1 to 1000, found 1001"),
        ("saveordestroy", b"1", "row 1: expected a value, but the input ends"),
        ("saveordestroy", b"2 1 2 3 5", "row 2: expected a value from 1 to 4, found 5"),
        ("saveordestroy", b"2 1 2 3 3", "3 occurs more than once"),
        ("saveordestroy", b"1 1 1", 'expected nothing after row 1, found "1"'),
        ("boardcovering", b"4 1 2 3", "n must be odd, but is 4"),
        ("boardcovering", b"51 1 2 3", "expected n from 3 to 49, found 51"),
        ("boardcovering", b"3 1 2 1", "the three cut squares must differ"),
        ("boardcovering", b"3 1 2 10", "expected a cut square from 1 to 9, found 10"),
        ("boardcovering", b"3 1 2 3 4", 'expected nothing after the third cut square, found "4"'),
    ],
)
def test_an_invalid_input_is_a_judge_error(name, test_input, cause):
    outcome = find_checker(name)(test_input, b"0", None, [])
    assert outcome.verdict == Verdict.JE
    assert outcome.message == f"the test's input is invalid: {cause}"
    assert outcome.public_message == "the test's input is invalid"
