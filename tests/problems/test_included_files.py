"""From a package's include/ folder to the solution's working folder."""

import pytest

from problems.included import secret_included_names
from tests.jury_packages import Workshop, kattis, solution

IN_C = solution("""int k; FILE *f = fopen("words.txt", "r");
    if (!f || fscanf(f, "%d", &k) != 1) return 1;
    printf("%d\\n", k * n);""")
IN_PYTHON = 'print(int(open("words.txt").read()) * int(input()))'


@pytest.mark.parametrize(("language", "source"), [("c", IN_C), ("python3", IN_PYTHON)])
@pytest.mark.parametrize("version", ["legacy", "2025-09"])
def test_a_solution_opens_an_included_file_by_name(machine, tmp_path, version, language, source):
    package = kattis(f"problem_format_version: {version}", {"include/default/words.txt": "2\n"})
    assert Workshop(machine, tmp_path).judge(package, source, language).verdict == "AC"


def test_a_languages_own_folder_takes_the_place_of_the_default(machine, tmp_path):
    files = {"include/default/words.txt": "3\n", "include/python3/words.txt": "2\n"}
    workshop = Workshop(machine, tmp_path)
    problem = workshop.load(kattis(files=files))
    assert workshop.judge(problem, IN_PYTHON, "python3").verdict == "AC"
    assert workshop.judge(problem, IN_C).verdict == "WA"


@pytest.mark.parametrize(
    ("start", "name"), [("", "public class Main"), ("package A;", "class Judge")]
)
def test_a_java_grader_is_started_whatever_the_solution_holds(machine, tmp_path, start, name):
    grader = "public class Judge { public static void main(String[] a) { System.out.print(0); } }"
    source = f"""{start} {name} {{ public static void main(String[] a) {{
        System.out.print(2 * new java.util.Scanner(System.in).nextInt()); }} }}"""
    workshop = Workshop(machine, tmp_path)
    package = kattis(files={"include/java/Judge.java": grader})
    assert workshop.judge(package, source, "java").verdict == "WA"


def test_included_files_are_secret_unless_the_package_says_otherwise(machine, tmp_path):
    files = {"include/default/words.txt": "2\n", "include/default/notes.txt": "3\n"}
    load = Workshop(machine, tmp_path).load
    attached = load(kattis(files=files | {"attachments/words.txt": "2\n"}))
    assert secret_included_names(attached, "c") == {"notes.txt"}
    public = load(kattis(files=files | {"adjudge.yaml": "public_included_files: true"}))
    assert secret_included_names(public, "c") == set()
