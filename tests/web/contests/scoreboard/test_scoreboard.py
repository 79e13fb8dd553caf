import csv
import io
import random
from decimal import Decimal

import pytest

from tests.clock import advance_clock
from tests.web.harness import on_both_databases, words
from tests.web.route_access import admitted
from web.contests.changes import invalidate_contest
from web.contests.scoreboard import live
from web.contests.scoreboard.cache import ScoreboardCache
from web.contests.scoreboard.live import find_contest
from web.core.standings.model import Scoring

BOARD = "/contests/cup/board"


def rows(person, query=""):
    """By name: each cell's judged tries, pending tries and minute of the solve."""
    answer = person.get(f"{BOARD}/rows?{query}").json
    return {row["name"]: cells(row) for row in answer["rows"]}


def cells(row):
    return [cell and tuple(cell[:3]) for cell in row["cells"]]


def sheet(person, query=""):
    text = person.get(f"{BOARD}.csv?{query}").data.decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text)))


@pytest.fixture
def bob(web):
    return web.person("bob")


@pytest.fixture
def frozen(host, ada, bob):
    """Ada leads at the freeze, and Bob passes her after it."""
    cup = host(minute=280, freeze=240).join(ada, bob)
    cup.submit(ada, "WA", minute=10)
    cup.submit(ada, "AC", minute=235)
    cup.submit(bob, "AC", minute=250)
    return cup


def test_a_poll_brings_only_what_changed(web, host, ada, bob, staff):
    cup = host().join(ada, bob)
    first = web.visitor.get(f"{BOARD}/rows")
    assert first.json["is_whole"]
    assert web.visitor.get(f"{BOARD}/rows?since={first.json['tag']}").json["rows"] == []
    for etag in (first.headers["ETag"], first.headers["ETag"].removeprefix("W/")):
        assert web.visitor.get(f"{BOARD}/rows", headers={"If-None-Match": etag}).status_code == 304
    cup.submit(bob, "AC", minute=7)
    assert rows(web.visitor, f"since={first.json['tag']}") == {"bob": [(1, 0, 7)]}
    assert rows(web.visitor, "since=forgotten") == {"ada": [None], "bob": [(1, 0, 7)]}
    staff.post(f"/contests/cup/staff/people/{cup.participant('ada').id}/disqualify")
    assert web.visitor.get(f"{BOARD}/rows?since={first.json['tag']}").json["gone"] == ["ada"]


def test_an_unchanged_poll_runs_no_query_whoever_asks(web, host, ada, monkeypatch):
    monkeypatch.setattr(live, "TRUSTED_FOR_S", 3600)
    host().join(ada)
    tag = web.visitor.get(f"{BOARD}/rows").json["tag"]
    with web.queries() as seen:
        for person in (web.visitor, ada):
            assert person.get(f"{BOARD}/rows?since={tag}").json["tag"] == tag
    assert seen == []


def test_a_freeze_shows_only_to_staff_and_in_ones_own_row(web, frozen, ada, bob, staff):
    public = {"ada": [(2, 0, 235)], "bob": [(0, 1, None)]}
    for person in (web.visitor, bob, staff):
        assert rows(person) == rows(person, "at=270") == public
        assert [each["name"] for each in person.get(f"{BOARD}/chart").json["leaders"]] == ["ada"]
        assert "1 ada 1 255 2 bob 0 0" in words(person.get(BOARD))
    assert rows(staff, "unfrozen=1")["bob"] == [(1, 0, 250)]
    assert rows(staff, "unfrozen=1&frozen=1") == public
    own = bob.get(f"{BOARD}/own").json
    assert (cells(own["row"]), own["climb"]) == ([(1, 0, 250)], [[250 * 60_000, 1]])
    assert ada.get(f"{BOARD}/own").json["row"]["name"] == "ada"
    assert web.visitor.get(f"{BOARD}/own").json["row"] is None
    people = {"visitor": web.visitor, "member": bob, "staff": staff}
    for route in ("/rows", "/chart", ".csv"):
        assert admitted(people, f"GET {BOARD}{route}?unfrozen=1") == {"staff"}


