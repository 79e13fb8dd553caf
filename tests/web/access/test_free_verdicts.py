"""No other place gives a free verdict on a problem whose attempts count, to any account."""

import pytest

from tests.clock import advance_clock
from tests.web.contests.hosting import Hosted
from tests.web.courses.teaching import DAY, HARD, CourseClient, done
from tests.web.harness import words
from web.catalog.feedback import FeedbackLevel
from web.contests.tables import Participant, Practice


def test_a_student_cannot_try_a_set_problem_in_a_past_contest(web, staff, course, zoe, ada):
    Hosted(web, staff, "past", minute=400, problems=["lab"])
    course.assign(attempt_limit="1")
    there = {"problem": "lab", "contest": "past"}
    assert "in the assignment “Week 1”" in zoe.try_submit(**there).json.get("error", "")
    assert ada.try_submit(**there).status_code == 403
    assert "in the assignment “Week 1”" in words(zoe.post("/contests/past/virtual"))
    outsiders = words(ada.post("/contests/past/virtual"))
    assert "Problem A would not take your submissions" in outsiders and "Week 1" not in outsiders
    Hosted(web, staff, "cup", problems=["lab"]).join(zoe).submit(zoe, problem="lab")


def test_a_virtual_run_begun_earlier_is_no_way_to_a_set_problem(web, staff, course, zoe, ada):
    Hosted(web, staff, "past", minute=400, problems=["lab"])
    for person in (zoe, ada):
        done(person.post("/contests/past/virtual"))
    course.assign(attempt_limit="1")
    for person in (zoe, ada):
        refusal = person.post(
            "/contests/past/problems/lab", language="python3", source="my_work = 1"
        )
        assert refusal.status_code == 403 and "my_work" in refusal.text


def test_a_contestant_cannot_try_a_problem_in_a_past_contest_or_as_a_teacher(web, staff, course):
    week, lecturer = course.assign(), course.lecturer
    Hosted(web, staff, "past", minute=400, problems=["lab"])
    cup = Hosted(web, staff, problems=["lab"], practice=Practice.ALWAYS).join(lecturer)
    venues = ({"contest": "past"}, {"assignment": week.id})
    for venue in venues:
        assert "“The cup”" in lecturer.try_submit(problem="lab", **venue).json.get("error", "")
    cup.submit(lecturer, problem="lab")
    advance_clock(minutes=300)
    for venue in (*venues, {"contest": "cup"}):
        lecturer.submit(problem="lab", **venue)


def practice_refusal(person):
    """The same before submitting, on the page and by the API."""
    cause = person.try_submit(problem="lab").json.get("error", "")
    sent = person.post("/problems/lab", language="python3", source="pass")
    assert sent.status_code == (403 if cause else 303)
    assert cause in words(person.get("/problems/lab"))
    return cause


def test_an_attempt_limit_closes_practice_to_a_second_account(course, zoe, ada, staff):
    free = course.assign(title="Free")
    assert practice_refusal(ada) == ""
    limited = course.assign(attempt_limit="2")
    assert "A course is being marked" in practice_refusal(ada)
    assert practice_refusal(staff) == ""
    for person in (zoe, course.lecturer):
        limited.submit(person)
        free.submit(person)
    limited.set_times(due=-DAY, closes=-DAY)
    assert practice_refusal(ada) == ""


@pytest.mark.parametrize("practice", [Practice.AFTER_START, Practice.AFTER_END])
def test_a_running_contest_closes_practice_to_those_who_have_not_joined(
    web, staff, course, ada, practice
):
    Hosted(web, staff, "past", minute=400, problems=["lab"])
    cup = Hosted(web, staff, problems=["lab"], practice=practice)
    if practice is Practice.AFTER_START:
        assert "“The cup” (cup). Join it" in practice_refusal(ada)
    assert ada.try_submit(problem="lab").status_code in (403, 404)
    assert ada.try_submit(problem="lab", contest="past").status_code == 403
    assert "Join it, or practise" in words(ada.get("/contests/past/problems/lab"))
    cup.join(ada).submit(ada, problem="lab")
    advance_clock(minutes=300)
    assert practice_refusal(ada) == ""


@pytest.mark.parametrize(
    "times", [{"opens": DAY / 2}, {"due": -2 * DAY, "closes": -DAY}], ids=["unopened", "closed"]
)
def test_a_contest_is_no_way_to_the_tests_that_an_assignment_hides(web, staff, course, zoe, times):
    Hosted(web, staff, "past", minute=400, problems=["lab"])
    there = {"problem": "lab", "contest": "past", "source": f"# {HARD}\npass\n"}
    earlier = zoe.submit(**there)
    course.judge()
    assert len(zoe.result(earlier)["tests"]) > 1
    runner = web.person("runner")
    done(runner.post("/contests/past/virtual"))

    taught = CourseClient(web, staff, staff, slug="cs2")
    taught.assign(**{"lab.reveal.secret/hard": "never"}).set_times(**times)
    assert "keeps some results on this problem hidden" in zoe.try_submit(**there).json["error"]
    assert runner.try_submit(**there).status_code == 403
    refusal = zoe.post("/contests/past/virtual")
    assert refusal.status_code == 409 and "keeps some results" in words(refusal)
    assert len(web.rows(Participant)) == 1

    Hosted(web, staff, problems=["lab"], feedback=FeedbackLevel.FULL).join(zoe)
    counted = zoe.submit(**there | {"contest": "cup"})
    course.judge()
    for result in map(zoe.result, (earlier, counted)):
        assert (result["verdict"], result["feedback"], result["message"]) == ("WA", "verdict", "")
        assert [test["name"] for test in result["tests"]] == ["sample/1"]
