"""ICPC and IOI rules, case by case."""

from decimal import Decimal

import pytest

from judge.report import GroupResult, Report
from problems import model
from web.core.standings.board import Board
from web.core.standings.contest_data import ContestData, View
from web.core.standings.model import (
    MINUTE_MS,
    Attempt,
    BoardProblem,
    Outcome,
    ParticipantKind,
    Rules,
    Scoring,
    Team,
)
from web.core.standings.scoring import ranked
from web.core.standings.subtasks import subtask_scores

AC, WA, CE, WAITS = Outcome.SOLVED, Outcome.PENALISED, Outcome.FREE, Outcome.PENDING
FROZEN, TRUE = View(is_frozen=True), View()
MS = 1 / MINUTE_MS


def field_of(*attempts, scoring=Scoring.ICPC, places=2, **changes):
    """An attempt is (team, problem, minute, outcome, subtask scores...). The freeze is at 240."""
    problems = tuple(BoardProblem(each, each, each, Decimal(100), places) for each in "ab")
    data = ContestData(Rules(scoring, problems, 300 * MINUTE_MS, 240 * MINUTE_MS, **changes))
    for number, (team, problem, minute, outcome, *scores) in enumerate(attempts):
        subtasks = tuple((str(n), Decimal(str(score))) for n, score in enumerate(scores))
        data.enter(Team(team, team))
        data.record(Attempt(round(minute * MINUTE_MS), number, team, problem, outcome, subtasks))
    return data


def row_of(*attempts, view=TRUE, **options):
    (row,) = field_of(*(("x", *each) for each in attempts), **options).rows(view)
    return row


def ranks(data):
    return [(rank, row.team.id) for rank, row in ranked(data.rows(TRUE))]


@pytest.mark.parametrize(
    ("attempts", "solved", "penalty"),
    [
        ([("a", 1 - MS, AC), ("b", 2 - MS, AC)], 2, 1),  # Each is rounded down by itself.
        ([("a", 0, AC), ("b", -MS, AC)], 1, 0),
        ([("a", 300 - MS, AC), ("b", 300, AC)], 1, 299),
        ([("a", -1, WA), ("a", 5, AC)], 1, 5),
        ([("a", 1, WA), ("a", 2, WA), ("a", 30, AC)], 1, 70),
        ([("a", 30, AC), ("a", 1, WA)], 1, 50),
        ([("a", 30, AC), ("a", 31, WA), ("a", 32, AC)], 1, 30),
        ([("a", 30, AC), ("b", 1, WA)], 1, 30),
        ([("a", 1, CE), ("a", 2, WAITS), ("a", 30, AC)], 1, 30),
        ([("a", 30, WA), ("a", 30, AC), ("a", 30, WA)], 1, 50),
    ],
)
def test_icpc_penalties(attempts, solved, penalty):
    row = row_of(*attempts)
    assert (row.solved, row.penalty_minutes) == (solved, penalty)


def test_a_contest_sets_its_own_penalty():
    assert row_of(("a", 1, WA), ("a", 30, AC), penalty_minutes=7).penalty_minutes == 37


def test_icpc_order_is_solves_then_penalty_then_last_solve_and_ties_share_a_rank():
    data = field_of(
        ("none", "a", 1, WA),
        ("one", "a", 1, AC),
        *(("slow", problem, 200, AC) for problem in "ab"),
        *(("late", problem, minute, AC) for problem, minute in [("a", 10), ("b", 50)]),
        *(("Twin", problem, 30.9, AC) for problem in "ab"),  # Seconds break no tie.
        *(("early", problem, 30, AC) for problem in "ab"),
        ("idle", "a", 400, AC),
    )
    assert ranks(data) == [
        *[(1, "early"), (1, "Twin"), (3, "late"), (4, "slow")],
        *[(5, "one"), (6, "idle"), (6, "none")],
    ]