def test_the_slider_shows_the_board_before_a_minute(web, frozen, ada):
    assert rows(ada, "at=10") == {"ada": [None], "bob": [None]}
    assert rows(ada, "at=11")["ada"] == [(1, 0, None)]
    assert cells(ada.get(f"{BOARD}/own?at=11").json["row"]) == [(1, 0, None)]
    is_frozen = [ada.get(f"{BOARD}/rows?at={at}").json["is_frozen"] for at in (239, 240)]
    assert is_frozen == [False, True]
    for odd in ("-1", "x", "999999999", "9" * 5000, "٣"):
        assert rows(ada, f"at={odd}") == rows(ada)


@pytest.mark.parametrize("scoring", Scoring)
def test_a_copy_kept_by_polling_equals_a_rebuild_wherever_the_slider_goes(
    web, host, staff, scoring
):
    chance = random.Random(scoring)
    problems = ["sum", web.add_problem("more").slug]
    people = [web.person(f"user-{n}") for n in range(4)]
    cup = host(minute=20, length=30, freeze=14, scoring=scoring, problems=problems).join(*people)
    copy, tag = {}, ""
    for step in range(120):
        if step % 5 == 0:
            verdict, problem = chance.choice(["AC", "WA", "WA", "JE"]), chance.choice(problems)
            cup.submit(chance.choice(people), verdict, chance.randrange(40) / 2, problem)
        minute, sees_all = chance.choice([None, *range(20)]), chance.random() < 0.3
        answer = staff.get(f"{BOARD}/rows?at={minute}&unfrozen={sees_all:d}&since={tag}").json
        copy = ({} if answer["is_whole"] else copy) | {row["id"]: row for row in answer["rows"]}
        tag = answer["tag"]
        with web.services.contests.open("cup") as held:
            anew = ScoreboardCache(held.data, held.view(sees_all=sees_all, minute=minute))
            expected = web.app.json.loads(anew.document(held.contest))
        assert (tag, answer["problems"]) == (expected["tag"], expected["problems"])
        assert copy == {row["id"]: row for row in expected["rows"]}


def test_nothing_names_a_problem_before_the_start(web, host, ada):
    host(minute=-5).join(ada)
    for route in ("", "/rows", "/rows?at=0", "/own", "/chart", ".csv"):
        response = ada.get(f"{BOARD}{route}")
        assert response.status_code == 200
        assert "sum problem" not in response.text
    assert sheet(ada)[0] == ["Rank", "Name", "Group", "Ghost", "Solved", "Penalty"]


def test_the_reveal_is_for_staff_once_it_is_over_and_for_all_after_the_thaw(
    web, frozen, bob, staff, host
):
    def admitted_to_both(slug="cup"):
        people = {"visitor": web.visitor, "member": bob, "staff": staff}
        reveal = f"GET /contests/{slug}/board/reveal"
        assert admitted(people, reveal) == admitted(people, f"{reveal}/steps")
        return admitted(people, reveal)

    assert admitted_to_both() == set()
    advance_clock(minutes=30)
    assert admitted_to_both() == {"staff"}
    story = staff.get(f"{BOARD}/reveal/steps").json
    assert [cells(row) for row in story["board"]["rows"]] == [[(2, 0, 235)], [(0, 1, None)]]
    steps = [(step["id"], step.get("penalty")) for step in story["steps"]]
    assert steps == [("bob", 250), ("ada", None), ("bob", None)]
    assert rows(web.visitor)["bob"] == [(0, 1, None)]
    staff.post("/contests/cup/staff/thaw")
    assert admitted_to_both() == {"visitor", "member", "staff"}
    assert web.visitor.get(f"{BOARD}/reveal/steps").json["steps"] == story["steps"]
    assert rows(web.visitor)["bob"] == [(1, 0, 250)]
    host("plain", minute=400)
    assert admitted_to_both("plain") == set()


