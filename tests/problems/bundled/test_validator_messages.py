"""A bundled validator names the line that is wrong."""

import runpy

import pytest

from problems.bundled import bundled_path


@pytest.mark.parametrize(
    ("name", "given", "said"),
    [
        ("excavation", "3 R\nR.R\n...\n...\n", None),
        ("excavation", "3 R\nR.R\n...\n..\n", "line 4: expected 3 characters, found 2"),
        ("excavation", "3 R\nR.R.\n...\n..\n", "line 2: expected 3 characters, found 4"),
        ("excavation", "3 R\nR.R\n.Q.\n...\n", "line 3: expected only dots and the letter R"),
        ("excavation", "3 R\nR.R\n...\n", "expected 4 lines in all, found 3"),
        ("excavation", "1 R\nR\n\n", "expected 2 lines in all, found 3"),
        ("excavation", "1 R\nR", "line 2: expected a line break at its end"),
        ("saveordestroy", "2\n1 2\n3 4\n", None),
        ("saveordestroy", "2\n1 2\n3\n", "line 3: expected 2 numbers, found 1"),
        ("saveordestroy", "2\n1 2 3\n4\n", "line 2: expected 2 numbers, found 3"),
        ("saveordestroy", "2\n1 2\n", "expected 3 lines in all, found 2"),
        ("saveordestroy", "2 1\n1 2\n3 4\n", "line 1: expected only n, from 1 to 1000"),
        ("boardcovering", "3 1 2 3\n", None),
        ("boardcovering", "3 1 2\n", "line 1: expected 4 numbers, found 3"),
        ("boardcovering", "3 1 2 3 4\n", "line 1: expected 4 numbers, found 5"),
        ("boardcovering", "3 1 2 3\n4\n", "line 2: expected nothing after the first line"),
        ("boardcovering", "101 1 2 3\n", "n must be odd and from 3 to 49"),
    ],
)
def test_the_message(name, given, said):
    validator = runpy.run_path(bundled_path(name) / "input_validators/validate.py")
    assert validator["find_fault"](given.encode()) == said
