"""A unit-test assignment through the commands, and on a real site."""

import pytest

from tests.assignments import CALC, SECRET, WRONG_CALC, calculator
from tests.jury_packages import Workshop
from tests.package_index import PackageIndex, wheel


@pytest.fixture
def lab(tmp_path):
    (tmp_path / "calc.py").write_text(WRONG_CALC)
    return Workshop(None, tmp_path).folder(calculator())


def test_run_gives_each_tests_points_and_assertion(adjudge, lab):
    done = adjudge("run", lab, "calc.py", "--json")
    assert done.returncode == 1
    assert [done.json[key] for key in ("verdict", "score", "max_score")] == ["WA", 1, 5]
    first, second, _ = done.json["tests"]
    assert (first["name"], first["score"], second["score"]) == ("test_calc.py::test_add", 0, 1)
    assert first["message"].startswith("assert -1 == 5")
    told = adjudge("run", lab, "calc.py").stdout
    assert "      assert -1 == 5" in told and told.endswith("score 1 of 5\n2 of 3 tests failed.\n")


def test_grades_feedback_names_and_quotes_only_visible_tests(adjudge, lab, tmp_path):
    for student, calc in (("ann", CALC), ("bob", WRONG_CALC)):
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "calc.py").write_text(calc)
    done = adjudge("grade", lab, "class", "--json")
    assert [(mark["student"], mark["score"]) for mark in done.json] == [("ann", 5), ("bob", 1)]
    note = (tmp_path / "class-feedback" / "bob.txt").read_text()
    assert "test_calc.py::test_add" in note and "assert -1 == 5" in note
    assert SECRET not in note and "test_large" not in note


@pytest.mark.parametrize("command", [("check", "calc.py", "calc.py"), ("shrink", "calc.py")])
def test_commands_for_input_and_output_say_that_there_is_none(adjudge, lab, command):
    done = adjudge(command[0], lab, *command[1:])
    assert done.returncode == 2 and "This assignment tests code" in done.stderr


def test_an_assignments_own_plugin_is_loaded(adjudge, tmp_path):
    plugin = {
        "helpful.py": "import pytest\n@pytest.fixture\ndef two(): return 2\n",
        "helpful-1.0.dist-info/entry_points.txt": "[pytest11]\nhelpful = helpful\n",
    }
    index = PackageIndex(tmp_path / "index")
    index.add("helpful", "helpful-1.0-py3-none-any.whl", wheel("helpful", "1.0", plugin))
    files = {"requirements.txt": "helpful", "tests/test_two.py": "def test(two): assert two == 2"}
    lab = Workshop(None, tmp_path).folder(calculator(files))
    done = adjudge("verify", lab, "--json", package_index=index.url)
    assert [(each["path"], each["score"]) for each in done.json["solutions"]] == [
        ("solution", 6),
        ("starter", 1),
    ]


def test_a_library_that_pytest_also_uses_is_each_assignments_own(adjudge, tmp_path):
    index = PackageIndex(tmp_path / "index")
    source = "IS_PINNED = IniConfig = SectionWrapper = object"  # pytest imports the last two.
    library = wheel("iniconfig", "1.0", {"iniconfig.py": source})
    index.add("iniconfig", "iniconfig-1.0-py3-none-any.whl", library)
    for requirements in ({}, {"requirements.txt": "iniconfig"}):
        test = f"def test(): assert hasattr(iniconfig, 'IS_PINNED') is {bool(requirements)}"
        files = {"tests/test_library.py": f"import iniconfig\n{test}", **requirements}
        lab = Workshop(None, tmp_path / str(len(files))).folder(calculator(files))
        done = adjudge("verify", lab, "--json", package_index=index.url)
        assert [each["score"] for each in done.json["solutions"]] == [6, 1]


def test_a_site_judges_it_and_keeps_the_hidden_test_from_the_student(adjudge, lab, site):
    assert adjudge("import", lab, "--data", site.data_dir).returncode == 0
    token = site.add_user("student")
    number = site.submit("double", "python3", WRONG_CALC, token)
    result = site.result(number, token)
    assert (result["verdict"], result["score"], result["max_score"]) == ("WA", 1, 5)
    assert result["tests"][0]["message"].startswith("assert -1 == 5")
    assert SECRET not in str(result) and "test_large" not in str(result)
    assert SECRET in site.result(number)["tests"][2]["message"]

    assert adjudge("export", "double", "double.zip", "--data", site.data_dir).returncode == 0
    [again] = adjudge("import", "double.zip", "--data", site.data_dir, "--json").json
    assert (again["outcome"], again["version"]) == ("unchanged", 1)
