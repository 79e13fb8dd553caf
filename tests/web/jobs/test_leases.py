import random
from collections import Counter

from judge.protocol import DEFAULT_LEASE_S
from tests.clock import advance_clock, stop_clock
from tests.web.harness import SOURCE, Worker, at_once, on_both_databases, outcome

pytestmark = on_both_databases


def let_leases_expire(web):
    advance_clock(seconds=DEFAULT_LEASE_S + 1)
    web.expire_leases()


def test_a_submission_goes_from_queued_through_running_to_done(web, ada):
    number = ada.submit()
    assert ada.result(number) == {
        "id": number,
        "state": "queued",
        "verdict": None,
        "score": None,
        "max_score": None,
        "message": "",
        "tests": [],
        "groups": [],
        "concealed": False,
        "feedback": "full",
        "failing_test": None,
    }
    job = web.worker.claim()
    assert (job["submission_id"], job["attempt"], job["language"]) == (number, 1, "python3")
    assert web.worker.get(f"files/{job['source']}").text == SOURCE
    assert '"slug":"sum"' in web.worker.get(f"files/{job['problem_version']}").text
    assert ada.result(number)["state"] == "running"
    assert web.worker.report(job) == 204
    result = ada.result(number)
    assert (result["state"], result["verdict"], result["score"]) == ("done", "AC", 100)


def test_a_claim_takes_the_oldest_in_the_workers_languages(web, ada):
    python, c, cpp, later_c = (ada.submit(language=each) for each in ("python3", "c", "cpp", "c"))
    compiler = Worker(web.app, "compiler", ["cpp", "c"])
    assert [compiler.claim()["submission_id"] for _ in range(3)] == [c, cpp, later_c]
    assert compiler.claim() is None
    assert Worker(web.app, "bare", []).claim() is None
    assert web.worker.claim()["submission_id"] == python


def test_racing_workers_get_each_judging_once(web, staff):
    numbers = [staff.submit() for _ in range(40)]
    claimed = at_once(*[lambda: list(iter(web.worker.claim, None))] * 8)
    assert sorted(job["submission_id"] for jobs in claimed for job in jobs) == numbers


def test_heartbeats_show_tests_once_each_and_in_order(web, ada):
    number = ada.submit()
    job = web.worker.claim()
    for first, names in [(0, "ab"), (0, "ab"), (1, "bc"), (0, "a"), (9, "z"), (-1, "z"), (3, "")]:
        tests = [outcome(name) for name in names]
        assert web.worker.send(job, "heartbeat", first_test=first, tests=tests) == 204
    assert [test["name"] for test in ada.result(number)["tests"]] == ["a", "b", "c"]


def test_a_heartbeat_keeps_the_lease(web, ada):
    number = ada.submit()
    job = web.worker.claim()
    advance_clock(seconds=DEFAULT_LEASE_S + 1)
    assert web.worker.send(job, "heartbeat") == 204
    web.expire_leases()
    assert ada.result(number)["state"] == "running"


def test_the_length_of_a_lease_is_a_setting_that_the_worker_is_told(web, ada, monkeypatch):
    stop_clock()
    monkeypatch.setattr(web.site.settings, "lease_s", 60)
    number = ada.submit()
    job = web.worker.claim()
    assert job["lease_s"] == 60
    for seconds, state in ((59, "running"), (59, "running"), (61, "queued")):
        advance_clock(seconds=seconds)
        web.expire_leases()
        assert ada.result(number)["state"] == state
        web.worker.send(job, "heartbeat")


def test_a_repeated_report_changes_nothing(web, ada):
    number = ada.submit()
    job = web.worker.claim()
    assert web.worker.report(job, "WA") == 204
    assert web.worker.report(job, "AC") == 204
    assert web.worker.send(job, "heartbeat") == 409
    assert web.worker.send(job, "release") == 204
    assert ada.result(number)["verdict"] == "WA"


def test_a_worker_that_lost_its_lease_is_not_heard(web, ada):
    number = ada.submit()
    stale = web.worker.claim()
    web.worker.send(stale, "heartbeat", tests=[outcome()])
    let_leases_expire(web)
    assert (ada.result(number)["state"], ada.result(number)["tests"]) == ("queued", [])
    fresh = web.worker.claim()
    assert web.worker.send(stale, "heartbeat") == 409
    assert web.worker.report(stale, "WA") == 409
    web.worker.send(stale, "release")
    assert web.worker.report(fresh, "AC") == 204
    assert web.worker.report(stale, "WA") == 409
    assert web.worker.report(fresh | {"attempt": 10**30}, "WA") == 409
    assert ada.result(number)["verdict"] == "AC"


def test_three_lost_attempts_are_a_judge_error(web, ada, staff):
    number = ada.submit()
    for _ in range(3):
        job = web.worker.claim()
        at_once(*[lambda: let_leases_expire(web)] * 3)
    assert web.worker.claim() is None
    assert web.worker.report(job) == 409
    assert ada.result(number)["verdict"] == "JE"
    assert "bench-1" in staff.result(number)["message"]
    assert "bench-1" not in ada.result(number)["message"]


def test_a_release_does_not_count_as_an_attempt(web, ada):
    number = ada.submit()
    for _ in range(4):
        released = web.worker.claim()
        assert web.worker.send(released, "release") == 204
    web.worker.claim()
    assert web.worker.report(released) == 409
    let_leases_expire(web)
    assert ada.result(number)["state"] == "queued"


def test_a_report_and_a_sweep_that_race_have_one_winner(web, staff):
    for _ in range(15):
        number = staff.submit()
        job = web.worker.claim()
        status, _ = at_once(lambda job=job: web.worker.report(job), lambda: let_leases_expire(web))
        assert (status, staff.result(number)["state"]) in [(204, "done"), (409, "queued")]
        web.worker.judge_all()


def test_any_order_of_events_leaves_the_first_accepted_report(web, staff):
    chance = random.Random(2)
    numbers = [staff.submit() for _ in range(12)]
    jobs, heard = [web.worker.claim()], {}
    for _ in range(150):
        job = chance.choice(jobs[-6:])
        match chance.choices(["claim", "report", "release", "expire"], [5, 2, 2, 1])[0]:
            case "claim":
                jobs += filter(None, [web.worker.claim()])
            case "report":
                verdict = chance.choice(["AC", "WA", "TLE"])
                if web.worker.report(job, verdict) == 204:
                    heard.setdefault(job["submission_id"], verdict)
            case "release":
                web.worker.send(job, "release")
            case "expire":
                let_leases_expire(web)
    let_leases_expire(web)
    web.worker.judge_all("RTE")
    assert max(Counter((job["judging_id"], job["attempt"]) for job in jobs).values()) == 1
    assert heard
    for number in numbers:
        expected = [heard[number]] if number in heard else ["RTE", "JE"]
        assert staff.result(number)["verdict"] in expected
