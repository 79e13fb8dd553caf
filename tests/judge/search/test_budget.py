"""A search is measured in CPU time, and another can go on from where it stopped."""

import itertools
import time

import pytest

from judge.compiling.program import submitted_source
from judge.search.report import SearchProgress
from judge.search.searching import Budget, search_failing_input
from tests.judge.search.test_searching import NO_CLOCK, SEARCHABLE
from tests.jury_packages import DOUBLE, c, kattis, solution

ENDLESS = {"generators/small.c": c('printf("%d\\n", 11 + atoi(argv[1]) % 1000000);')}


@pytest.fixture
def search(machine, workshop):
    def search(files, text, budget, start=0):
        problem = workshop.load(kattis(files=SEARCHABLE | files))
        source = submitted_source(machine.languages["c"], text.encode())
        return search_failing_input(machine, problem, workshop.store, source, budget, start)

    return search


def test_searches_that_go_on_from_each_other_equal_one_long_one(search):
    start = 7
    for runs in (5, 50, 65):
        part = search({}, DOUBLE, Budget(NO_CLOCK, runs), start)
        start = SearchProgress.model_validate_json(part.progress.model_dump_json())
    assert part == search({}, DOUBLE, Budget(NO_CLOCK, 120), 7)
    assert part.largest_size == 50


def test_time_spent_waiting_for_the_machine_is_not_charged(search, monkeypatch):
    class BusyClock:
        """Each look at it finds that half a second has gone by."""

        looks = itertools.count()

        def monotonic(self):
            return time.monotonic() + next(self.looks) / 2

    monkeypatch.setattr("judge.search.searching.time", BusyClock())
    assert search(ENDLESS, DOUBLE, Budget(10, 60)).tries >= 59


def test_the_programs_own_cpu_time_is_charged(search):
    spin = "long clock(void); while (clock() < 100000) {}"
    slow = solution(spin + 'printf("%d\\n", 2 * n);')
    assert search(ENDLESS, slow, Budget(0.5)).tries <= 5
