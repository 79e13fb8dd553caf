"""A Gradescope autograder's results in a course."""

import json
from decimal import Decimal

import pytest

from judge.autograders.reporting import report_of
from judge.autograders.results import read_results
from problems import model
from tests.clock import advance_clock
from tests.judge.autograders.packages import finished_run
from tests.web.browsing import form_with
from tests.web.courses.teaching import DAY, done, typed_time
from tests.web.harness import on_both_databases, words

VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")
FIELDS = {"problems": ["auto"], "auto.points": "20"}


def add_autograder(web, full_marks=Decimal(40)):
    task = model.Autograder(files={"run_autograder": web.site.store.add(b":")}, is_prepared=True)
    root = model.Group(members=(), max_score=full_marks)
    web.add_problem("auto", task=task, root=root, scored=True, samples=())


def one_of_each(*scores):
    return {
        "stdout_visibility": "after_due_date",
        "tests": [
            {"name": f"N-{word}", "output": f"O-{word}", "visibility": word}
            | {"score": score, "max_score": 10}
            for word, score in zip(VISIBILITIES, scores, strict=False)
        ],
    }


def hand_in(web, person, results, **where):
    number = person.submit(problem="auto", **where)
    claim = {"worker": web.worker.name, "languages": web.worker.languages, "takes_projects": True}
    job = web.worker.post("claims", claim).json
    full_marks = web.site.store.read_problem(job["problem_version"]).root.max_score
    run = finished_run(json.dumps(results), printed=b"P-printed")
    report = report_of(read_results(run.results), run, full_marks)
    assert web.worker.send(job, "report", report=report.model_dump(mode="json")) == 204
    return number


def seen(person, number, *pages):
    texts = [person.get(page).text for page in (f"/submissions/{number}", *pages)]
    text = json.dumps(person.result(number)) + "".join(texts)
    shown = [word for word in VISIBILITIES if f"N-{word}" in text or f"O-{word}" in text]
    return shown + ["printed"] * ("P-printed" in text)


@on_both_databases
def test_each_test_shows_when_its_time_has_come(web, course, zoe):
    add_autograder(web)
    week = course.assign(**FIELDS)
    number = hand_in(web, zoe, one_of_each(10, 7, 0, 0), assignment=week.id)
    pages = (week.url, course.url, "/submissions")
    assert seen(course.lecturer, number) == [*VISIBILITIES, "printed"]
    assert course.marks()["zoe"] == ["8.50"]
    assert "N-hidden" in course.get(week.path).text  # Among the most failed.

    for due, closes in ((DAY, 5 * DAY), (-DAY, DAY)):  # Late work is still taken.
        week.set_times(due=due, closes=closes)
        assert seen(zoe, number, *pages) == ["visible"]
        assert f"/submissions/{number}" not in zoe.get("/submissions?verdict=WA").text
    week.set_times(due=2 * DAY, closes=3 * DAY)
    advance_clock(4 * DAY)
    assert seen(zoe, number, *pages) == ["visible", "after_due_date", "printed"]
    assert "8.5" not in words(zoe.get(week.url)) + words(zoe.get(course.url))

    done(course.post(f"{week.path}/release"))
    assert seen(zoe, number, *pages) == [*VISIBILITIES[:3], "printed"]
    assert "8.5" in words(zoe.get(week.url))
    result = zoe.result(number)
    assert (result["score"], result["max_score"], result["concealed"]) == (None, None, True)


def test_the_score_shows_once_every_test_does(web, course, zoe):
    add_autograder(web, Decimal(20))
    week = course.assign(**FIELDS)
    number = hand_in(web, zoe, one_of_each(10, 3), assignment=week.id)
    result = zoe.result(number)
    assert (result["verdict"], result["score"], result["message"]) == (None, None, "")
    assert "hides the others until it closes" in words(zoe.get(f"/submissions/{number}"))
    assert "points show once the assignment has closed." in words(zoe.get(week.url))
    done(week.override(zoe, "terms", extended_to=typed_time(8 * DAY)))
    advance_clock(6 * DAY)
    assert zoe.result(number)["score"] is None
    advance_clock(9 * DAY)
    assert (zoe.result(number)["verdict"], zoe.result(number)["score"]) == ("WA", 13)
    assert "13 of 20" in words(zoe.get(week.url))


@pytest.mark.parametrize(("full_marks", "points"), [(Decimal(40), "100"), (None, "")])
def test_the_editor_asks_for_a_total_that_it_cannot_know(web, course, full_marks, points):
    add_autograder(web, full_marks)
    form = form_with(course.get("/assignments/new"), "due")
    page = form.send(course.lecturer, added="auto", add="1")
    assert form_with(page, "due").values["auto.points"] == [points]
    assert ("Enter the autograder’s total" in words(page)) == (full_marks is None)


def test_practice_tells_nothing_of_hidden_tests(web, ada, staff):
    add_autograder(web, Decimal(20))
    number = hand_in(web, ada, one_of_each(10, 10))
    assert seen(ada, number, "/problems/auto") == ["visible"]
    assert (ada.result(number)["verdict"], staff.result(number)["verdict"]) == (None, "AC")
    assert ada.api("leaderboard").json["items"] == []


@pytest.mark.parametrize(("full_marks", "mark"), [(Decimal(40), "5.00"), (None, "10.00")])
@pytest.mark.parametrize("credit", ["test", "problem"])
def test_naming_fewer_tests_raises_no_mark(web, course, zoe, full_marks, mark, credit):
    add_autograder(web, full_marks)
    week = course.assign(**FIELDS, **{"auto.credit": credit})
    hand_in(web, zoe, one_of_each(10), assignment=week.id)
    assert course.marks()["zoe"] == [mark if credit == "test" else "0.00"]


@pytest.mark.parametrize(("score", "mark"), [(30, "13.50"), (55, "18.00"), (-5, "0.00")])
def test_a_mark_lies_between_nothing_and_all_and_may_be_late(web, course, zoe, score, mark):
    add_autograder(web)
    week = course.assign(**FIELDS, due=typed_time(-2.5 * DAY))  # Grace days cover two of three.
    number = hand_in(web, zoe, {"score": score}, assignment=week.id)
    assert (zoe.result(number)["score"], course.marks()["zoe"]) == (score, [mark])
