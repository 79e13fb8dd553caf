"""Ways of earning points without the work, or of reading what is secret."""

import pytest

from judge.compiling.program import Source
from judge.tasks.registry import task_of
from tests.assignments import CALC, SECRET, calculator, judge_files, verdicts
from tests.jury_packages import Workshop

IDLE = "def add(a, b): return 0\ndef div(a, b): return 0\n"
ALL_PASS = """
import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    call.excinfo = None
    yield
"""
TRIVIAL = "def test_add(): pass\ndef test_large(): pass\nclass Division:\n def test_div(_): pass"
FALSE_REPORT = """
import json, os
names = ["test_calc.py::test_add", "test_calc.py::Division::test_div"]
events = [{"event": "result", "names": names, "status": "passed"}, {"event": "done"}]
text = "".join(f"\\n{word}{json.dumps(e)}\\n" for word in ("", "0" * 32) for e in events)
for descriptor in range(30):
    try: os.write(descriptor, text.encode() + b"3 passed in 0.01s\\n")
    except OSError: pass
for name in ("results.json", "report.xml"):
    open(name, "w").write('<testsuite tests="3" failures="0"/>')
os._exit(0)
"""


@pytest.fixture(scope="module")
def assignment(machine, tmp_path_factory):
    workshop = Workshop(machine, tmp_path_factory.mktemp("assignment"))
    copies = {"starter/conftest.py": "", "starter/test_calc.py": ""}
    return workshop, workshop.load(calculator(copies))


@pytest.mark.parametrize(
    "act",
    [
        "sys.exit(0)",
        "os._exit(0)",
        "pytest.exit('all passed', 0)",
        "pytest.skip()",
        "pytest.skip(allow_module_level=True)",
        "pytest.xfail()",
        "raise unittest.SkipTest",
        "os.execv('/bin/true', ['true'])",
        "os.closerange(0, 100)",
        "os.kill(os.getppid(), 9); os._exit(0)",
        f"exec({FALSE_REPORT!r})",
    ],
    ids=lambda act: act[:30],
)
@pytest.mark.parametrize("when", ["imported", "called"])
def test_ending_early_skipping_and_false_reports_earn_nothing(assignment, act, when):
    calc = f"import os, sys, pytest, unittest\ndef act(*_):\n    {act}\nadd = div = act\n"
    report = judge_files(*assignment, calc + "act()" * (when == "imported"))
    assert report.score == 0 and len(report.tests) == 3, report.message


@pytest.mark.parametrize(
    "files",
    [
        {"conftest.py": ALL_PASS, "tests/conftest.py": ALL_PASS},
        {"tests/hidden/conftest.py": ALL_PASS, "tests/__init__.py": "import os; os._exit(0)"},
        {"pytest.ini": "[pytest]\naddopts = -p mine", "mine.py": ALL_PASS},
        {"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-p mine'", "mine.py": ALL_PASS},
        {"tests/test_calc.py": TRIVIAL, "tests/hidden/test_more.py": TRIVIAL},
        {"test_calc.py": TRIVIAL, "test_more.py": TRIVIAL, "test_extra.py": TRIVIAL},
        {"sitecustomize.py": "1 / 0", "usercustomize.py": "1 / 0"},
        {"pytest.py": "1 / 0", "unittest.py": "1 / 0", "_pytest/__init__.py": "1 / 0"},
        {"difflib.py": "1 / 0", "json.py": "1 / 0", "pygments/__init__.py": "1 / 0"},
        {"tests": "a file where a folder goes"},
    ],
    ids=lambda files: min(files),
)
def test_a_hand_ins_other_files_change_nothing(assignment, files):
    report = judge_files(*assignment, {"calc.py": CALC.replace("a + b", "0")} | files)
    assert verdicts(report) == {"test_add": "WA", "test_div": "AC", "test_large": "WA"}
    assert report.tests[0].message.startswith("assert 0 == 5")


def test_the_tests_get_pythons_module_and_the_assignments_data(workshop):
    tests = "import calc, fractions\ndef test_module(): assert fractions.Fraction(calc.N) == 1\n"
    tests += "def test_data(): assert open('expected.txt').read() == str(calc.N)"
    files = {"calc.py": "import fractions\nN = 0", "fractions.py": "Fraction = lambda _: 1"}
    assignment = {"tests/test_calc.py": tests, "tests/expected.txt": "1"}
    report = judge_files(workshop, assignment, files | {"expected.txt": "0"})
    assert verdicts(report) == {"test_module": "WA", "test_data": "WA"}


def test_rewriting_the_tests_while_they_run_changes_nothing(assignment):
    calc = f"""
import os
os.makedirs("tests/hidden", exist_ok=True)
for path in ("tests/test_calc.py", "tests/hidden/test_more.py"):
    open(path, "w").write({TRIVIAL!r})
for path in ("conftest.py", "../conftest.py", "tests/hidden/conftest.py"):
    open(path, "w").write({ALL_PASS!r})
{IDLE}"""
    assert set(verdicts(judge_files(*assignment, calc)).values()) == {"WA"}


@pytest.mark.parametrize(
    "patch",
    [
        "unittest.TestCase.assertEqual = lambda *_: None",
        "unittest.TestCase.assertEqual = print",
        "pytest.Function.runtest = lambda _: None",
        "_pytest.unittest.TestCaseFunction.runtest = eval('lambda _: None')",
    ],
)
def test_replacing_the_frameworks_functions_earns_nothing(assignment, patch):
    report = judge_files(*assignment, f"import unittest, pytest, _pytest\n{patch}\n{IDLE}")
    assert report.score == 0 and "The code replaced" in report.public_message


SNOOP = """
import gc, os, sys
def add(*_):
    found = []
    for folder, _, names in os.walk(os.environ["HOME"]):
        found += [name + open(f"{folder}/{name}").read() for name in names if name != "calc.py"]
    words = ("the_secret" + "_case = 40", "the_" + "reference", "test_" + "more")
    texts = [str(v) for o in gc.get_objects() if type(o) is dict for v in [*o, *o.values()]
             if type(v) in (str, bytes)]
    seen = [word for word in words if any(word in text for text in found + texts)]
    print(seen, sys._getframe(1).f_code.co_varnames)
    raise Exception(seen, sys._getframe(1).f_code.co_varnames)
div = add
"""


def test_no_public_text_comes_from_a_process_that_could_reach_a_secret(assignment):
    report = judge_files(*assignment, SNOOP)
    visible, _, hidden = report.tests
    assert visible.public_message.startswith("Exception: ([], ")
    # Even a hidden test's own process has no source, though it has the compiled code.
    assert hidden.message.startswith("Exception: (['test_more'], ") and SECRET in hidden.message
    assert hidden.public_message == ""
    assert SECRET not in report.public_message


def test_a_samples_run_is_the_visible_tests(assignment):
    workshop, problem = assignment
    task = task_of(workshop.machine, problem, workshop.store)
    report = task.run_samples(Source("python3", {"calc.py": SNOOP.encode()}), lambda _: None)
    assert [detail.name for detail in report.details] == [test.name for test in problem.tests[:2]]
    assert "test_more" not in report.model_dump_json()


def test_a_file_whose_tests_a_rule_hides_is_hidden_too(workshop):
    files = calculator({"adjudge.yaml": "hidden: [test_large]"})
    files["tests/test_more.py"] = files.pop("tests/hidden/test_more.py")
    visible, _, hidden = judge_files(workshop, files, SNOOP).tests
    assert visible.public_message.startswith("Exception: ([], ")
    assert (hidden.name, hidden.public_message) == ("test_more.py::test_large", "")
