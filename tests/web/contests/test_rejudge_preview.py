"""What a rejudge promises is what it does."""

from tests.clock import advance_clock
from tests.web.harness import words
from web.submissions.tables import Judging


def test_the_preview_lists_those_who_move_up_because_another_falls(web, ada, staff, host):
    bo, cy, di = map(web.person, ("bo", "cy", "di"))
    cup = host().join(ada, bo, cy, di)
    for minute, person in enumerate((di, ada, bo, cy), 10):
        cup.submit(person, "AC", minute=minute)
    url = staff.post("/contests/cup/staff/rejudges", person="ada").location
    web.worker.judge_all("WA")
    page = words(staff.get(url))
    assert "bo 3 1 solved, 12 min 2 1 solved, 12 min cy 4 1 solved, 13 min 3 1 solved" in page
    assert "ada 2 1 solved, 11 min 4 0 solved" in page
    assert " di " not in page


def test_a_problems_rejudge_promises_nothing_of_a_finalised_contest(web, ada, staff, host):
    host().join(ada).submit(ada, "AC")
    advance_clock(minutes=300)
    assert staff.post("/contests/cup/staff/finalise").status_code == 303
    ada.submit()
    web.worker.judge_all()
    assert "1 submission will be judged again" in words(staff.get("/problems/sum/rejudge"))
    staff.post("/problems/sum/rejudge")
    assert [each.state for each in web.rows(Judging)].count("queued") == 1
