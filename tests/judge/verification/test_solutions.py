import pytest

from judge.engine import prepare_problem, verify_problem
from judge.running.runner import TestRunner
from judge.verification.solution_check import ENOUGH_TIMEOUTS
from problems.package import read_package
from tests.jury_packages import (
    CRASH,
    DOUBLE,
    DOUBLE_IF_SMALL,
    SPIN,
    kattis,
    solution,
    subtasks_2025,
)


def by_name(found):
    return {result.path.rpartition("/")[2]: result for result in found.solutions}


def test_solutions_in_the_right_folders(workshop):
    files = {
        "submissions/wrong_answer/small.c": DOUBLE_IF_SMALL,
        "submissions/run_time_error/crash.c": CRASH,
        "submissions/time_limit_exceeded/spin.c": SPIN,
    }
    found = workshop.verify(kattis(files=files))
    assert found.ok
    verdicts = {name: (result.verdict, result.ok) for name, result in by_name(found).items()}
    assert verdicts == {
        "double.c": ("AC", True),
        "small.c": ("WA", True),
        "crash.c": ("RTE", True),
        "spin.c": ("TLE", True),
    }
    spin = by_name(found)["spin.c"]
    assert (spin.language, spin.limit_ms, spin.slowest_test) == ("c", 200, "sample/1")
    assert spin.slowest_ms >= 400


@pytest.mark.parametrize(
    ("folder", "source", "reason"),
    [
        ("accepted", DOUBLE_IF_SMALL, "gets WA on secret/2"),
        ("accepted", "int main() { return oops; }", "does not compile"),
        ("wrong_answer", DOUBLE, "on no test, only AC"),
        ("wrong_answer", CRASH, "gets RTE on sample/1"),
        ("time_limit_exceeded", DOUBLE_IF_SMALL, "gets TLE on no test, only AC and WA"),
    ],
)
def test_a_solution_in_the_wrong_folder(workshop, folder, source, reason):
    [error] = workshop.verify(kattis(files={f"submissions/{folder}/odd.c": source})).errors
    assert error.startswith(f"submissions/{folder}/odd.c: ")
    assert reason in error


def test_tests_past_the_first_rejection_run_when_the_expectation_needs_them(workshop):
    files = {
        "submissions/run_time_error/late.c": solution("if (n == 20) abort();"),
        "submissions/wrong_answer/worse.c": solution("if (n == 20) abort();  "),
    }
    found = workshop.verify(kattis(files=files))
    assert found.ok
    assert any("worse.c: further on" in warning for warning in found.warnings)


def test_a_slow_solution_does_not_sit_out_every_test(workshop, machine):
    files = {"submissions/time_limit_exceeded/spin.c": SPIN, ".timelimit": "0.05"}
    numbers = {f"secret/{n}": n for n in range(30)}
    scoring = "problem_format_version: 2025-09\ntype: scoring"
    for metadata, runs in (("", 1), (scoring, ENOUGH_TIMEOUTS)):
        steps = []
        problem = workshop.load(kattis(metadata, files, numbers))
        assert verify_problem(machine, problem, workshop.store, steps.append).ok
        assert sum("spin.c on" in step for step in steps) == runs


@pytest.fixture
def limits_of_runs(monkeypatch):
    """The time limit of each run of a solution."""
    limits, run = [], TestRunner.run

    def note(runner, *arguments):
        limits.append(runner.time_ms)
        return run(runner, *arguments)

    monkeypatch.setattr(TestRunner, "run", note)
    return limits


def test_a_too_slow_solution_is_run_once_and_stopped_at_the_margin(workshop, limits_of_runs):
    files = {"submissions/accepted/double.c": None, "submissions/time_limit_exceeded/a.c": SPIN}
    [spin] = workshop.verify(kattis(files=files)).solutions
    assert (spin.ok, spin.stopped_while, len(limits_of_runs)) == (True, "computing", 1)
    assert spin.slowest_ms >= 400


def test_a_solution_that_must_not_time_out_does_so_only_once(workshop, limits_of_runs):
    files = {"submissions/accepted/double.c": None, "submissions/wrong_answer/a.c": SPIN}
    [spin] = workshop.verify(kattis(files=files)).solutions
    assert (spin.reason[:20], len(limits_of_runs)) == ("gets TLE on sample/1", 1)


def test_a_solution_that_sleeps_is_run_once_and_said_to_wait(workshop, limits_of_runs):
    sleeper = "#include <unistd.h>\n" + solution("pause();")
    files = {"submissions/accepted/double.c": None, "submissions/time_limit_exceeded/a.c": sleeper}
    [asleep] = workshop.verify(kattis(files=files)).solutions
    assert (asleep.ok, asleep.stopped_while, len(limits_of_runs)) == (True, "waiting", 1)


