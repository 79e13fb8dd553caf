import subprocess
import sys
from pathlib import Path

import pytest

from checkers.outcome import Verdict
from checkers.registry import CHECKER_NAMES, NEEDS_ANSWER, check_arguments, find_checker


def test_only_the_checker_that_needs_numpy_loads_it():
    script = """
import sys
from checkers.registry import find_checker
for name in ("default", "excavation", "boardcovering", "saveordestroy"):
    find_checker(name)
    print("numpy" in sys.modules)
"""
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True)
    assert printed.split() == ["False", "False", "False", "True"]


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="'reader'; choose from default, excavation"):
        find_checker("reader")


def test_only_the_default_checker_needs_an_answer():
    assert set(NEEDS_ANSWER) == {"default"}
    assert find_checker("default")(b"", b"", None, []).verdict == Verdict.JE


@pytest.mark.parametrize("name", CHECKER_NAMES)
def test_a_bad_flag_is_named_beforehand_and_is_a_judge_error_later(name):
    check_arguments(name, [])
    with pytest.raises(ValueError, match="'bound=best'") as error:
        check_arguments(name, ["bound=best"])
    outcome = find_checker(name)(b"", b"same", b"same", ["bound=best"])
    assert (outcome.verdict, outcome.message) == (Verdict.JE, str(error.value))
