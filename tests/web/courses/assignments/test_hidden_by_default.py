"""Nobody has to remember to hide what is hidden."""

import re

import pytest

from tests.clock import advance_clock
from tests.web.courses.assignments.test_own_problems import OWN, upload
from tests.web.courses.teaching import TESTS, done, root_of
from tests.web.harness import on_both_databases, words
from tests.web.questions import agree
from web.courses.tables import AssignmentProblem

SHOWN = {"shown/1.in": "1\n", "shown/1.out": "1\n"}
WITH_HIDDEN = SHOWN | {"hidden/1.in": "2\n", "hidden/1.out": "2\n"}
HIDING = {"lab.reveal.secret/hard": "never"}


def chosen(page):
    """What each list on the page has selected."""
    lists = re.findall(r'<select[^>]* name="([^"]+)"(.*?)</select>', page.text, re.DOTALL)
    selected = {name: re.search(r'value="(\w*)" selected', options) for name, options in lists}
    return {name: found[1] for name, found in selected.items() if found}


def reveals(page):
    return {name.split("/")[-1]: each for name, each in chosen(page).items() if ".reveal." in name}


@pytest.mark.parametrize(("latest", "offered"), [("full", "message"), ("verdict", "verdict")])
def test_everything_does_not_carry_over(course, latest, offered):
    course.assign(feedback=latest)
    assert chosen(course.get("/assignments/new"))["feedback"] == offered


def test_a_folder_called_hidden_starts_hidden(web, course):
    done(upload(course, WITH_HIDDEN))
    form = course.post("/assignments/new", added="cs1-own")
    assert reveals(form) == {"hidden": "never", "shown": "always"}
    course.assign(**OWN)  # Without the fields, as from a form opened before the upload.
    assert web.rows(AssignmentProblem)[0].reveals["secret/hidden"] == "never"


def test_what_one_assignment_hides_starts_hidden_in_the_next(course, admin):
    course.assign(admin, **HIDING)
    form = course.post("/assignments/new", added="lab")
    assert reveals(form) == {"easy": "always", "hard": "never"}
    course.assign(
        title="Resit", opens="2100-01-01T00:00", due="2100-02-01T00:00", closes="", **HIDING
    )


def test_a_lecturer_is_not_offered_hiding_that_only_staff_may_do(web, course):
    web.add_problem("lab", root=root_of(web.site.store, [*TESTS, "secret/hidden/e"]))
    assert set(reveals(course.post("/assignments/new", added="lab")).values()) == {"always"}


@on_both_databases
def test_a_hidden_folder_that_a_replacement_adds_is_hidden(course, zoe):
    done(upload(course, SHOWN | {"more/1.in": "3\n", "more/1.out": "3\n"}))
    week = course.assign(**OWN)
    done(agree(course.lecturer, upload(course, WITH_HIDDEN, replaces="cs1-own")))
    result = zoe.result(week.submit(zoe, "secret/hidden/1", problem="cs1-own"))
    assert (result["verdict"], result["concealed"], len(result["tests"])) == (None, True, 1)
    assert reveals(course.get(f"{week.path}/settings")) == {"hidden": "never", "shown": "always"}


@pytest.mark.parametrize(("days_later", "reveal"), [(0, "never"), (6, "always")])
def test_a_public_problem_leaves_practice_only_for_a_current_assignment(
    web, course, admin, days_later, reveal
):
    course.assign(admin)
    advance_clock(days=days_later)
    web.add_problem("lab", root=root_of(web.site.store, [*TESTS, "secret/hidden/e"]))
    assert web.rows(AssignmentProblem)[0].reveal == reveal


def test_both_sides_are_told_when_hiding_lowers_a_contests_feedback(course, admin, staff, host):
    def told():
        pages = (staff.get("/contests/cup/staff"), course.get(week.path))
        return ["only verdicts" in words(page) for page in pages]

    host(minute=-60, problems=["lab", "sum"], feedback="full", practice="always")
    week = course.assign()
    assert told() == [False, False]
    done(agree(admin, admin.post(f"{week.url}/settings", **course.form(**HIDING))))
    assert told() == [True, False]  # The contest's problems are a secret until it starts.
    advance_clock(minutes=61)
    assert told() == [True, True]
    assert "only verdicts on The lab problem, whatever" in words(staff.get("/contests/cup/staff"))
    advance_clock(minutes=300)
    assert told() == [False, False]
