"""Whatever staff send to whichever route, no frozen verdict gets out unless they said so."""

import random
import re

import pytest

from tests.clock import advance_clock
from tests.web.contests.test_freeze import settings_of
from tests.web.questions import confirm, question
from tests.web.secrecy.crawling import addresses_of, rules_for
from tests.web.secrecy.test_random_sites import SEEDS
from web.contests.tables import Participant

PEOPLE = [f"solver{number}" for number in range(6)]
STEPS = 40
MINUTES = [-120, -30, 0, 0, 10, 30, 120]


def changing_addresses(web):
    """Of every route that is sent something about the contest or its problem, by route."""

    def values(before, argument):
        if argument.endswith("participant_id"):
            return [each.id for each in web.rows(Participant)]
        return [1, 2] if "int:" in argument else ["cup" if "/contests/" in before else "sum"]

    found = (addresses_of(rule, values) for rule in rules_for(web.app, "POST"))
    return [
        each for each in found if re.match(r"(/api/v1)?/(contests|problems|submissions)", each[0])
    ]


def random_form(chance, cup):
    moves = {name: chance.choice(MINUTES) for name in ("end", "freeze")}
    moves |= chance.choice([{}, {}, {"freeze": None}, {"start": chance.choice(MINUTES)}])
    return settings_of(cup, **moves) | {
        "rules": chance.choice(["icpc", "ioi"]),
        "problems": chance.choice([["sum"], ["other", "sum"], ["other"]]),
        "practice": chance.choice(["after_end", "after_start", "always"]),
        "admission": chance.choice(["open", "code"]),
        "minutes": chance.choice(["0", "5", "90"]),
    }


def publicly_accepted(web):
    """The names of those whom a visitor can tell to have solved the problem."""
    api = web.visitor.api
    teams = {each["id"]: each["team_id"] for each in api("contests/cup/submissions").json}
    found = {teams[each["submission_id"]] for each in api("contests/cup/judgements").json}
    rows = api("contests/cup/scoreboard").json["rows"]
    found |= {row["team_id"] for row in rows if any(p["num_judged"] for p in row["problems"])}
    return found | {each["username"] for each in api("leaderboard").json["items"]}


@pytest.mark.parametrize("seed", SEEDS)
def test_no_change_publishes_a_frozen_verdict_without_a_question(web, staff, host, seed):
    chance = random.Random(seed)
    web.add_problem("other")
    cup, secret = host(minute=200, freeze=100), set()
    for name in PEOPLE:
        person, minute = web.person(name), chance.randrange(60, 200)
        cup.join(person).submit(person, "AC", minute)
        secret |= {name} if minute >= 100 else set()
    assert publicly_accepted(web) == set(PEOPLE) - secret
    addresses, asked = changing_addresses(web), 0

    for _ in range(STEPS):
        advance_clock(minutes=chance.choice([0, 0, 1, 20]))
        path = chance.choice(
            chance.choice([chance.choice(addresses), ["/contests/cup/staff/settings"]])
        )
        if path.endswith("/thaw"):
            continue  # That request is the confirmation.
        form = random_form(chance, cup)
        response = staff.api(path[8:], form) if "/api/" in path else staff.post(path, **form)
        while (words := question(response)) and "Publish frozen verdicts?" not in words:
            response = confirm(staff, response)
        assert response.status_code < 500, path
        asked += bool(words)
        web.worker.announce().judge_all()
        assert publicly_accepted(web) & secret == set(), (path, form)
    assert asked or not secret
