"""Pages agree on where a contest stands, and on which submissions count."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import update

from tests.clock import advance_clock
from tests.web.harness import words
from tests.web.questions import agree, question
from web.contests.tables import Clarification, Contest, Participant

CUP = "/contests/cup"


def times(response):
    found = re.findall(r'<dt>([^<]*)</dt><dd><time datetime="([^"]*)"', response.text)
    return dict(found)


def test_during_extra_time_every_page_says_so(ada, staff, web, host):
    bob = web.person("bob")
    cup = host().join(ada, bob)
    agree(staff, staff.post(f"{CUP}/staff/people/{cup.participant('ada').id}/time", minutes="30"))
    agree(staff, staff.post(f"{CUP}/staff/end"))
    for path in (f"{CUP}/staff", "/contests"):
        said = words(staff.get(path))
        assert "Extra time" in said
        assert not re.search(r"\b(Over|Running|[Ee]nded)\b", said)
    stages = {
        who: [label for label, _ in who.get(f"{CUP}/news").json["stages"]] for who in (ada, bob)
    }
    assert (stages[ada][0], stages[bob]) == ("Time left", ["Others’ extra time"])
    assert bob.get(f"{CUP}/board/rows").json["phase_name"] == "Extra time"


@pytest.mark.parametrize(
    ("minute", "label"), [(0, None), (299, None), (300, "Unranked"), (-1, "Unranked")]
)
def test_a_submission_is_unranked_wherever_it_is_shown(ada, host, minute, label):
    cup = host().join(ada)
    number = cup.submit(ada, "AC", minute)
    assert cup.standings()[0][2] == (0 if label else 1)
    for path in (
        "/submissions",
        f"/submissions/{number}",
        f"{CUP}/submissions",
        f"{CUP}/problems/sum",
    ):
        assert ("Unranked" in words(ada.get(path))) == bool(label), path


def test_the_page_says_why_it_is_unranked(web, ada, staff, host):
    cup = host().join(ada)
    own, trial = cup.submit(ada, "AC"), cup.submit(staff, "AC")
    agree(staff, staff.post(f"{CUP}/staff/people/{cup.participant('ada').id}/disqualify"))
    assert "is disqualified" in words(ada.get(f"/submissions/{own}"))
    assert "was not taking part" in words(staff.get(f"/submissions/{trial}"))
    web.add_problem("old")
    late = host("past", minute=400, problems=["old"]).submit(ada, "AC", problem="old")
    assert "after the time was up" in words(ada.get(f"/submissions/{late}"))


def test_a_virtual_runner_is_shown_their_own_times(web, ada, host):
    cup = host(minute=5000, freeze=240)
    agree(ada, ada.post(f"{CUP}/virtual"))
    start = web.rows(Participant)[0].starts_at
    assert times(ada.get(CUP)) == {
        f"Your {name}": (start + timedelta(minutes=minutes)).isoformat(timespec="seconds")
        for name, minutes in (("start", 0), ("freeze", 240), ("end", 300))
    }
    assert "not on the official" in words(ada.get(f"/submissions/{cup.submit(ada, 'AC')}"))


def test_a_virtual_runner_gets_announcements_at_their_minute(web, ada, staff, host):
    host(minute=5000)
    bo = web.person("bo")

    def announce(text, minute=None):
        staff.post(f"{CUP}/staff/announcements", announcement=text)
        if minute is not None:
            at = web.rows(Contest)[0].starts_at + timedelta(minutes=minute)
            web.change(update(Clarification).filter_by(answer=text).values(answered_at=at))

    def heard(person):
        pages = [person.get(f"{CUP}/clarifications").text, person.get(CUP).text]
        return set(re.findall(r"told:(\w+)", " ".join(pages)))

    for name, minute in (("welcome", -5), ("erratum", 30), ("editorial", 400)):
        announce(f"told:{name}", minute)
    agree(ada, ada.post(f"{CUP}/virtual"))
    assert heard(ada) == {"welcome"}
    assert heard(bo) == {"welcome", "erratum", "editorial"}
    advance_clock(minutes=31)
    announce("told:outage")
    assert heard(ada) == {"welcome", "erratum", "outage"}
    advance_clock(minutes=270)
    assert "editorial" in heard(ada)


def test_one_member_is_removed_from_a_team(web, ada, staff, host):
    bob, cup = web.person("bob"), host(team_size=3).join(ada, team_name="Owls")
    team = cup.participant("Owls")
    cup.join(bob, team_code=team.team_code).submit(bob, "AC")
    secret, path = cup.submit(ada, "WA"), f"{CUP}/staff/people/{team.id}"
    assert "Remove from the team" in words(staff.get(path))
    asked = staff.post(f"{path}/member", username="bob")
    assert "Remove bob from “Owls”?" in question(asked)
    assert agree(staff, asked).status_code == 303
    assert cup.standings()[0][1:3] == ("Owls", 1)
    assert bob.get(f"/submissions/{secret}").status_code == 404
    assert bob.post(f"{CUP}/join", team_code=team.team_code).status_code == 403
    assert "only member" in words(staff.post(f"{path}/member", username="ada"))
    assert staff.post(f"{path}/member", username="bob").status_code == 404
