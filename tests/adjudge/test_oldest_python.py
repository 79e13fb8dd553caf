"""What goes wrong only on Debian 12's Python 3.11.2, which the tests may not be running on."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
FOLDERS = ("adjudge", "checkers", "judge", "problems", "web")
# An escape, a class, or either end of a group.
PIECE = re.compile(r"\\.|\[\^?(?:\\.|[^][])+\]|\((?:\?>)?|\)(?:(?:[?*+]|\{[\d,]+\})\+)?")


def repeats_a_plain_group_possessively(line):
    opened = []
    for piece in PIECE.findall(line):
        if piece[0] == "(":
            opened.append(piece)
        elif piece[0] == ")" and (opened.pop() if opened else "") != "(?>" and piece != ")":
            return True
    return False


def test_a_group_that_is_repeated_possessively_is_atomic():
    """There a plain group keeps what its failed last turn took, so `1e` was read as a number."""
    assert repeats_a_plain_group_possessively(r"\d++(?:e[()]?\d++)?+")
    assert not repeats_a_plain_group_possessively(r"\d++(?>e[()]?\d++)?+")
    assert not [
        f"{path}: {line}"
        for folder in FOLDERS
        for path in (CHECKOUT / folder).rglob("*")
        if path.suffix in (".py", ".toml")
        for line in path.read_text().splitlines()
        if repeats_a_plain_group_possessively(line)
    ]
