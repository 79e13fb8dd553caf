import pytest


def under(folder, files):
    """Each folder's tests are its own."""
    return {
        f"{folder}/{name}": f"{folder} {text}" if name.endswith((".in", ".out")) else text
        for name, text in files.items()
    }


TESTS = {"1.in": "1\n", "1.out": "1\n", "2.in": "2\n", "2.out": "2\n"}
KINDS = {
    "statement": TESTS | {"statement.md": "Add."},
    "tests apart": under("tests", TESTS) | {"statement/problem.pdf": "%PDF-"},
    "one test": {"input.txt": "1", "output.txt": "1", "problem.txt": "Add."},
    "readme": TESTS | {"README.md": "Add."},
    "solution": TESTS | {"main.cpp": ""},
    "kattis": {"problem.yaml": "", **under("data/secret", TESTS)},
    "polygon": {"problem.xml": "<problem/>"},
    "hydro": under("testdata", TESTS | {"config.yaml": "time: 1s"}),
    "dmoj": {"init.yml": "archive: t.zip", "t.zip": ""},
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("names", [("A", "B"), ("day1/2", "day1/10"), ("large_sum", "old/x/y")])
def test_problems_in_one_zip_are_named(packages, kind, names):
    files = under(names[0], KINDS[kind]) | under(names[1], KINDS[kind]) | {"README.md": "Both."}
    errors = packages.errors(packages.zip(files))
    assert f"holds 2 problems ({', '.join(names)})" in errors


def test_they_may_be_of_different_formats(packages):
    kinds = ["dmoj", "hydro", "kattis", "polygon", "statement"]
    files = {path: text for kind in kinds for path, text in under(kind, KINDS[kind]).items()}
    assert f"holds 5 problems ({', '.join(kinds)})" in packages.errors(files)


def test_their_statements_may_lie_apart(packages):
    files = under("tests/A", TESTS) | under("tests/B", TESTS) | {"A.pdf": "", "B.pdf": ""}
    assert "holds 2 problems (tests/A, tests/B)" in packages.errors(files)


def test_they_may_lie_in_one_folder(packages):
    files = {
        f"{name}{test}": name + text for name in ("add", "mul") for test, text in TESTS.items()
    }
    assert "holds 2 problems (add, mul)" in packages.errors(files | {"add.md": "", "mul.md": ""})
    assert len(packages.problem(files | {"add.md": "", "mul.md": "", "problem.md": ""}).tests) == 4


def test_one_may_lie_inside_the_other(packages):
    files = KINDS["statement"] | under("B", KINDS["statement"])
    assert "holds 2 problems (., B)" in packages.errors(files)


def test_they_may_be_zips(packages):
    assert "holds 2 zips (A.zip, B.zip)" in packages.errors({"A.zip": "", "B.zip": ""})


@pytest.mark.parametrize(
    ("names", "own", "shared"),
    [
        (("subtask1", "Subtask 2"), {"statement.md": "n < 9", "gen.py": ""}, {}),
        (("samples", "tests_hidden"), {"README.md": ""}, {}),
        (("group_a", "group_b"), {"gen.py": ""}, {}),
        (("random", "trees"), {"gen.py": "", "README.md": ""}, {"statement.md": "Add."}),
        (("tests/random", "tests/trees"), {"gen.py": ""}, {"statement.md": "Add."}),
        (("tests/random", "tests/trees"), {"gen.py": ""}, {"config.yaml": "time: 1s"}),
        (("1", "2"), {}, {}),
    ],
)
def test_the_folders_of_one_problem_are_one_problem(packages, names, own, shared):
    files = under(names[0], TESTS | own) | under(names[1], TESTS | own) | shared
    assert len(packages.problem(packages.zip(under("wrapper", files))).tests) == 4


def test_folders_of_nothing_but_tests_are_joined_with_a_warning(packages):
    warnings = packages.warnings(under("A", TESTS) | under("B", TESTS))
    assert "A: its tests and those of the other folders are taken as one problem's" in warnings
