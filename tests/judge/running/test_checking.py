from decimal import Decimal

import pytest

from judge.running.checking import check_output
from judge.running.jury import Jury
from judge.running.outcome import JuryError
from problems.package import read_package
from tests.jury_packages import (
    DOUBLE,
    DOUBLE_IF_SMALL,
    c,
    kattis,
    kattis_checker,
    polygon,
    solution,
    testlib_program,
    with_checker,
)

COMPARES = kattis_checker(r"""
    int x, wanted; fscanf(fopen(argv[2], "r"), "%d", &wanted); scanf("%d", &x);
    say("judgemessage.txt", "wanted %d under %s", wanted, argv[4]);
    say("teammessage.txt", "look again");
    return x == wanted ? 42 : 43;""")


def test_a_kattis_checker_gets_its_files_and_flags_and_keeps_secrets(workshop):
    problem = workshop.load(with_checker(COMPARES, metadata="validator_flags: strict\n"))
    assert workshop.judge(problem, DOUBLE).is_solved
    report = workshop.judge(problem, DOUBLE_IF_SMALL)
    assert report.verdict == "WA"
    assert report.message == "Test secret/2: wanted 40 under strict\nlook again"
    assert report.public_message == "Test secret/2: look again"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("abort();", "SIGABRT"),
        ("return 0;", "exited with status 0"),
        ("for (;;);", "ran out of time"),
        ('say("score.txt", "nan"); return 42;', "not a number"),
    ],
)
def test_a_checker_that_fails_is_a_judge_error(workshop, body, cause):
    package = with_checker(kattis_checker(body), metadata="limits: {validation_time: 0.2}\n")
    report = workshop.judge(package, DOUBLE)
    assert (report.verdict, report.score) == ("JE", 0)
    assert cause in report.message
    assert "check.c" not in report.public_message


def test_a_checker_that_does_not_compile_is_refused_with_the_compilers_message(workshop):
    with pytest.raises(JuryError, match=r"(?s)check\.c does not compile.*no_such_name"):
        workshop.load(with_checker(c("return no_such_name;")))


def test_a_checker_in_python_2_is_refused_by_name(workshop):
    files = {"output_validators/check.py": "print 'never'\n"}
    with pytest.raises(JuryError, match="Python 2"):
        workshop.load(kattis("validation: custom\n", files))


def test_all_of_several_checkers_must_accept(workshop):
    second = {"output_validators/second.c": kattis_checker("return n == 3 ? 43 : 42;")}
    report = workshop.judge(with_checker(kattis_checker("return 42;"), second), DOUBLE)
    assert [test.verdict for test in report.tests] == ["AC", "WA"]


def test_a_checker_may_build_and_start_itself(workshop):
    files = {
        "output_validators/own/build": "#!/bin/sh\r\ngcc -o made check.txt.c\r\n",
        "output_validators/own/run": '#!/bin/sh\nexec "$(dirname "$0")/made" "$@" flag\n',
        "output_validators/own/check.txt.c": COMPARES,
    }
    problem = workshop.load(kattis("validation: custom\n", files))
    assert workshop.judge(problem, DOUBLE).verdict == "AC"
    assert "under flag" in workshop.judge(problem, DOUBLE_IF_SMALL).message


def test_a_checker_for_an_older_standard_still_compiles(workshop):
    files = {"output_validators/check.cc": "void f() throw(int) {}\nint main() { return 42; }\n"}
    assert workshop.judge(kattis("validation: custom\n", files), DOUBLE).verdict == "AC"


def test_included_files_are_compiled_with_the_submission(workshop):
    files = {"include/c/main.c": "int twice(int);\n" + solution('printf("%d\\n", twice(n));')}
    assert workshop.judge(kattis(files=files), "int twice(int n) { return 2 * n; }").is_solved


DRIVER = """import glob, runpy
[path] = glob.glob(__file__.rpartition("/")[0] + "/../*.py")
print(runpy.run_path(path)["twice"](int(input())))"""


@pytest.mark.parametrize("name", ["a.py", "main.py", "__main__.py"])
def test_an_included_main_file_starts_whatever_the_solution_is_called(workshop, name):
    twice = "def twice(n): return 2 * n"
    files = {"include/python3/a/main.py": DRIVER, f"submissions/accepted/{name}": twice}
    assert workshop.verify(kattis(files=files)).errors == []


