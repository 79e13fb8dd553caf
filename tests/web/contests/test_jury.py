from datetime import datetime, timedelta

from tests.clock import advance_clock
from tests.web.harness import on_both_databases, words
from web.submissions.tables import Rejudging

STAFF = "/contests/cup/staff"


def end_for(person):
    return datetime.fromisoformat(person.get("/contests/cup/news").json["end"])


def rejudge(web, staff, verdict_now, **chosen):
    url = staff.post(f"{STAFF}/rejudges", **chosen).location
    web.worker.judge_all(verdict_now)
    return url


def test_starting_early_keeps_the_length(staff, host):
    cup = host(minute=-90, freeze=240)
    staff.post(f"{STAFF}/start")
    contest = cup.contest
    assert contest.has_started and contest.duration == timedelta(hours=5)
    assert contest.ends_at - contest.freezes_at == timedelta(hours=1)


def test_freezing_and_ending_early_keep_what_came_before(web, ada, staff, host):
    cup = host(freeze=240).join(ada)
    cup.submit(ada, "WA")
    assert staff.post(f"{STAFF}/freeze").status_code == 303
    cup.submit(ada, "AC")
    assert web.visitor.api("leaderboard").json["items"] == []
    staff.post(f"{STAFF}/end")
    assert cup.contest.is_over and cup.contest.is_frozen
    assert cup.standings() == [(1, "ada", 1, 80)]
    assert "not running" in words(staff.post(f"{STAFF}/end"))


def test_more_time_moves_only_a_freeze_that_has_not_begun(ada, staff, host):
    cup = host(freeze=100).join(ada)
    before = cup.contest
    staff.post(f"{STAFF}/extend", minutes="15")
    assert end_for(ada) - before.ends_at == timedelta(minutes=15)
    assert cup.contest.freezes_at - before.freezes_at == timedelta(minutes=15)
    assert "extended by 15 minutes" in ada.get("/contests/cup/news").json["notice"]["text"]
    advance_clock(minutes=60)
    frozen_at = cup.contest.freezes_at
    staff.post(f"{STAFF}/extend", minutes="15")
    assert cup.contest.freezes_at == frozen_at
    assert "whole number" in words(staff.post(f"{STAFF}/extend", minutes="-5"))


@on_both_databases
def test_one_persons_extra_time_counts_only_for_them(web, ada, staff, host):
    bo = web.person("bo")
    cup = host(freeze=240).join(ada, bo)
    staff.post(f"{STAFF}/people/{cup.participant('ada').id}/time", minutes="30")
    assert end_for(ada) - end_for(bo) == timedelta(minutes=30)
    advance_clock(minutes=250)
    for person in (ada, bo):
        cup.submit(person, "AC")
    assert cup.standings() == [(1, "ada", 1, 310), (2, "bo", 0, 0)]
    assert staff.post(f"{STAFF}/thaw").status_code == 409
    assert web.visitor.get("/problems/sum").status_code == 404
    advance_clock(minutes=20)
    assert staff.post(f"{STAFF}/thaw").status_code == 303


def test_ignoring_and_disqualifying_can_be_undone_and_are_logged(ada, staff, host):
    cup = host().join(ada)
    wrong = cup.submit(ada, "WA", minute=3)
    cup.submit(ada, "AC", minute=8)
    staff.post(f"{STAFF}/submissions/{wrong}/ignore")
    assert cup.standings() == [(1, "ada", 1, 8)]
    assert "Staff have ignored" in words(ada.get(f"/submissions/{wrong}"))
    staff.post(f"{STAFF}/submissions/{wrong}/ignore", undo="1")
    person = f"{STAFF}/people/{cup.participant('ada').id}"
    staff.post(f"{person}/disqualify")
    assert cup.standings() == []
    assert "disqualified" in ada.try_submit(contest="cup").json["error"]
    assert "can only be disqualified" in words(staff.post(f"{person}/remove"))
    staff.post(f"{person}/reinstate")
    staff.post(f"{person}/name", name="Ada L.", group="Maths")
    assert cup.standings() == [(1, "Ada L.", 1, 28)]
    log = words(staff.get(f"{STAFF}/log"))
    for action in (
        f"Ignored submission #{wrong}",
        "Stopped ignoring",
        "Disqualified",
        "Reinstated",
    ):
        assert f"coach {action}" in log


