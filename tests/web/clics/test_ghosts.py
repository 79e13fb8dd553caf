import io

import pytest

from tests.clock import advance_clock
from tests.web.browsing import form_with
from tests.web.clics.feeds import event, setting, text_of, tried
from tests.web.harness import on_both_databases, words
from tests.web.questions import agree, question
from web.accounts.audit import AuditEvent
from web.app import MAX_REQUEST_BYTES
from web.contests.registration import joining
from web.contests.tables import GhostAttempt
from web.core.standings.model import Scoring

PAGE = "/contests/cup/staff/ghosts"
FEED = text_of(
    setting(),
    event("teams", "y", name="<b>ada</b>"),
    tried("x", "a", 10, "WA"),
    tried("x", "a", 20, "AC"),
    tried("x", "b", 25, "AC"),
    tried("y", "a", 90, "AC"),
)


def load(staff, feed):
    return agree(staff, staff.post(PAGE, feed=(io.BytesIO(feed.encode()), "event-feed.ndjson")))


def cells_of(person, name):
    rows = person.api("contests/cup/scoreboard").json["rows"]
    return next(row["problems"] for row in rows if row["team_name"] == name)


@on_both_databases
def test_ghosts_act_as_the_clock_passes_and_can_be_replaced_or_removed(web, ada, staff, host):
    cup = host().join(ada)
    cup.submit(ada, "AC", 50)
    page = words(load(staff, FEED))
    assert "2 ghosts from Old cup" in page
    assert "A: The sum problem a: a By order b: b Left out" in page
    assert cup.standings() == [(1, "x", 1, 40), (2, "ada", 1, 50), (3, "<b>ada</b>", 0, 0)]
    assert len(staff.api("contests/cup/submissions").json) == 3
    advance_clock(minutes=31)
    assert cup.standings()[2] == (3, "<b>ada</b>", 1, 90)

    load(staff, text_of(setting(teams=["ada"]), tried("ada", "a", 5, "AC")))
    assert cup.standings() == [(1, "ada", 1, 5), (2, "ada", 1, 50)]
    staff.post(f"{PAGE}/remove")
    assert (cup.standings(), web.rows(GhostAttempt)) == ([(1, "ada", 1, 50)], [])
    assert [each["id"] for each in staff.api("contests/cup/teams").json] == ["ada"]
    assert [action.text for action in web.rows(AuditEvent)][-3:] == [
        "Loaded 2 ghosts from “Old cup”.",
        "Loaded 1 ghost from “Old cup”.",
        "Removed 1 ghost.",
    ]


def test_problems_are_matched_by_id_and_then_by_order(web, staff, host):
    for slug in ("two", "three"):
        web.add_problem(slug)
    host(problems=["sum", "two", "three"])
    feed = text_of(setting(problems=["p", "q", "r", "Two"]), tried("x", "Two", 7, "AC"))
    page = words(load(staff, feed))
    for row in ("sum problem p: p By order", "Two: Two By id", "r: r By order", "q: q Left out"):
        assert row in page
    assert [cell["solved"] for cell in cells_of(staff, "x")] == [False, True, False]


def test_ghosts_freeze_with_the_board_and_differences_are_said(web, staff, host):
    host(minute=29, length=30, freeze=15, penalty_minutes=5)
    page = words(load(staff, FEED))
    assert "Submissions too late to count here: 1." in page
    assert "A rejection cost 20 minutes there." in page
    (public,), (true,) = cells_of(web.visitor, "x"), cells_of(staff, "x")
    assert (public["num_judged"], public["num_pending"], true["time"]) == (1, 1, 20)
    assert len(web.visitor.api("contests/cup/judgements").json) == 1


def test_ghosts_scores_are_scaled_to_our_problem(web, staff, host):
    host(scoring=Scoring.IOI)

    def parts(*scores):
        return [{"name": str(n), "score": score} for n, score in enumerate(scores)]

    scored = [setting(scoreboard_type="score"), event("problems", "a", max_score=10)]
    attempts = [
        tried("x", "a", 1, "WA", subtasks=parts(2, 0)),
        tried("x", "a", 2, "WA", subtasks=parts(0, 3.5)),
    ]
    load(staff, text_of(*scored, *attempts))
    assert cells_of(staff, "x")[0]["score"] == 55
    assert "ranked by IOI rules" in words(load(staff, FEED))
    assert cells_of(staff, "x")[0]["score"] == 100


@pytest.mark.parametrize(
    ("feed", "cause"),
    [
        (FEED + "{\n", "Line 18: the JSON is broken"),
        (text_of(setting(teams="")), "no teams or no problems"),
        (text_of(setting(teams="pqrs")), "A contest holds 3 teams at most."),
        (text_of(setting(duration="999:00:00"), tried("x", "a", "998:00:00", "AC")), "24 days"),
    ],
    ids=["broken", "empty", "crowded", "long"],
)
def test_a_refused_feed_leaves_the_ghosts_as_they_were(staff, host, monkeypatch, feed, cause):
    monkeypatch.setattr(joining, "MAX_PARTICIPANTS", 3)
    cup = host()
    load(staff, FEED)
    before, refused = cup.standings(), load(staff, feed)
    assert refused.status_code in (400, 409)
    assert cause in words(refused)
    assert cup.standings() == before != []


def test_a_feed_may_be_large_but_must_be_there(staff, host):
    host()
    assert "Choose an event feed" in words(staff.post(PAGE))
    assert "2 ghosts" in words(load(staff, FEED + text_of(event("runs", "x" * MAX_REQUEST_BYTES))))


@on_both_databases
def test_ghosts_stay_with_their_problem_when_the_list_changes(web, staff, host):
    def save(*slugs):
        page = staff.get("/contests/cup/staff/settings")
        return form_with(page, "start").send(staff, problems=list(slugs))

    def solved_at():
        return [cell.get("time") for cell in cells_of(staff, "x")]

    for slug in ("two", "new"):
        web.add_problem(slug)
    host(problems=["sum", "two"])
    load(staff, FEED)
    assert solved_at() == [20, 25]
    assert save("new", "two", "sum").status_code == 303
    assert solved_at() == [None, 25, 20]
    asked = save("sum", "new")
    assert "“The two problem” would stop counting" in question(asked)
    agree(staff, asked)
    assert solved_at() == [20, None]
