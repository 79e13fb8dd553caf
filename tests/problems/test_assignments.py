"""Reading unit-test assignments, in our own layout and as Exercism keeps them."""

import json
import shutil
from zipfile import ZipFile

import pytest

from problems.export import export_problem
from problems.faults import PackageError
from problems.libraries.pinning import pin_libraries
from problems.package import read_package
from problems.starter import starter_files
from problems.store import FileStore
from tests.assignments import CALC, calculator
from tests.judge.autograders.packages import DOUBLING
from tests.package_index import PackageIndex

TEST = "from calc import add\ndef test_add(): assert add(1, 2) == 3\n"
INPUTS = {"tests/1.in": "1\n", "tests/1.out": "2\n"}
EXERCISE = {
    ".meta/config.json": json.dumps(
        {
            "files": {
                "solution": ["calc.py"],
                "test": ["calc_test.py"],
                "example": [".meta/example.py"],
            }
        }
    ),
    ".meta/example.py": CALC,
    ".meta/template.j2": "",
    ".approaches/short/snippet.txt": CALC,
    ".docs/instructions.md": "# Instructions\n\n~~~~exercism/note\nAdd.\n~~~~\n",
    ".docs/instructions.append.md": "# Append\n\nAlso divide.\n",
    "calc.py": "def add(a, b): pass\n",
    "calc_test.py": TEST,
    "cases.py": "",
}


@pytest.fixture
def store(tmp_path):
    return FileStore(tmp_path / "store", durable=False)


@pytest.fixture
def read(tmp_path, store):
    def read(files, *, is_zipped=False):
        folder = tmp_path / "lab"
        shutil.rmtree(folder, ignore_errors=True)
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        if is_zipped:
            shutil.make_archive(folder, "zip", folder)
        return read_package(folder.with_suffix(".zip" * is_zipped), store)

    return read


def test_the_parts_of_our_layout(read):
    extras = {"data/n.txt": "7", "starter/README.md": "", "starter/test_calc.py": TEST}
    package = read(calculator(extras))
    problem, task = package.problem, package.problem.task
    assert (problem.title, problem.languages, package.warnings) == ("Calculator", ("python3",), [])
    assert set(task.visible_files) == {"tests/test_calc.py", "data/n.txt"}
    assert set(task.hidden_files) == {"tests/hidden/test_more.py"}
    assert problem.required_files == ("calc.py",) and len(problem.starter) == 3
    assert (problem.limits.time_ms, problem.is_prepared) == (2000, False)


def test_a_wrapped_zip_with_clutter_and_capitals_is_the_same_assignment(read):
    clean = read(calculator()).problem
    files = {
        "Lab 1/" + path.replace("tests/hidden", "tests/Hidden").replace("tests/", "Tests/"): text
        for path, text in calculator({"tests/__pycache__/a.pyc": "", ".DS_Store": ""}).items()
    }
    assert read(files | {"handout.pdf": ""}, is_zipped=True).problem == clean


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({"tests/test_calc.py": TEST}, "unit_tests"),
        ({"lab/tests/hidden/CalcTest.py": TEST}, "unit_tests"),
        ({"tests/test_calc.py": TEST, "starter/calc.py": ""} | INPUTS, "unit_tests"),
        ({"tests/test_calc.py": TEST, "adjudge.yaml": "framework: pytest"} | INPUTS, "unit_tests"),
        (INPUTS, "batch"),
        (INPUTS | {"tests/gen_tests.py": "print(1)", "solution/a.py": "print(2)"}, "batch"),
        (INPUTS | {"tests/test_all.py": TEST}, "batch"),
        (INPUTS | {"tests/Makefile": "all:"}, "batch"),
        ({"1.in": "1\n", "1.out": "2\n", "tools/tests/test_tools.py": TEST}, "batch"),
    ],
)
def test_inputs_and_answers_in_tests_are_still_a_plain_package(read, files, kind):
    assert read(files).problem.kind == kind


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"adjudge.yaml": "point: {a: 1}"}, "did you mean `points`?"),
        ({"adjudge.yaml": "time_limit: 1"}, "`time_limit` belongs under `limits`"),
        ({"adjudge.yaml": "checker: default"}, "unknown or unsupported key `checker`"),
        ({"adjudge.yaml": "points: {a: -1}"}, "`points.a` should be greater than or equal to 0"),
        ({"adjudge.yaml": "hidden:\n  - *slow"}, "in quotes"),
        ({"adjudge.yaml": "sanitized: true"}, "only for C and C++"),
        ({"adjudge.yaml": "required_files: [clac.py]"}, "the reference lacks it"),
        ({"adjudge.yaml": "required_files: [../calc.py]"}, "which is no file"),
        ({"tests/private/test_more.py": TEST}, "move it to tests/hidden"),
        ({"tests/solution/calc.py": CALC}, "move it to solution"),
        ({"tests/calc.py": CALC}, "would replace every student's calc.py"),
    ],
)
def test_a_mistake_that_would_change_marks_or_leak_is_refused(read, files, cause):
    with pytest.raises(PackageError) as refusal:
        read(calculator(files))
    assert cause in str(refusal.value)


