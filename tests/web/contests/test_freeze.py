"""Changing a contest while its scoreboard is frozen."""

from datetime import timedelta

import pytest

from tests.web.harness import on_both_databases, words
from tests.web.questions import confirm, decline, question
from web.contests.editing import config_of
from web.contests.tables import GhostAttempt, Participant, Practice
from web.pages.contests.form import fields_of

SETTINGS = "/contests/cup/staff/settings"


def settings_of(cup, **minutes_later):
    with cup.web.db() as db:
        config = config_of(db, cup.contest)
    fields = {name: value for name, value in fields_of(config).items() if value is not False}
    for name, minutes in minutes_later.items():
        fields[name] = (
            "" if minutes is None else fields_of(config, timedelta(minutes=minutes))[name]
        )
    return fields


def publicly_solved(web):
    rows = web.visitor.api("contests/cup/scoreboard").json["rows"]
    return sum(row["score"]["num_solved"] for row in rows)


@pytest.fixture
def cup(ada, host):
    cup = host(minute=260, freeze=240, practice=Practice.AFTER_START).join(ada)
    cup.submit(ada, "AC", minute=250)
    return cup


@on_both_databases
def test_a_freeze_that_has_begun_stays_when_the_times_move_later(web, staff, cup):
    before = cup.contest
    saved = staff.post(SETTINGS, **settings_of(cup, end=30, freeze=30))
    assert "it stays where it was" in words(staff.get(saved.location))
    assert cup.contest.freezes_at == before.freezes_at
    assert cup.contest.ends_at > before.ends_at + timedelta(minutes=29)
    assert (publicly_solved(web), web.visitor.api("leaderboard").json["items"]) == (0, [])


def test_a_freeze_that_has_not_begun_moves(staff, host):
    cup = host(freeze=240)
    before = cup.contest.freezes_at
    staff.post(SETTINGS, **settings_of(cup, end=30, freeze=30))
    assert cup.contest.freezes_at > before + timedelta(minutes=29)


@on_both_databases
@pytest.mark.parametrize("moves", [{"freeze": None}, {"freeze": 15}, {"freeze": None, "end": 30}])
def test_a_change_that_publishes_a_verdict_asks_first(web, staff, cup, moves):
    asked = staff.post(SETTINGS, **settings_of(cup, **moves))
    assert "Publish frozen verdicts?" in question(asked)
    assert "Nothing was changed" in words(decline(staff, asked))
    assert publicly_solved(web) == 0
    cup.submit(staff, "WA")  # One more does not void the answer.
    assert confirm(staff, asked).status_code == 303
    assert publicly_solved(web) == 1


@pytest.mark.parametrize("moves", [{"freeze": 5}, {"freeze": -30}, {"end": -10}, {}])
def test_a_change_that_publishes_nothing_does_not_ask(web, staff, cup, moves):
    assert staff.post(SETTINGS, **settings_of(cup, **moves) | {"rules": "ioi"}).status_code == 303
    [row] = web.visitor.api("contests/cup/scoreboard").json["rows"]
    assert row["score"]["score"] == 0


def test_an_earlier_start_would_publish_what_ghosts_did(web, staff, host):
    cup = host(minute=260, freeze=240)
    with web.db() as db:
        db.add(ghost := Participant(contest_id=cup.contest.id, kind="ghost", name="Ghost"))
        db.flush()
        attempt = {"position": 0, "at_ms": 250 * 60_000, "outcome": "solved", "score": 100}
        db.add(GhostAttempt(participant_id=ghost.id, **attempt))
    assert "Publish frozen verdicts?" in question(
        staff.post(SETTINGS, **settings_of(cup, start=-20))
    )