def test_a_virtual_run_sees_the_others_at_its_own_minute(web, frozen, staff):
    late = web.person("late")
    advance_clock(minutes=30)
    staff.post("/contests/cup/staff/thaw")
    late.post("/contests/cup/virtual")
    advance_clock(minutes=100)
    frozen.submit(late, "AC")
    own = late.get(f"{BOARD}/own").json
    assert (own["virtual_minute"], cells(own["row"])) == (100, [(1, 0, 100)])
    assert "1 ada 0 0 1 bob 0 0" in words(late.get(BOARD))
    advance_clock(minutes=160)
    assert "1 ada 1 255 2 bob 0 0" in words(late.get(BOARD))
    advance_clock(minutes=40)
    assert late.get(f"{BOARD}/own").json["virtual_minute"] is None
    assert "1 bob 1 250 2 ada 1 255" in words(late.get(BOARD))
    assert set(rows(late)) == {"ada", "bob"}


def test_the_export_keeps_names_as_text_and_follows_the_view(web, host, ada, bob, staff):
    cup = host(minute=280, freeze=240, team_size=2)
    cup.join(ada, team_name='=1+1, "Zoë"', group="@north").join(bob, team_name="<b>bold</b>")
    cup.submit(ada, "AC", minute=5)
    cup.submit(bob, "AC", minute=250)
    assert sheet(web.visitor) == [
        ["Rank", "Name", "Group", "Ghost", "Solved", "Penalty", "A minute", "A tries", "A pending"],
        ["1", '\'=1+1, "Zoë"', "'@north", "no", "1", "5", "5", "1", "0"],
        ["2", "<b>bold</b>", "", "no", "0", "0", "", "0", "1"],
    ]
    assert sheet(staff, "unfrozen=1")[2][4:] == ["1", "250", "250", "1", "0"]
    assert "<b>bold" not in web.visitor.get(BOARD).text
    for group, count in (("@north", 1), ("south", 0)):
        assert len(ada.get(f"{BOARD}/chart?group={group}").json["leaders"]) == count


def test_ioi_boards_carry_exact_scores(web, host, ada):
    cup = host(scoring=Scoring.IOI).join(ada)
    cup.submit(ada, "WA", minute=3, score="12.5")
    cup.submit(ada, "WA", minute=4, score="5")
    assert sheet(ada)[1][4:] == ["12.50", "12.50", "2", "0"]
    assert ada.get(f"{BOARD}/rows").json["rows"][0]["cells"] == [[2, 0, None, 12.5, 3]]
    assert ada.get(f"{BOARD}/chart").json["leaders"][0]["climb"] == [[180_000, Decimal("12.5")]]


def test_the_phase_changes_with_the_clock_alone(web, host):
    host(minute=-1, length=3, freeze=2)
    seen = []
    for minutes in (0, 2, 1.5, 1.5):
        advance_clock(minutes=minutes)
        answer = web.visitor.get(f"{BOARD}/rows").json
        seen.append((answer["phase"], answer["is_frozen"]))
    assert seen == [("upcoming", False), ("running", False), ("running", True), ("over", True)]


@on_both_databases
def test_query_counts_do_not_grow_with_the_contest(web, host, ada, staff):
    def counts():
        found = {}
        for route in ("", "/rows", "/rows?at=9", "/own", "/chart", ".csv", "/reveal/steps"):
            with web.db() as db:  # So that each request reads the whole contest.
                invalidate_contest(db, find_contest(db, cup.slug))
            with web.queries() as seen:
                assert staff.get(f"{BOARD}{route}").status_code == 200
            found[route] = len(seen)
        return found

    def enter(people):
        advance_clock(minutes=-300)
        for person in people:
            cup.join(person).submit(person, "AC")
        advance_clock(minutes=300)

    cup = host(minute=360, freeze=30, problems=["sum", web.add_problem("more").slug])
    enter([ada])
    staff.get(BOARD)
    when_small = counts()
    enter([web.person(f"user-{n}") for n in range(6)])
    assert counts() == when_small