def test_tests_in_a_file_that_pytest_would_not_get_are_warned_of(read):
    [warning] = read(calculator({"tests/hidden/extra.py": TEST})).warnings
    assert str(warning).startswith("tests/hidden/extra.py: has tests that are not run")


def test_several_assignments_are_named(read):
    files = {f"{name}/{path}": text for name in "ab" for path, text in calculator().items()}
    with pytest.raises(PackageError, match=r"holds 2 problems \(a, b\)"):
        read(files)


def test_an_exercise_keeps_its_example_out_of_all_that_a_student_gets(read, store):
    package = read(EXERCISE)
    problem, [reference] = package.problem, package.problem.solutions
    assert package.warnings == []
    assert set(problem.task.visible_files) == {"calc_test.py", "cases.py"}
    assert store.read(reference.program.files["calc.py"]) == CALC.encode()
    assert store.read(problem.starter["calc.py"]) == b"def add(a, b): pass\n"
    text = store.read(problem.statement.source).decode()
    assert "> Add." in text and "Also divide." in text and "Append" not in text


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("{", "Invalid JSON"),
        ("{}", "`files`"),
        ('{"files": {"solution": ["../a.py"], "test": ["calc_test.py"]}}', "which is missing"),
    ],
)
def test_an_exercises_faulty_config_is_explained(read, config, cause):
    with pytest.raises(PackageError, match=cause):
        read(EXERCISE | {".meta/config.json": config})


SETTINGS = "points: {hidden: 2.5, test_*: 0}\nhidden: test_div\nlimits: {time_limit: 1.5}"
EXTRAS = {"data/a b.txt": "", "conftest.py": "", "lib/a.jar": "", "notes/plan.txt": "Unused\r\n"}


@pytest.mark.parametrize(
    "files",
    [
        calculator(EXTRAS | {"adjudge.yaml": SETTINGS, "requirements.txt": "numpy>=2"}),
        EXERCISE,
        DOUBLING | {".pylintrc": "", "adjudge.yaml": "points: 10"},
    ],
    ids=["ours", "exercism", "gradescope"],
)
def test_an_exported_assignment_reads_back_the_same(read, store, tmp_path, files):
    package = read(files)
    assert export_problem(package.problem, store, tmp_path / "lab.zip") == []
    assert read_package(tmp_path / "lab.zip", store).problem == package.problem
    with ZipFile(tmp_path / "lab.zip") as archive:
        found = {path: archive.read(path).decode() for path in archive.namelist()}
    assert found == {path: text for path, text in files.items() if ".approaches" not in path}


def test_a_copy_of_a_hidden_test_is_left_out_of_the_starter(read):
    package = read(calculator({"starter/test_more.py": calculator()["tests/hidden/test_more.py"]}))
    assert list(package.problem.starter) == list(package.problem.required_files) == ["calc.py"]
    assert "so was left out" in str(package.warnings[0])


def test_an_exercise_may_ask_for_working_code_to_be_tidied(read):
    assert read(EXERCISE).problem.task.starter_may_pass


def test_an_exercises_starter_has_its_gradle_files(read):
    problem = read(EXERCISE | {"build.gradle": ""}).problem
    assert set(starter_files(problem)) == {
        "calc.py",
        "build.gradle",
    }  # Its tests are not found yet.


def test_an_exported_assignment_is_pinned_to_the_same_libraries(read, store, tmp_path):
    def pinned(problem):
        libraries = pin_libraries(problem.libraries, None, ["3.12.0"], store, index.url)
        return problem.model_copy(update={"libraries": libraries})

    index = PackageIndex(tmp_path / "index")
    index.add_wheel("helpful", "1.0")
    problem = pinned(read(calculator({"requirements.txt": "helpful"})).problem)
    export_problem(problem, store, tmp_path / "lab.zip")
    index.add_wheel("helpful", "2.0")
    again = read_package(tmp_path / "lab.zip", store)
    assert (pinned(again.problem), again.warnings) == (problem, [])
