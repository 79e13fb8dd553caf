import pytest

from judge.compiling.program import submitted_source
from judge.running.jury import Jury
from judge.running.runner import TestRunner
from tests.jury_packages import (
    CRASH,
    DOUBLE,
    DOUBLE_IF_SMALL,
    KATTIS_INTERACTOR,
    SPIN,
    c,
    kattis,
    kattis_checker,
    polygon,
    solution,
)

AFTER_THE_END = "fflush(stdout); while (getchar() != EOF); "


def interactive(interactor=KATTIS_INTERACTOR):
    return kattis("validation: custom interactive\n", {"output_validators/talk.c": interactor})


@pytest.mark.parametrize("package", [interactive(), polygon(interactive=True)])
def test_verdicts_in_both_protocols(workshop, package):
    problem = workshop.load(package)
    crashes_when_done = solution('printf("%d\\n", 2 * n);' + AFTER_THE_END + "abort();")
    sources = (DOUBLE, DOUBLE_IF_SMALL, CRASH, SPIN, crashes_when_done, c(""))
    verdicts = [workshop.judge(problem, source).verdict for source in sources]
    assert verdicts == ["AC", "WA", "RTE", "TLE", "RTE", "WA"]


@pytest.mark.parametrize("then", ["abort();", "for (;;);", "for (;;) puts(argv[0]);"])
def test_a_rejection_stands_whatever_the_solution_does_next(workshop, machine, then):
    problem = workshop.load(interactive())
    source = solution('puts("-1");' + AFTER_THE_END + then)
    executable = machine.build(submitted_source(machine.languages["c"], source.encode()))
    with Jury(machine, problem, workshop.store) as jury, TestRunner(jury, executable) as runner:
        verdicts = [runner.run_test(problem.tests[0]).verdict for _ in range(100)]
    assert verdicts == ["WA"] * 100


def test_a_question_that_is_not_flushed_times_out_with_a_hint(workshop):
    report = workshop.judge(interactive(), solution('printf("%d\\n", 2 * n); scanf("%d", &n);'))
    assert report.verdict == "TLE"
    assert "Flush" in report.public_message


JAVA_READER = """class A { public static void main(String[] a) {
    var in = new java.util.Scanner(System.in); in.next(); in.next(); } }"""


@pytest.mark.parametrize(
    ("language", "source"),
    [("c", solution('scanf("%d", &n);')), ("python3", "input(); input()"), ("java", JAVA_READER)],
    ids=["c", "python3", "java"],
)
def test_a_deadlock_is_seen_as_one_before_the_wall_limit(workshop, machine, language, source):
    problem = workshop.load(interactive())
    executable = machine.build(submitted_source(machine.languages[language], source.encode()))
    with Jury(machine, problem, workshop.store) as jury, TestRunner(jury, executable, 9000) as run:
        result = run.run_test(problem.tests[0])
    assert result.verdict == "TLE"
    assert "waited for each other" in result.public_message


@pytest.mark.parametrize(
    "wait",
    [
        "time.sleep(0.5)",
        "select.select([0], [], [], 0.5)",
        "threading.Thread(target=os.read, args=(0, 1), daemon=True).start(); "
        "threading.Event().wait(0.5)",
        "signal.signal(signal.SIGALRM, lambda *_: 0); signal.alarm(1); signal.pause()",
    ],
    ids=["sleep", "select", "reading thread", "alarm"],
)
def test_a_wait_that_ends_by_itself_is_no_deadlock(workshop, machine, wait):
    source = f"import os, select, signal, threading, time\nn = int(input())\n{wait}\nprint(2 * n)"
    problem = workshop.load(interactive())
    executable = machine.build(submitted_source(machine.languages["python3"], source.encode()))
    with Jury(machine, problem, workshop.store) as jury, TestRunner(jury, executable, 9000) as run:
        assert run.run_test(problem.tests[0]).verdict == "AC"


def test_an_interactor_that_crashes_is_a_judge_error(workshop):
    assert workshop.judge(interactive(kattis_checker("abort();")), DOUBLE).verdict == "JE"


@pytest.mark.parametrize("letters", [1, 3_000_000])
def test_an_interactor_may_talk_on_after_the_solution_has_ended(workshop, letters):
    talker = f"import sys\nsys.stdin.read()\nprint('x' * {letters})\nsys.exit(43)\n"
    files = {"output_validators/talk.py": talker}
    problem = workshop.load(kattis("validation: custom interactive\n", files))
    assert [workshop.judge(problem, s).verdict for s in (c(""), c("abort();"))] == ["WA", "RTE"]


def test_an_interactor_that_talks_until_its_pipe_breaks(workshop):
    talker = kattis_checker('while (printf("%9999d", n) > 0); return 43;')
    assert workshop.judge(interactive(talker), c("")).verdict == "WA"


def test_an_interactor_may_close_its_output_to_end_the_input(workshop):
    hangs_up = kattis_checker(r"""
        int x; printf("%d\n", n); fclose(stdout);
        return scanf("%9d", &x) == 1 && x == 2 * n ? 42 : 43;""")
    problem = workshop.load(interactive(hangs_up))
    endings = ('printf("%d\\n", 2 * n);', 'puts("0");', "abort();")
    reports = [workshop.judge(problem, solution(AFTER_THE_END + ending)) for ending in endings]
    assert [report.verdict for report in reports] == ["AC", "WA", "RTE"]
