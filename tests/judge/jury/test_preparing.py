import pytest

from judge.finding import JuryError
from tests.jury_packages import CRASH, kattis, polygon, solution


def test_missing_tests_and_answers_are_made(workshop):
    problem = workshop.load(polygon())
    texts = [tuple(map(workshop.store.read, (test.input, test.answer))) for test in problem.tests]
    assert texts == [(b"1\n", b"2\n"), (b"3\n", b"6\n"), (b"20\n", b"40\n")]
    assert problem.is_prepared


@pytest.mark.parametrize("path", ["files/gen.c", "solutions/double.c"])
def test_the_program_that_fails_is_named(workshop, path):
    with pytest.raises(JuryError, match=rf"(?s){path}.*SIGABRT"):
        workshop.load(polygon({path: CRASH}))


def test_the_time_limit_follows_the_slowest_accepted_solution(workshop):
    burns_300_ms = 'while (n == 20 && clock() < CLOCKS_PER_SEC * 0.3); printf("%d\\n", 2 * n);'
    files = {
        ".timelimit": None,
        "submissions/accepted/slow.c": "#include <time.h>\n" + solution(burns_300_ms),
        "submissions/accepted/foreign.hs": "main = interact id",
    }
    assert workshop.load(kattis(files=files)).limits.time_ms == 2000


def test_no_time_limit_comes_from_solutions_that_cannot_run(workshop):
    files = {
        ".timelimit": None,
        "submissions/accepted/double.c": None,
        "submissions/accepted/foreign.hs": "main = interact id",
    }
    with pytest.raises(JuryError, match=r"(?s)no time limit.*foreign\.hs cannot run here"):
        workshop.load(kattis(files=files))