def test_the_freeze_goes_by_when_a_submission_came():
    attempts = [("a", 240 - MS, AC), ("a", 250, WA), ("b", 1, WA), ("b", 240, AC), ("b", 241, WA)]
    row = row_of(*attempts, view=FROZEN)
    assert [(cell.judged, cell.pending) for cell in row.cells] == [(1, 0), (1, 2)]
    assert (row.solved, row_of(*attempts).solved) == (1, 2)


def test_extra_time_is_one_teams_own_and_some_are_off_the_board():
    data = field_of(*((team, "a", 305, AC) for team in ("x", "y", "banned", "virtual")))
    data.enter(Team("y", "y", extra_ms=10 * MINUTE_MS))
    data.enter(Team("banned", "banned", is_ranked=False))
    data.enter(Team("virtual", "virtual", kind=ParticipantKind.VIRTUAL))
    assert ranks(data) == [(1, "y"), (2, "x")]


def test_nobody_is_first_to_solve_while_an_earlier_submission_waits():
    def firsts(*attempts):
        return Board(field_of(*attempts), TRUE).columns[0].first_solvers()

    assert firsts(("x", "a", 5.1, AC), ("y", "a", 5.2, AC), ("z", "a", 6, WAITS)) == ["x"]
    assert firsts(("x", "a", 5, AC), ("y", "a", 5, AC)) == ["x", "y"]
    assert firsts(("x", "a", 5, AC), ("y", "a", 4, WAITS)) == []
    assert firsts(("x", "a", 5, AC), ("x", "a", 4, WAITS)) == ["x"]


@pytest.mark.parametrize(
    ("submissions", "places", "score"),
    [
        ([(20, 0, 15), (0, 35, 10)], 2, "70"),
        ([(20, 35, 15), (0, 0, 0)], 2, "70"),
        ([(0.005, 0.005, 0.004)], 2, "0.02"),  # Each subtask is rounded, and then they are added.
        ([(10.4, 10.4), (0, 10.5)], 0, "21"),
        ([(0.1, 0), (0, 0.2)], 2, "0.3"),
        ([(50, 0), (0, 0, 40)], 2, "50"),  # The subtasks were redrawn.
    ],
)
def test_ioi_takes_each_subtasks_best(submissions, places, score):
    attempts = [("a", minute, WA, *scores) for minute, scores in enumerate(submissions)]
    assert row_of(*attempts, scoring=Scoring.IOI, places=places).score == Decimal(score)


def test_ioi_has_no_time_penalty_and_ties_stand():
    data = field_of(
        *[("x", "a", 1, WA, 0), ("x", "a", 299, WA, 30), ("x", "b", 299, WA, 70)],
        *[("y", "a", 1, AC, 100), ("z", "a", 1, WA, 99.99), ("z", "b", 300, AC, 100)],
        scoring=Scoring.IOI,
    )
    assert ranks(data) == [(1, "x"), (1, "y"), (3, "z")]


def test_ioi_in_the_freeze():
    attempts = [("a", 1, WA, 60, 0), ("a", 250, WA, 0, 40)]
    frozen, true = (row_of(*attempts, view=view, scoring=Scoring.IOI) for view in (FROZEN, TRUE))
    assert (frozen.score, frozen.solved, frozen.cells[0].pending) == (60, 0, 1)
    assert (true.score, true.solved) == (100, 1)


def test_subtasks_are_the_scoring_groups_below_any_wrapper(web):
    def group(name, worth):
        test = model.Test(name=f"{name}/1", accept_score=worth)
        return model.Group(name=name, members=(test,), score_rule="min", max_score=worth)

    samples = model.Group(name="sample", members=(model.Test(name="sample/1", is_sample=True),))
    secret = model.Group(name="secret", members=(group("small", 30), group("large", 70)))
    problem = web.manifest(scored=True, root=model.Group(members=(samples, secret)))
    results = [GroupResult(name=name, verdict="AC", score=30) for name in ("secret", "small")]
    report = Report(verdict="WA", score=30, groups=results)
    assert subtask_scores(problem, report) == (("small/30", 30), ("large/70", 0), ("", 0))
    assert subtask_scores(web.manifest(), report) == (("", 30),)
