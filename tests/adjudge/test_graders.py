"""A problem whose only grader is in Python, and a C program that prints the expected line."""

from tests.jury_packages import DOUBLE, Workshop, kattis

PACKAGE = kattis(files={"include/python3/main.py": "print(2 * int(input()))\n"})


def test_run_names_the_languages_taken(adjudge, machine, tmp_path):
    (tmp_path / "double.c").write_text(DOUBLE)
    done = adjudge("run", Workshop(machine, tmp_path).folder(PACKAGE), "double.c")
    assert done.returncode == 2
    assert "This problem takes only python3, pypy3." in done.stderr


def test_the_engine_gives_no_points_whoever_calls_it(machine, tmp_path):
    report = Workshop(machine, tmp_path).judge(PACKAGE, DOUBLE)
    assert (report.verdict, report.score) == ("CE", 0)
    assert report.public_message == "This problem takes only python3, pypy3."
