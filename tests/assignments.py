"""Small unit-test assignments, given as {path: text}."""

from textwrap import dedent

from judge.compiling.program import Source
from judge.engine import judge_source

CALC = "def add(a, b):\n    return a + b\n\ndef div(a, b):\n    return a / b\n"
WRONG_CALC = CALC.replace("a + b", "a - b")
SECRET = "the_secret_case"


def calculator(files=None):
    """Two visible tests worth 1 each, and a hidden one worth 3."""
    return {
        "statement.md": "# Calculator\n\nWrite `add` and `div`.\n",
        "adjudge.yaml": "points: {hidden: 3}\nlimits: {time_limit: 2}\n",
        "starter/calc.py": "def add(a, b):\n    pass\n",
        "solution/calc.py": f"# the_reference\n{CALC}",
        "tests/test_calc.py": dedent("""\
            import unittest
            from calc import add, div

            def test_add():
                assert add(2, 3) == 5

            class Division(unittest.TestCase):
                def test_div(self):
                    self.assertEqual(div(6, 3), 2)
            """),
        "tests/hidden/test_more.py": dedent(f"""\
            from calc import add

            def test_large():
                {SECRET} = 40
                assert add({SECRET}, 2) == 42
            """),
        **(files or {}),
    }


def judge_files(workshop, problem, files):
    """A text stands for calc.py."""
    if isinstance(problem, dict):
        problem = workshop.load({path: text and dedent(text) for path, text in problem.items()})
    files = {"calc.py": files} if isinstance(files, str) else files
    source = Source("python3", {path: dedent(text).encode() for path, text in files.items()})
    return judge_source(workshop.machine, problem, workshop.store, source)


def verdicts(report):
    """By the last part of each test's name."""
    assert report.tests, report.message
    return {test.name.rpartition("::")[2]: test.verdict for test in report.tests}


def message_of(report, name):
    [message] = [test.message for test in report.tests if test.name.endswith(f"::{name}")]
    return message
