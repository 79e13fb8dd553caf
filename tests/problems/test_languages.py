import pytest

from problems.languages import allowed_languages

PYTHON = ("python3", "pypy3")


@pytest.mark.parametrize(
    ("included", "stated", "allowed"),
    [
        ("", "", ()),
        ("", "cpp", ("cpp",)),
        ("python3/main.py", "", PYTHON),
        ("python3/__main__.py cpp/runner.cc java/Main.java", "", ("cpp", *PYTHON, "java")),
        ("python3/grader.py default/words.txt cpp/README.md", "all", PYTHON),
        ("default/grader.cpp default/grader.h", "", ("cpp",)),
        ("python3/main.py cpp/main.cpp", "cpp java", ("cpp",)),
        ("csharp/Main.cs", "", ("csharp",)),
        ("default/words.txt java/words.txt", "", ()),
        ("cpp/tools.h python3/tools.py java/Kattio.java", "", ()),
        ("cpp/grader.h python3/main.py default/tools.h", "", ("cpp", *PYTHON)),
    ],
)
def test_a_language_needs_a_grader_if_any_has_one(packages, modern, included, stated, allowed):
    files = {f"include/{name}": "x" for name in included.split()}
    modern["problem.yaml"] += f"languages: {stated}\n"
    assert allowed_languages(packages.problem(modern | files)) == allowed


@pytest.mark.parametrize("stated", ["cpp, python3", "[C++, Python]", "[cppgmp, python3numpy]"])
def test_languages_as_people_name_them(packages, modern, stated):
    modern["problem.yaml"] += f"languages: {stated}\n"
    assert packages.problem(modern).languages == ("cpp", *PYTHON)


@pytest.mark.parametrize(
    ("path", "source", "allowed"),
    [
        ("java/Judge.java", "class Judge { public static void main(String[] a) {} }", ("java",)),
        ("kotlin/judge.kt", "fun main() {}", ("kotlin",)),
        ("cpp/judge.cpp", "char q = '\"'; int\nmain () {}", ("cpp",)),
        ("default/judge.h", "int main() {}", ("c", "cpp")),
        (
            "cpp/tools.cpp",
            'int domain(); // int main()\n/* int main() */ auto s = "int main(";',
            (),
        ),
        ("java/Kattio.java", "/** Call it from void main(). */ class Kattio {}", ()),
    ],
)
def test_a_grader_is_told_by_its_main_function(packages, modern, path, source, allowed):
    assert allowed_languages(packages.problem(modern | {f"include/{path}": source})) == allowed


def test_an_older_manifest_is_limited_by_its_files_names(packages, modern):
    problem = packages.problem(modern | {"include/python3/main.py": "x"})
    assert allowed_languages(problem.model_copy(update={"languages": ()})) == PYTHON


def test_a_python_grader_that_would_not_start_is_named(packages, modern):
    files = modern | {"include/python3/judge.py": "from solution import twice"}
    assert "judge.py: imports the solution but is never started" in packages.warnings(files)
    assert "never" not in packages.warnings(files | {"include/python3/main.py": "import judge"})


def test_a_languages_own_folder_comes_before_a_variants(packages, legacy):
    codes = ("python3", "pypy3", "python3numpy", "C++", "default")
    package = packages.read(legacy | {f"include/{code}/a.txt": code for code in codes})
    included = package.problem.included_files
    assert {key: packages.text(files["a.txt"]) for key, files in included.items()} == {
        "python3": "python3",
        "pypy3": "pypy3",
        "cpp": "C++",
        "default": "default",
    }
    assert package.warnings[-1].path == "include/python3numpy/a.txt"


def test_an_import_says_which_languages_are_left(packages, modern):
    files = modern | {"include/python3/main.py": "x"}
    assert "takes only python3, pypy3, as no other" in packages.warnings(files)
    files["problem.yaml"] += "languages: cpp\n"
    assert "has a grader for python3, pypy3, but takes only cpp" in packages.errors(files)