def test_a_syntax_error_behind_an_included_main_file_is_a_compile_error(workshop):
    problem = workshop.load(kattis(files={"include/python3/a/main.py": DRIVER}))
    assert workshop.judge(problem, "def twice(n): return 2 * n", "python3").is_solved
    assert workshop.judge(problem, "def twice(n) return 2 * n", "python3").verdict == "CE"


def test_an_included_library_is_never_started_in_place_of_a_solution(workshop):
    files = {
        "include/python3/library.py": "def remainder(n): return n % 7",
        "submissions/accepted/short.py": "print(2 * int(input()))",
    }
    assert workshop.verify(kattis(files=files)).errors == []


def test_only_an_included_runner_that_forks_lets_solutions_do_so(workshop):
    assert workshop.load(kattis(files={"include/c/runner.c": c("int child = fork();")})).may_fork
    assert not workshop.load(kattis(files={"include/c/runner.c": "// fork()"})).may_fork


# The solution's output tells the checker how to end.
OBEDIENT = testlib_program(r"""
    int status; char words[99] = ""; fscanf(fopen(argv[2], "r"), "%d %98[^\n]", &status, words);
    quit(status, "%s", words);""")


def ending(workshop, said, scale=None):
    files = {"files/check.c": OBEDIENT, "adjudge.yaml": scale and f"testlib_points: {scale}"}
    return workshop.judge(polygon(files, scored=True), c(f'puts("{said}");'))


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ("0 ok", "AC"),
        ("1 wrong answer", "WA"),
        ("2 wrong output format", "WA"),
        ("8 unexpected eof", "WA"),
        ("3 FAIL the jury is beaten", "JE"),
        ("0 partially correct (0)", "WA"),
        ("7 points 0", "WA"),
        ("1 points 100", "WA"),
        ("1 Traceback (most recent call last):", "JE"),
        ("1 wrong answer Traceback (most recent call last):", "WA"),
    ],
)
def test_testlib_endings(workshop, said, verdict):
    assert ending(workshop, said).verdict == verdict


def test_the_scale_of_points_is_never_guessed(workshop):
    report = workshop.judge(polygon({"files/check.c": OBEDIENT}), c('puts("7 points 1");'))
    assert report.verdict == "JE"
    assert "testlib_points" in report.message


@pytest.mark.parametrize(("scale", "score"), [("fraction", "40"), ("percent", "0.4")])
def test_points_follow_the_declared_scale(workshop, scale, score):
    assert ending(workshop, "7 points 1", scale).tests[1].score == Decimal(score)


def test_absolute_points_do_not_pass_a_pass_fail_problem(workshop):
    files = {"files/check.c": OBEDIENT, "adjudge.yaml": "testlib_points: absolute"}
    report = workshop.judge(polygon(files), c('puts("7 points 0.5");'))
    assert report.verdict == "JE"
    assert "pass-fail" in report.message


def test_one_output_with_part_of_the_points_is_wrong_in_a_pass_fail_problem(workshop):
    files = {"files/check.c": OBEDIENT, "adjudge.yaml": "testlib_points: percent"}
    problem = read_package(workshop.folder(polygon(files)), workshop.store).problem
    with Jury(workshop.machine, problem, workshop.store) as jury:
        outputs = (b"7 points 50", b"7 points 100")
        verdicts = [check_output(jury, b"1", output, None, ()).verdict for output in outputs]
    assert verdicts == ["WA", "AC"]


def test_absolute_points_may_not_exceed_a_tests_worth(workshop):
    files = {
        "files/check.c": testlib_program('if (n == 1) quit(0, "ok"); quit(7, "points %d", 4 * n);'),
        "adjudge.yaml": "testlib_points: absolute",
    }
    package = polygon(files, scored=True)
    package["problem.xml"] = package["problem.xml"].replace('<dependency group="1"/>', "")
    report = workshop.judge(package, DOUBLE)
    assert report.tests[1].score == 12
    assert "gave 80 points, but the test is worth 60" in report.message
