"""The Kattis output validator's protocol, and reading words.

The programs in this folder run on other judges, often under PyPy, so they keep to Python 3.6 and
its standard library. Tests hold them to the verdicts of Adjudge's own checkers.
"""

import codecs
import sys
from itertools import chain
from pathlib import Path

MAX_DIGITS = 18


class WrongAnswerError(Exception):
    pass


def require(condition, message):
    if not condition:
        raise WrongAnswerError(message)


class Words:
    def __init__(self, stream):
        first = stream.readline()
        first = first[len(codecs.BOM_UTF8) :] if first.startswith(codecs.BOM_UTF8) else first
        self._words = chain.from_iterable(line.split() for line in chain([first], stream))

    def word(self):
        """Empty at the end."""
        return next(self._words, b"")

    def number(self, low, high):
        return as_number(self.word(), low, high)


def as_number(word, low, high):
    if not (word.isdigit() and len(word) <= MAX_DIGITS and low <= int(word) <= high):
        raise WrongAnswerError(f"expected a number from {low} to {high}, found {word[:20]!r}")
    return int(word)


def validate(check):
    """`check` takes the input's words, the output's and the flags."""
    input_path, _, feedback, *flags = sys.argv[1:]
    output = Words(sys.stdin.buffer)
    try:
        with Path(input_path).open("rb") as given:
            check(Words(given), output, flags)
        require(not output.word(), "the output goes on after the answer")
    except WrongAnswerError as fault:
        Path(feedback, "judgemessage.txt").write_text(f"{fault}\n")
        sys.exit(43)
    sys.exit(42)
