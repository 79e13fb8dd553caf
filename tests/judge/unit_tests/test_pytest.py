"""What honest hand-ins get from pytest and unittest, in the real sandbox."""

from textwrap import dedent

import pytest

from judge.machine import Machine
from judge.settings import JudgeSettings
from tests.assignments import CALC, WRONG_CALC, calculator, judge_files, message_of, verdicts


def only(tests, **others):
    return {"tests/test_calc.py": tests, "adjudge.yaml": "limits: {time_limit: 2}", **others}


def test_each_test_has_its_name_points_and_assertion(workshop):
    problem = workshop.load(calculator())
    right = judge_files(workshop, problem, CALC)
    assert (right.verdict, right.score, right.max_score) == ("AC", 5, 5)
    wrong = judge_files(workshop, problem, WRONG_CALC.replace("a / b", "print('hm') or a // 0"))
    assert [(test.name, test.verdict) for test in wrong.tests] == [
        ("test_calc.py::test_add", "WA"),
        ("test_calc.py::Division::test_div", "RTE"),
        ("hidden/test_more.py::test_large", "WA"),
    ]
    assert message_of(wrong, "test_add") == (
        "assert -1 == 5\n +  where -1 = add(2, 3)\n"
        "At tests/test_calc.py, line 5, in test_add:\n    assert add(2, 3) == 5"
    )
    crash = message_of(wrong, "test_div")
    assert crash.startswith("ZeroDivisionError") and "At calc.py, line 5, in div:" in crash
    assert crash.endswith("It printed:\nhm")
    assert "assert add(the_secret_case, 2) == 42" in message_of(wrong, "test_large")
    half = judge_files(workshop, problem, CALC.replace("a / b", "0"))
    assert [(g.name, g.score, g.max_score) for g in half.groups] == [
        ("visible", 1, 2),
        ("hidden", 3, 3),
    ]


def test_the_usual_ways_of_writing_tests(workshop):
    tests = """
        import asyncio, io, multiprocessing, runpy, subprocess, sys, unittest
        from pathlib import Path
        from unittest import mock
        import pytest
        import calc
        from helpers import TWO
        from shapes.square import area
        from tests.helpers import TWO as ALSO_TWO

        @pytest.mark.parametrize("a, b", [(1, 1), (2, 0)])
        def test_cases(a, b):
            assert calc.add(a, b) == a + b

        def test_fixtures(three, tmp_path, capsys, monkeypatch):
            (tmp_path / "note").write_text("x")
            print(area(three))
            assert capsys.readouterr().out == "9\\n" and TWO == ALSO_TWO

        def test_data():
            here = Path(__file__).parent
            paths = ["data/n.txt", here / "data/n.txt", here.parent / "data/n.txt"]
            paths += ["m.txt", "tests/m.txt", here / "m.txt"]
            assert {open(path).read() for path in paths} == {"7"}

        @pytest.mark.parametrize("python", [sys.executable, "python", "python3"], ids="abc")
        def test_script(python):
            for script in ("main.py", Path(__file__).parent / "main.py"):
                done = subprocess.run([python, script], input=b"4", capture_output=True)
                assert done.stdout == b"8\\n"

        def test_input(capsys):
            with mock.patch("builtins.input", return_value="5"):
                runpy.run_path("main.py", run_name="__main__")
            assert capsys.readouterr().out == "10\\n"

        async def test_async(three):
            assert await asyncio.sleep(0, calc.add(three, 1)) == 4

        def test_processes():
            with multiprocessing.Pool(2) as pool:
                assert pool.starmap(calc.add, [(1, 2)]) == [3]

        class TestPlain:
            def test_raises(self):
                with pytest.raises(ZeroDivisionError):
                    calc.div(1, 0)

        class Old(unittest.IsolatedAsyncioTestCase):
            async def asyncSetUp(self):
                self.one = 1

            async def test_awaits(self):
                self.assertEqual(calc.add(self.one, 1), 2)

        class Parts(unittest.TestCase):
            def test_subtests(self):
                for n in (0, 1):
                    with self.subTest(n=n):
                        self.assertEqual(calc.add(n, n), 2 * n)
    """
    problem = workshop.load(
        {
            "tests/test_calc.py": dedent(tests),
            "tests/helpers.py": "TWO = 2",
            "tests/conftest.py": "import pytest\n@pytest.fixture\ndef three(): return 3",
            "tests/m.txt": "7",
            "tests/hidden/test_calc.py": "from helpers import TWO\ndef test_too(three): pass",
            "data/n.txt": "7",
        }
    )
    files = {
        "main.py": "from calc import add\nn = int(input())\nprint(add(n, n))",
        "shapes/__init__.py": "",
        "shapes/square.py": "def area(side): return side * side",
    }
    right = judge_files(workshop, problem, files | {"calc.py": CALC})
    assert (right.verdict, right.score) == ("AC", 14), right.message
    wrong = judge_files(workshop, problem, files | {"calc.py": WRONG_CALC})
    passed = {name for name, verdict in verdicts(wrong).items() if verdict == "AC"}
    assert passed == {"test_cases[2-0]", "test_fixtures", "test_data", "test_raises", "test_too"}
    assert message_of(wrong, "test_subtests").startswith("Subtest (n=1): AssertionError: 0 != 2")


