"""The rules through the site, with cases on which other judges have gone wrong."""

import multiprocessing

from tests.web.core.standings.subtasked import add_subtasked_problem, scored
from tests.web.harness import at_once, on_both_databases
from web.contests.scoreboard import live
from web.core.standings.model import Scoring
from web.submissions.tables import Judging, Submission


def first_solvers(web):
    return web.visitor.get("/contests/cup/board/rows").json["problems"][0]["first_solvers"]


def test_a_rejudge_moves_the_penalty_and_the_first_solve(web, staff, host):
    """DOMjudge/domjudge#2883."""
    x, y = web.person("x"), web.person("y")
    cup = host().join(x, y)
    slow = cup.submit(x, "TLE", 12)
    cup.submit(y, "AC", 30)
    cup.submit(x, "AC", 50)
    assert (cup.standings(), first_solvers(web)) == ([(1, "y", 1, 30), (2, "x", 1, 70)], ["y"])
    staff.post(f"/submissions/{slow}/rejudge")
    web.worker.judge_all("AC")
    assert (cup.standings(), first_solvers(web)) == ([(1, "x", 1, 12), (2, "y", 1, 30)], ["x"])


@on_both_databases
def test_two_rejudges_at_once_while_a_submission_arrives(web, ada, staff, admin, host):
    """DMOJ/online-judge#1009."""
    cup = host().join(ada)
    for minute in range(10):
        cup.submit(ada, minute=minute)
    web.worker.judge_all("AC")
    assert cup.standings() == [(1, "ada", 1, 0)]
    *rejudges, eleventh = at_once(
        lambda: staff.post("/problems/sum/rejudge"),
        lambda: admin.post("/problems/sum/rejudge"),
        lambda: cup.submit(ada),
    )
    assert [each.status_code for each in rejudges] == [303, 303]
    submission_of = {each.id: each.submission_id for each in web.rows(Judging)}
    while job := web.worker.claim():
        is_last = submission_of[job["judging_id"]] == eleventh
        assert web.worker.report(job, "AC" if is_last else "WA") == 204
    verdicts = [ada.result(each.id)["verdict"] for each in web.rows(Submission)]
    assert verdicts == ["WA"] * 10 + ["AC"]
    assert cup.standings() == [(1, "ada", 1, 60 + 10 * 20)]


def test_what_a_compile_error_and_a_judge_error_cost(web, ada, host):
    for slug, penalises_ce, penalty in [("kind", False, 3), ("harsh", True, 23)]:
        cup = host(slug, penalises_ce=penalises_ce).join(ada)
        for minute, verdict in enumerate(["CE", "JE", "AC"], 1):
            cup.submit(ada, verdict, minute)
        (row,) = web.visitor.api(f"contests/{slug}/scoreboard").json["rows"]
        assert (row["score"]["total_time"], row["problems"][0]["num_pending"]) == (penalty, 1)


def test_subtasks_from_different_submissions_add_up(web, ada, host):
    add_subtasked_problem(web)
    cup = host(scoring=Scoring.IOI, problems=["parts"]).join(ada)
    for scores in [(30, 10), (0, 45.555)]:
        cup.submit(ada, "WA", problem="parts", **scored(*scores))
    (row,) = web.visitor.api("contests/cup/scoreboard").json["rows"]
    assert row["score"]["score"] == 75.56


def test_a_change_by_another_process_of_the_server_shows_at_once(web, ada, host, monkeypatch):
    monkeypatch.setattr(live, "TRUSTED_FOR_S", 3600)
    cup = host()

    def teams():
        return [row["team_id"] for row in web.visitor.api("contests/cup/scoreboard").json["rows"]]

    assert teams() == []
    other = multiprocessing.get_context("fork").Process(target=cup.join, args=[ada])
    other.start()
    other.join()
    assert teams() == ["ada"]
