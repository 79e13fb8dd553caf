"""A problem whose only grader is in Python, and a C program that prints the expected line."""

from tests.jury_packages import DOUBLE, Workshop, kattis

PACKAGE = kattis(files={"include/python3/main.py": "print(2 * int(input()))\n"})


def test_run_names_the_languages_taken(adjudge, machine, tmp_path):
    (tmp_path / "double.c").write_text(DOUBLE)
    done = adjudge("run", Workshop(machine, tmp_path).folder(PACKAGE), "double.c")
    assert done.returncode == 2
    assert "This problem takes only python3, pypy3." in done.stderr


def test_grade_gives_the_reason_and_no_mark(adjudge, machine, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/double.c").write_text(DOUBLE)
    [row] = adjudge("grade", Workshop(machine, tmp_path).folder(PACKAGE), "class", "--json").json
    assert (row["verdict"], row["score"]) == (None, None)
    assert "which this problem refuses" in row["message"]


def test_the_engine_gives_no_points_whoever_calls_it(machine, tmp_path):
    report = Workshop(machine, tmp_path).judge(PACKAGE, DOUBLE)
    assert (report.verdict, report.score) == ("CE", 0)
    assert report.public_message == "This problem takes only python3, pypy3."


def test_feedback_files_do_not_show_the_grader(adjudge, machine, tmp_path):
    files = {"include/python3/main.py": "import solution  # kumquat\n"}
    files |= {"data/sample/1.in": "1\n", "data/sample/1.ans": "2\n"}
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ada.py").write_text("raise ValueError(open('main.py').read())")
    adjudge("grade", Workshop(machine, tmp_path).folder(kattis(files=files)), "class")
    text = (tmp_path / "class-feedback/ada.txt").read_text()
    assert ("ValueError" in text, "keeps secret" in text, "kumquat" in text) == (True, True, False)
