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
        ("cpp/tools.h python3/tools.py", "", ()),
    ],
)
def test_a_language_needs_a_grader_if_any_has_one(packages, modern, included, stated, allowed):
    files = {f"include/{name}": "x" for name in included.split()}
    modern["problem.yaml"] += f"languages: {stated}\n"
    assert allowed_languages(packages.problem(modern | files)) == allowed
