from functools import partial

from tests.web.harness import at_once, on_both_databases, words
from web.submissions.tables import Judging

pytestmark = on_both_databases


def test_a_rejudge_uses_the_current_version_and_keeps_the_old_result(web, ada, staff):
    old_version = web.add_problem().version
    number, untouched = ada.submit(), ada.submit()
    web.worker.judge_all("WA")
    new_version = web.add_problem(title="Fixed").version
    staff.post(f"/submissions/{number}/rejudge")
    assert ada.result(number)["state"] == "queued"
    web.worker.judge_all("AC")
    assert [(row.submission_id, row.problem_version, row.verdict) for row in web.rows(Judging)] == [
        (number, old_version, "WA"),
        (untouched, old_version, "WA"),
        (number, new_version, "AC"),
    ]
    assert ada.result(number)["verdict"] == "AC"
    assert "Before it was rejudged Wrong answer" in words(ada.get(f"/submissions/{number}"))


def test_a_rejudge_stops_the_judging_that_it_overtakes(web, ada, staff):
    number = ada.submit()
    overtaken = web.worker.claim()
    staff.post(f"/submissions/{number}/rejudge")
    assert web.worker.send(overtaken, "heartbeat") == 409
    web.worker.judge_all("AC")
    assert web.worker.report(overtaken, "WA") == 409
    assert ada.result(number)["verdict"] == "AC"


def test_ten_rejudged_twice_at_once_and_an_eleventh_get_right_verdicts(web, ada, staff, admin):
    def right_verdict(number):
        return "AC" if number % 2 else "TLE"

    def work():
        while job := web.worker.claim():
            web.worker.report(job, right_verdict(job["submission_id"]))

    numbers = [ada.submit() for _ in range(10)]
    web.worker.judge_all("WA")
    rejudges = [partial(person.post, "/problems/sum/rejudge") for person in (staff, admin)]
    first, second, eleventh, _ = at_once(*rejudges, ada.submit, work)
    work()
    assert (first.status_code, second.status_code) == (303, 303)
    for number in [*numbers, eleventh]:
        assert ada.result(number)["verdict"] == right_verdict(number)
    assert [row.number for row in web.rows(Judging) if row.submission_id == numbers[0]] == [1, 2, 3]


def test_rejudging_a_problem_with_no_submissions_does_nothing(web, staff):
    assert staff.post("/problems/sum/rejudge").status_code == 303
    assert web.rows(Judging) == []