def test_the_runs_that_derived_the_limit_are_not_repeated(workshop, machine, limits_of_runs):
    files = {".timelimit": None, "submissions/wrong_answer/small.c": DOUBLE_IF_SMALL}
    folder = workshop.folder(kattis("problem_format_version: 2025-09", files))
    store, runs = workshop.store, {}
    problem = prepare_problem(machine, read_package(folder, store).problem, store, runs=runs)
    limits_of_runs.clear()
    found = verify_problem(machine, problem, store, runs=runs)
    assert [(each.verdict, each.ok) for each in found.solutions] == [("AC", True), ("WA", True)]
    assert len(limits_of_runs) == len(problem.tests)  # For right outputs to show the checker.


def test_a_solution_that_is_only_just_too_slow_is_a_warning(workshop):
    body = 'while (n == 3 && clock() < CLOCKS_PER_SEC * 0.3); printf("%d\\n", 2 * n);'
    files = {"submissions/time_limit_exceeded/close.c": "#include <time.h>\n" + solution(body)}
    found = workshop.verify(kattis("limits: {time_safety_margin: 4}", files))
    assert (found.ok, by_name(found)["close.c"].verdict) == (True, "TLE")
    assert any("a too-slow solution should take 400%" in warning for warning in found.warnings)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("score: 30", ""),
        ("score: [40, 50]", "scores 30, not 40 to 50"),
        ("secret/a: {score: 30, permitted: [AC]}", ""),
        ("secret/b: {score: 70}", "scores 0 on secret/b, not 70"),
        ("secret/b: {permitted: [AC]}", "gets WA on secret/b/1"),
        ("message: expected", ""),
        ("message: banana", "gets the checker's message 'banana' on no test"),
    ],
)
def test_the_rules_of_submissions_yaml(workshop, rule, reason):
    files = {
        "submissions/rejected/small.c": DOUBLE_IF_SMALL,
        "submissions/submissions.yaml": f"rejected/small.c: {{{rule}}}",
    }
    result = by_name(workshop.verify(subtasks_2025(files)))["small.c"]
    assert (result.ok, result.reason[: len(reason)]) == (not reason, reason)


def test_a_rule_is_checked_on_tests_that_come_after_a_timeout(workshop):
    files = {
        "submissions/rejected/odd.c": solution('for (volatile int i = 0; n == 1;) i++; puts("0");'),
        "submissions/submissions.yaml": "rejected/odd.c: {secret: {permitted: [AC]}}",
    }
    found = workshop.verify(kattis("problem_format_version: 2025-09", files))
    assert by_name(found)["odd.c"].reason.startswith("gets WA on secret/1")


def test_a_wrong_solution_does_not_show_the_answers_right(workshop):
    files = {"submissions/accepted/double.c": None, "submissions/wrong_answer/a.c": DOUBLE_IF_SMALL}
    found = workshop.verify(kattis("problem_format_version: 2025-09", files))
    assert "No accepted solution was run, so nothing shows the answers right." in found.warnings


def test_partially_accepted_means_some_of_the_points(workshop):
    files = {
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: always_accept",
        "submissions/partially_accepted/small.c": DOUBLE_IF_SMALL,
        "submissions/partially_accepted/full.c": DOUBLE,
    }
    found = workshop.verify(kattis("type: scoring", files))
    assert found.errors == ["submissions/partially_accepted/full.c: gets all 3 points"]
    assert by_name(found)["small.c"].score == 2


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("a.hs", "main = interact id", ".hs"),
        ("a.py", "#!/usr/bin/env python2\nprint(2 * input())", "Python 2"),
        ("a.py", "print 2 * input()", "Python 2"),
        ("a.py", "print(2 * int(raw_input()))", "Python 2"),
    ],
)
def test_a_missing_language_is_a_warning_and_never_right(workshop, name, source, cause):
    found = workshop.verify(kattis(files={f"submissions/accepted/{name}": source}))
    result = by_name(found)[name]
    assert (found.ok, result.ok, result.skipped, result.verdict) == (True, False, True, None)
    assert any(name in warning and cause in warning for warning in found.warnings)


def test_python_that_needs_pypy_is_a_warning(workshop):
    source = "import sys\nassert 'PyPy' in sys.version\nprint(2 * int(input()))"
    files = {"submissions/accepted/a.py": source, ".timelimit": "2"}
    found = workshop.verify(kattis(files=files))
    assert (found.ok, by_name(found)["a.py"].language) == (True, "pypy3")
    assert any("only under PyPy" in warning for warning in found.warnings)
