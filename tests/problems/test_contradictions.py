import pytest

WORDS = "has the same input as test"


def twins(first, second):
    return {"1.in": "5\n", "1.out": first, "2.in": "5\r\n", "2.out": second}


def flags(text):
    return {"adjudge.yaml": f"checker_args: {text}"}


@pytest.mark.parametrize(
    "files",
    [
        twins("1\n", "2\n"),
        twins("yes\n", "YES\n"),
        twins("1.0\n", "1.3\n") | flags("float_absolute_tolerance 0.1"),
        twins("1 2\n", "1\n2\n") | {"config.yaml": "type: default"},
    ],
)
def test_equal_inputs_with_different_answers_are_an_error(packages, files):
    assert WORDS in packages.errors(files)


@pytest.mark.parametrize(
    "files",
    [
        twins("1 2\n", "1\n2"),
        twins("1.0\n", "1.19\n") | flags("float_absolute_tolerance 0.1"),
        twins("90\n", "109.9\n") | flags("float_relative_tolerance 0.1"),
        twins("1 2\n", "2 1\n") | flags("ignore_token_order"),
        twins("1\n", "2\n") | {"checker.cpp": '#include "testlib.h"', "testlib.h": ""},
        twins("1\n", "2\n") | {"interactor.cpp": '#include "testlib.h"', "testlib.h": ""},
    ],
)
def test_not_where_one_output_can_pass_both(packages, files):
    assert WORDS not in packages.warnings(files)


def test_in_a_kattis_package(packages, modern):
    files = modern | {"data/secret/a.in": modern["data/sample/1.in"]}
    assert f"secret/a: {WORDS} sample/1" in packages.errors(files)
    assert WORDS not in packages.warnings(files | {"data/secret/a.yaml": "args: [twice]"})
    assert WORDS not in packages.warnings(files | {"data/secret/a.files/more.txt": "x"})


def test_it_is_a_warning_where_either_test_will_do(packages):
    cases = [{"input": f"{n}.in", "output": f"{n}.out"} for n in (1, 2)]
    config = {"config.yaml": f"subtasks: [{{type: max, cases: {cases}}}]"}
    assert WORDS in packages.warnings(twins("1\n", "2\n") | config)
