"""A mistyped time or choice in a form does not start, end or reveal anything unasked."""

import pytest

from tests.web.browsing import form_with
from tests.web.courses.teaching import DAY, HARD, done, typed_time
from tests.web.harness import words
from tests.web.questions import confirm, question
from web.core.columns import utc_now

SETTINGS = "/contests/cup/staff/settings"
HARD_GROUP = "lab.reveal.secret/hard"


@pytest.mark.parametrize(
    ("minute", "times", "said"),
    [
        (-600, {"start": -DAY / 24}, "its problems would appear"),
        (60, {"end": -DAY / 48}, "would be over"),
        (-600, {"start": DAY / 24}, None),
        (60, {"end": DAY / 48}, None),
    ],
)
def test_a_contest_asks_before_a_new_time_starts_or_ends_it(staff, host, minute, times, said):
    cup = host(minute=minute)
    before = cup.contest
    typed = {name: typed_time(offset) for name, offset in times.items()}
    response = form_with(staff.get(SETTINGS), "start").send(staff, **typed)
    if said:
        assert said in question(response)
        assert (cup.contest.starts_at, cup.contest.ends_at) == (before.starts_at, before.ends_at)
        response = confirm(staff, response)
    done(response)


def test_a_script_is_not_asked(staff, host):
    cup = host(minute=-600)
    form = form_with(staff.get(SETTINGS), "start")
    done(form.send(staff, start=typed_time(-DAY), form_key=[]))
    assert cup.contest.has_started


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"due": -DAY / 24}, "hidden results of secret/hard"),
        ({HARD_GROUP: "always"}, "hidden results of secret/hard"),
        ({HARD_GROUP: "never", "due": -2 * DAY, "closes": -DAY}, "would be closed"),
        ({"due": DAY / 24}, None),
        ({HARD_GROUP: "never", "title": "Lab"}, None),
    ],
)
def test_an_assignment_asks_before_it_closes_or_shows_hidden_results(web, course, zoe, typed, said):
    course.lecturer = web.person("head", "admin")
    week = course.assign(**{HARD_GROUP: "after_due"})
    number = week.submit(zoe, HARD, at=utc_now() - 3 * DAY)
    typed = {k: v if isinstance(v, str) else typed_time(v) for k, v in typed.items()}
    response = form_with(course.get(f"{week.path}/settings"), "due").send(course.lecturer, **typed)
    if said:
        assert said in question(response)
        assert "Wrong answer" not in words(zoe.get(f"/submissions/{number}"))
        response = confirm(course.lecturer, response)
    done(response)
