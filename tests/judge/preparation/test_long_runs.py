import pytest

from checkers.outcome import Verdict
from judge.preparation.long_runs import LongRun
from judge.report import TestResult
from judge.sandbox.command import Stop
from problems.model import Group, Problem, Test

TEST = Test(name="1", reject_score=-1)
PROBLEM = Problem(slug="a", title="A", scored=True, root=Group(members=(TEST,)))


@pytest.mark.parametrize(
    ("verdict", "cpu_ms", "wall_ms", "idle_limit_ms", "under_one_second"),
    [
        ("AC", 900, 950, 3000, ("AC", 1)),
        ("WA", 900, 950, 3000, ("WA", 1)),
        ("AC", 1100, 1150, 3000, None),
        ("AC", 1300, 1350, 3000, ("TLE", -1)),
        ("MLE", 1300, 1350, 3000, ("TLE", -1)),
        ("AC", 900, 3500, 3000, None),
        ("TLE", 5, 3005, 3000, ("TLE", 1)),
        ("TLE", 5, 2005, 2000, None),
        ("JE", 5, 10, 3000, None),
    ],
)
def test_a_long_run_stands_in_only_where_its_verdict_is_certain(
    verdict, cpu_ms, wall_ms, idle_limit_ms, under_one_second
):
    result = TestResult(name="1", verdict=Verdict(verdict), cpu_ms=cpu_ms, memory_kib=1, score=1)
    got = LongRun(result, Stop.NONE, wall_ms, idle_limit_ms).under_limit(PROBLEM, TEST, 1000)
    assert (got and (got.verdict, got.score)) == under_one_second