MISHAPS = """
    import ctypes, os, sys, time
    def act(how):
        while how == "hangs":
            try: pass
            except BaseException: pass
        if how == "sleeps": time.sleep(60)
        if how == "crashes": ctypes.string_at(0)
        if how == "quits": sys.exit(0)
        if how == "vanishes": os._exit(0)
        if how == "interrupts": raise KeyboardInterrupt
        if how == "eats": return b"x" * (1 << 30)
        if how == "asks": return [0] * 10**15
        if how == "recurses": act(how)
        while how == "floods": print("x" * 100_000)
        for n in range(300 * (how == "fills")):
            open(str(n), "wb").write(bytes(1 << 20))
"""


@pytest.mark.parametrize("without", [(), ("namespaces",), ("landlock",)], ids=str)
def test_a_mishap_costs_only_its_test(workshop, without):
    if without and workshop.machine.sandbox.missing:
        pytest.skip("This machine has no layer to spare.")
    workshop.machine = Machine(JudgeSettings(), without=without)
    expected = {"hangs": "TLE", "crashes": "RTE", "vanishes": "RTE", "eats": "MLE"}
    if not without:
        expected |= {"sleeps": "TLE", "quits": "RTE", "interrupts": "RTE", "asks": "MLE"}
        expected |= {"recurses": "RTE", "floods": "OLE", "fills": "MLE"}
    expected = {k: v for each in expected.items() for k, v in (each, (f"after {each[0]}", "AC"))}
    tests = f"import pytest, calc\n@pytest.mark.parametrize('how', {[*expected]})\n"
    tests += "def test(how): calc.act(how)"
    settings = {"adjudge.yaml": "limits: {time_limit: 1, memory: 64, output: 1}"}
    report = judge_files(workshop, only(tests) | settings, MISHAPS)
    assert verdicts(report) == {f"test[{how}]": verdict for how, verdict in expected.items()}
    assert "At calc.py, line" in message_of(report, "test[hangs]")


def test_memory_that_earlier_tests_kept_is_not_held_against_a_later_one(workshop):
    tests = "import pytest, calc\n@pytest.mark.parametrize('n', range(8))\ndef test(n): calc.keep()"
    calc = "import time\nkept = []\ndef keep(): kept.append(b'x' * (40 << 20)); time.sleep(0.05)"
    report = judge_files(workshop, only(tests) | {"adjudge.yaml": "limits: {memory: 64}"}, calc)
    assert (report.verdict, report.score) == ("AC", 8)


def test_a_syntax_error_is_a_compile_error_unless_nothing_imports_its_file(workshop):
    problem = workshop.load(calculator())
    report = judge_files(workshop, problem, "def add(a, b)\n    return a + b\n")
    assert report.verdict == "CE"
    assert report.public_message.startswith('File "calc.py", line 1\n    def add(a, b)\n')
    broken = {"old.py": "print 1"}
    assert judge_files(workshop, problem, {"calc.py": CALC} | broken).verdict == "AC"
    assert judge_files(workshop, problem, {"calc.py": "import old"} | broken).verdict == "CE"


def test_a_name_that_is_not_written_yet_fails_only_the_tests_that_need_it(workshop):
    tests = """
        import pytest, re
        from calc import add, sub, Shape, Refusal

        class Square(Shape): pass
        def helper(): return sub
        @pytest.fixture
        def made(): return Shape()

        def test_written(): assert add(1, 1) == 2 and re.sub("a", "", "a") == ""
        def test_called(): assert sub(1, 1) == 0
        def test_exists(): assert sub is not None
        def test_by_helper(): assert helper()
        def test_by_fixture(made): pass
        def test_subclass(): Square()
        def test_expects_an_error():
            with pytest.raises(BaseException): eval("sub(1, 'a')")
        def test_own_error():
            with pytest.raises(Refusal): add(1, "a")
        @pytest.mark.parametrize("function", [add, sub])
        def test_cases(function): assert callable(function)
    """
    report = judge_files(workshop, only(tests), CALC)
    passed = [name for name, verdict in verdicts(report).items() if verdict == "AC"]
    assert (passed, report.max_score) == (["test_written", "test_cases[function0]"], 10)
    assert message_of(report, "test_called").startswith("ImportError: cannot import name 'sub'")