@on_both_databases
def test_a_rejudge_is_seen_before_it_counts(web, ada, staff, host):
    bo = web.person("bo")
    cup = host().join(ada, bo)
    slow = cup.submit(ada, "TLE", minute=12)
    cup.submit(bo, "AC", minute=30)
    cup.submit(ada, "AC", minute=50)
    before = cup.standings()
    url = rejudge(web, staff, "AC", verdict="TLE")
    page = words(staff.get(url))
    assert "1 of 1 judged again. 1 result would change" in page
    assert "ada 2 1 solved, 70 min 1 1 solved, 12 min" in page
    assert (cup.standings(), ada.result(slow)["verdict"]) == (before, "TLE")
    staff.post(f"{url}/cancel")
    assert (staff.post(f"{url}/apply").status_code, cup.standings()) == (409, before)
    url = staff.post(f"{STAFF}/rejudges", person="ADA", problem="sum").location
    assert "still being judged" in words(staff.post(f"{url}/apply"))
    web.worker.judge_all("AC")
    assert "2 of 2 judged again. 1 result would change" in words(staff.get(url))
    staff.post(f"{url}/apply")
    assert cup.standings() == [(1, "ada", 1, 12), (2, "bo", 1, 30)]


def test_a_rejudge_of_nothing_says_so_and_leaves_no_trace(web, ada, staff, host):
    host().join(ada).submit(ada, "AC")
    assert "Nobody is called" in words(staff.post(f"{STAFF}/rejudges", person="nobody"))
    assert "No submission matches" in words(staff.post(f"{STAFF}/rejudges", verdict="WA"))
    assert web.rows(Rejudging) == []
    assert "Started a rejudge" not in words(staff.get(f"{STAFF}/log"))


@on_both_databases
def test_results_are_final_only_when_all_is_judged_and_then_stay(web, ada, staff, host):
    cup = host().join(ada)
    broken = cup.submit(ada, "JE")
    solved = cup.submit(ada)
    assert "time is up" in words(staff.post(f"{STAFF}/finalise"))
    advance_clock(minutes=240)
    assert "judge error: 2" in words(staff.post(f"{STAFF}/finalise"))
    web.worker.judge_all()
    assert "judge error: 1" in words(staff.post(f"{STAFF}/finalise"))
    staff.post(f"{STAFF}/submissions/{broken}/ignore")
    assert staff.post(f"{STAFF}/finalise").status_code == 303
    assert "Made the results final." in words(staff.get(f"{STAFF}/log"))
    for path in (
        f"/submissions/{solved}/rejudge",
        f"{STAFF}/submissions/{solved}/ignore",
        f"{STAFF}/people/{cup.participant('ada').id}/disqualify",
        f"{STAFF}/rejudges",
        f"{STAFF}/extend",
    ):
        assert staff.post(path, minutes="5").status_code == 409, path
    assert "Reopen the contest first" in words(staff.post(f"/submissions/{solved}/rejudge"))
    staff.post("/problems/sum/rejudge")
    web.worker.judge_all("WA")
    assert cup.standings() == [(1, "ada", 1, 60)]
    staff.post(f"{STAFF}/reopen")
    assert staff.post(f"/submissions/{solved}/rejudge").status_code == 303


@on_both_databases
def test_query_counts_do_not_grow_with_the_data(web, ada, staff, host):
    slugs = ["sum", *(web.add_problem(f"more-{n}").slug for n in range(4))]

    def counts(slug, size):
        cup = host(slug, problems=slugs[:size], team_size=2).join(ada)
        for number in range(size):
            person = web.person(f"{slug}-{number}")
            cup.join(person).submit(person, "WA", problem=slugs[number])
            last = cup.submit(ada, "WA", problem=slugs[number])
            person.post(f"/contests/{slug}/clarifications", question="Why?", problem="sum")
            staff.post(f"/contests/{slug}/staff/announcements", announcement="Note")
            preview = staff.post(f"/contests/{slug}/staff/rejudges").location
        web.worker.judge_all()
        shared = ["", "/news", "/problems/sum", "/clarifications", "/submissions"]
        coaching = ["", "/settings", "/people", "/rejudges", "/log"]
        paths = ["/contests", f"/submissions/{last}", *(f"/contests/{slug}{p}" for p in shared)]
        visits = [(person, path) for person in (ada, staff) for path in paths]
        visits += [(staff, f"/contests/{slug}/staff{path}") for path in coaching]
        found = []
        for person, path in [*visits, (staff, preview), (staff, "/staff/log")]:
            web.forget_contests()
            with web.queries() as seen:
                assert person.get(path).status_code == 200
            found.append(len(seen))
        return found

    assert counts("small", 1) == counts("large", 5)
