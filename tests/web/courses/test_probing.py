"""No other place gives a free verdict to someone whose attempts at a problem count."""

from tests.web.contests.hosting import Hosted
from tests.web.courses.teaching import done
from web.contests.tables import Practice


def test_a_student_cannot_try_a_set_problem_in_a_past_contest(web, staff, course, zoe, ada):
    Hosted(web, staff, "past", minute=400, problems=["lab"])
    course.assign(attempt_limit="1")
    there = {"problem": "lab", "contest": "past"}
    assert "in the assignment “Week 1”" in zoe.try_submit(**there).json.get("error", "")
    ada.submit(**there)
    for person in (zoe, ada):
        done(person.post("/contests/past/virtual"))
    refusal = zoe.post("/contests/past/problems/lab", language="python3", source="my_work = 1")
    assert refusal.status_code == 403 and "my_work" in refusal.text
    ada.submit(**there)
    Hosted(web, staff, "cup", problems=["lab"]).join(zoe).submit(zoe, problem="lab")


def test_a_contestant_cannot_try_a_problem_in_a_past_contest_or_as_a_teacher(web, staff, course):
    week, lecturer = course.assign(), course.lecturer
    Hosted(web, staff, "past", minute=400, problems=["lab"])
    cup = Hosted(web, staff, problems=["lab"], practice=Practice.ALWAYS).join(lecturer)
    venues = ({"contest": "past"}, {"assignment": week.id})
    for venue in venues:
        assert "“The cup”" in lecturer.try_submit(problem="lab", **venue).json.get("error", "")
    cup.submit(lecturer, problem="lab")
    cup.wait(300)
    for venue in (*venues, {"contest": "cup"}):
        lecturer.submit(problem="lab", **venue)
