"""Finding an assignment's tests, giving them points, and verifying them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.running.outcome import JuryError
from judge.unit_tests.grouping import group_tests, matches
from problems.model import TestRule, UnitTests
from tests.assignments import CALC, calculator, judge_files
from web.catalog.groups import marked_groups

NAME = "hidden/test_add.py::TestSums::test_small[1-2.5]"


@pytest.mark.parametrize(
    "pattern",
    [
        *("*", "hidden", "hidden/*", "tests/hidden/", "test_add.py", "TestSums", "test_small"),
        *("TestSums::test_small", "test_s*", "test_small[1-2.5]", "test_small[1-*]", NAME),
    ],
)
def test_a_pattern_matches_whole_parts_of_a_name(pattern):
    assert matches(pattern, NAME)


@pytest.mark.parametrize("pattern", ["test_add", "test_smal", "small", "Sums", "test_small[1]"])
def test_a_pattern_does_not_match_a_piece_of_a_part(pattern):
    assert not matches(pattern, NAME)


@given(
    st.lists(st.tuples(st.sampled_from("abc*"), st.integers(1, 9))), st.sets(st.sampled_from("abc"))
)
def test_the_last_rule_gives_the_points_and_each_test_is_in_one_group(points, hidden):
    rules = [TestRule(tests=pattern, points=worth) for pattern, worth in points]
    rules += [TestRule(tests=name, visible=False) for name in hidden]
    root = group_tests(UnitTests(framework="pytest", rules=rules), ["a", "b"], ["c"])
    expected = dict.fromkeys("abc", 1)
    for pattern, worth in points:
        expected |= dict.fromkeys("abc" if pattern == "*" else pattern, worth)
    tests = [(group.name, test) for group in root.members for test in group.members]
    assert sorted((test.name, test.accept_score) for _, test in tests) == sorted(expected.items())
    assert {test.name for group, test in tests if group == "hidden"} == hidden | {"c"}
    assert root.max_score == sum(expected.values())


def test_a_course_weighs_the_visible_and_the_hidden_tests(workshop):
    groups = marked_groups(workshop.load(calculator()))
    assert [(group.name, group.possible) for group in groups] == [("visible", 2), ("hidden", 3)]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"adjudge.yaml": "points: {test_ad: 2}"}, "matches no test; did you mean `test_add`?"),
        ({"adjudge.yaml": "points: {'*': 0}"}, "every test is worth 0 points"),
        ({"tests/hidden/test_bad.py": "def test(:"}, "tests/hidden/test_bad.py"),
        ({"tests/test_bad.py": "import nosuch"}, "No module named 'nosuch'"),
        ({"tests/test_bad.py": "import os; os._exit(0)"}, "The tests cannot be loaded"),
        ({"tests/conftest.py": "1 / 0"}, "ZeroDivisionError"),
        ({"solution/calc.py": "def add(:"}, "SyntaxError"),
        (
            {"solution/calc.py": None, "tests/test_bad.py": "from calc import ALL\nlist(ALL)"},
            "add a solution/ folder",
        ),
    ],
)
def test_an_assignments_fault_is_found_before_any_student_meets_it(workshop, files, cause):
    with pytest.raises(JuryError) as fault:
        workshop.load(calculator(files))
    assert cause in str(fault.value)


def test_an_assignment_may_have_only_hidden_tests(workshop):
    problem = workshop.load({"tests/hidden/test_a.py": "import calc\ndef test(): calc.add(1, 2)"})
    assert judge_files(workshop, problem, CALC).is_solved
    assert judge_files(workshop, problem, "def add(:").verdict == "CE"


@pytest.mark.parametrize(
    ("files", "errors", "warnings"),
    [
        ({}, [], []),
        ({"solution/calc.py": CALC.replace("/", "*")}, ["solution: earns 4 of 5, not all."], []),
        ({"starter/calc.py": CALC}, ["starter: earns all the points"], []),
        (
            {"starter/calc.py": CALC, "adjudge.yaml": "starter_may_pass: true"},
            [],
            ["starter: earns 3 of 3"],
        ),
        ({"starter/calc.py": CALC.replace("/", "*")}, [], ["starter: earns 4 of 5"]),
        ({"solution/calc.py": None}, [], ["There is no solution/"]),
        (
            {"adjudge.yaml": "hidden: test_div"},
            [],
            ["test_calc.py::Division::test_div is hidden, but students can read its source"],
        ),
    ],
)
def test_the_reference_must_earn_all_and_the_starter_little(workshop, files, errors, warnings):
    found = workshop.verify(calculator(files))
    assert found.ok == (not errors)
    for told, expected in ((found.errors, errors), (found.warnings, warnings)):
        assert all(each.startswith(start) for each, start in zip(told, expected, strict=True))
