from concurrent.futures import ThreadPoolExecutor

import pytest

from problems import bundled
from problems.model import Recipe


def test_generated_tests_run_in_name_order_with_their_folders_settings(packages, modern):
    files = {
        "adjudge.yaml": "generated: {secret/b/1: make.py 'x y' 2, secret/0: make.py}",
        "generators/make.py": "import shapes\n",
        "generators/shapes.py": "",
        "data/secret/test_group.yaml": "output_validator_args: [case_sensitive]",
    }
    problem = packages.problem(modern | files)
    assert [test.name for test in problem.tests][1:] == ["secret/0", "secret/a", "secret/b/1"]
    last = problem.tests[-1]
    assert last.recipe == Recipe(generator="make.py", args=("x y", "2"))
    assert (last.input, last.needs_answer, last.checker_args) == (None, True, ("case_sensitive",))
    generator = problem.generators["make.py"]
    assert (set(generator.files), generator.entry) == ({"make.py", "shapes.py"}, "make.py")


def test_a_built_in_checker_needs_no_answers(packages, modern):
    options = "checker: boardcovering\ninput_file: A.IN\ntime_factors: {java: 2.5}"
    problem = packages.problem(modern | {"adjudge.yaml": options, "data/secret/a.ans": None})
    assert (problem.checker.name, problem.input_file) == ("boardcovering", "A.IN")
    assert problem.limits.time_factors == {"java": 2.5}
    assert (problem.tests[1].answer, problem.tests[1].needs_answer) == (None, False)


def test_options_apply_to_a_plain_package(packages):
    options = "checker_args: float_tolerance 1e-6\ngenerated: {secret/2: make.py}"
    files = {"10.in": "", "10.out": "", "generators/make.py": "", "solution.py": ""}
    tests = packages.problem(files | {"adjudge.yaml": options}).tests
    assert [test.name for test in tests] == ["secret/2", "secret/10"]
    assert {test.checker_args for test in tests} == {("case_sensitive", "float_tolerance", "1e-6")}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("checker: magic", "no checker is named `magic`"),
        ("colour: red", "key `colour`"),
        ("input_file: ../x", "`input_file` should be a file name"),
        ("time_factors: {python: 2}", "`time_factors.python` should be"),
        ("time_factors: {java: 0}", "`time_factors.java` should be"),
        ("generated: {secret/x: absent.py}", "needs generators/absent.py"),
        ("generated: {secret/x: ../problem.yaml}", "which is missing"),
        ("generated: {secret/a: make.py}", "is also stored"),
        ("generated: {x: make.py}", "should start with secret/"),
    ],
)
def test_faulty_options_are_refused(packages, modern, options, words):
    assert words in packages.errors(modern | {"adjudge.yaml": options, "generators/make.py": ""})


@pytest.fixture
def counted_package(packages, modern, monkeypatch):
    """Stands in for a bundled package. Its generator leaves a mark each time it runs."""
    marks = packages.root / "marks"
    folder = packages.folder(
        modern
        | {
            "problem.yaml": "limits: {time_limit: 1}",
            "adjudge.yaml": "checker: boardcovering\ngenerated: {secret/b: make.py}",
            "generators/make.py": f"open({str(marks)!r}, 'a').write('x'); print('3 1 2 3')",
        }
    )
    monkeypatch.setattr(bundled, "bundled_path", lambda name: folder)
    return folder, marks


def test_a_bundled_problem_is_generated_once(packages, counted_package):
    folder, marks = counted_package
    with ThreadPoolExecutor(4) as pool:
        loaded = list(pool.map(bundled.load_bundled, ["x"] * 4, [packages.store] * 4))
    assert all(problem == loaded[0] and problem.is_prepared for problem in loaded)
    assert (packages.text(loaded[0].tests[-1].input), marks.read_text()) == ("3 1 2 3\n", "x")

    (folder / "data/secret/a.in").write_text("changed\n")
    assert packages.text(bundled.load_bundled("x", packages.store).tests[1].input) == "changed\n"


def test_a_bundled_problem_refills_an_emptied_store(packages, counted_package):
    problem = bundled.load_bundled("x", packages.store)
    packages.store.path(problem.tests[-1].input).unlink()
    assert bundled.load_bundled("x", packages.store) == problem
    assert problem.tests[-1].input in packages.store