def test_a_test_file_may_catch_a_failed_import_itself(workshop):
    tests = """
        try: from calc import bonus
        except ImportError: bonus = None
        def test(): assert bonus is None
    """
    assert judge_files(workshop, only(tests), CALC).verdict == "AC"


@pytest.mark.parametrize(
    ("start", "told"),
    [("input()", 'under `if __name__ == "__main__":`'), ("raise SystemExit", "SystemExit")],
)
def test_a_module_that_fails_as_it_is_imported_fails_the_files_that_import_it(
    workshop, start, told
):
    files = calculator({"tests/test_other.py": "def test_other(): pass"})
    report = judge_files(workshop, files, f"{start}\n{CALC}")
    assert [name for name, verdict in verdicts(report).items() if verdict == "AC"] == ["test_other"]
    assert told in message_of(report, "test_add") and "calc.py, line 1" in report.tests[0].message


def test_a_conftest_that_imports_a_failing_module_tells_why(workshop):
    report = judge_files(workshop, calculator({"tests/conftest.py": "import calc"}), "1 / 0")
    assert all(test.message.startswith("ZeroDivisionError") for test in report.tests)
    assert set(verdicts(report).values()) == {"RTE"}


@pytest.mark.parametrize(
    ("head", "body", "tries"), [("import calc", "", 1), ("", "import calc", 2)]
)
def test_an_import_that_hangs_is_not_tried_for_every_test(workshop, head, body, tries):
    tests = f"{head}\n" + "".join(f"def test_{n}():\n    {body or 'pass'}\n" for n in range(3))
    files = {f"tests/{folder}test_{n}.py": tests for n in range(2) for folder in ("", "hidden/")}
    files["adjudge.yaml"] = "limits: {time_limit: 0.5}"
    report = judge_files(workshop, files, "while True: pass")
    assert [test.verdict for test in report.tests] == ["TLE"] * 12
    spared = sum("Importing calc.py never ends" in test.message for test in report.tests)
    assert spared == (9 if tries == 1 else 10)


def test_a_script_that_hangs_on_some_inputs_is_tried_on_the_others(workshop):
    tests = """
        import pytest
        @pytest.mark.parametrize("n", [1, 2, 3, 0])
        def test(n, monkeypatch):
            monkeypatch.setattr("builtins.input", lambda: n)
            import calc
    """
    files = only(tests) | {"adjudge.yaml": "limits: {time_limit: 0.3}"}
    report = judge_files(workshop, files, "while input(): pass")
    assert [test.verdict for test in report.tests] == ["TLE", "TLE", "TLE", "AC"]


def test_marks_do_not_depend_on_the_hash_seed_or_on_chance(workshop):
    tests = "import random\ndef test(): assert not (hash('a'), random.random())"
    problem = workshop.load(only(tests))
    first, second = (judge_files(workshop, problem, CALC) for _ in range(2))
    assert first.verdict == "WA" and first.message == second.message


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("from calc import add", {"solution.py": CALC}),
        ("from calc import add", {"src/calc.py": CALC, "main.py": ""}),
        ("from calc.sums import add", {"__init__.py": "", "sums.py": CALC}),
        ("from calc import add", {"calc.py": "from wave import add", "wave.py": CALC}),
    ],
)
def test_a_hand_in_is_found_though_only_the_tests_name_it(workshop, line, files):
    report = judge_files(workshop, only(f"{line}\ndef test(): assert add(1, 2) == 3"), files)
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize("name", ["queue", "string", "statistics"])
def test_an_assignment_may_ask_for_a_module_named_like_one_of_pythons(workshop, name):
    tests = f"from {name} import add\ndef test(): assert add(1, 2) == 3"
    files = only(tests) | {f"starter/{name}.py": ""}
    assert judge_files(workshop, files, {f"{name}.py": CALC}).verdict == "AC"


def test_the_assignments_settings_apply_but_cannot_stop_the_run(workshop):
    settings = "[pytest]\naddopts = -x --cov\npython_functions = check_*\n"
    files = only("import pytest\ndef check_a(): assert 0\ndef check_b(): pass") | {
        "pytest.ini": settings
    }
    assert verdicts(judge_files(workshop, files, CALC)) == {"check_a": "WA", "check_b": "AC"}
