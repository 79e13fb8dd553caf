import pytest

from problems.model import Statement
from tests.clock import advance_clock
from tests.web.harness import SOURCE, at_once, on_both_databases, words
from tests.web.questions import agree
from web.contests.tables import Participant, Practice, Registration, TeamMember
from web.jobs.queue import Priority
from web.submissions.tables import Judging, Submission


@pytest.mark.parametrize("published", [True, False])
@pytest.mark.parametrize("practice", [Practice.AFTER_END, Practice.AFTER_START])
def test_no_problem_is_seen_before_the_start(web, ada, staff, host, published, practice):
    files = {"a.png": web.site.store.add(b"picture")}
    statement = Statement(format="pdf", source=web.site.store.add(b"%PDF-"), files=files)
    web.add_problem("enigma", published, statement=statement, attachments=files)
    cup = host(minute=-10, problems=["enigma"], practice=practice).join(ada)
    staff.post("/contests/cup/staff/announcements", announcement="A hint", problem="enigma")
    cup.submit(staff, "AC", problem="enigma")
    files = ("statement.pdf", "files/a.png", "attachments/a.png", "samples/1/input")
    inside = ["/contests/cup/problems/enigma", *(f"/problems/enigma/{each}" for each in files)]
    pages = ("", "/news", "/clarifications", "/submissions", "/board")
    lists = ["/", "/leaderboard", "/submissions", *(f"/contests/cup{each}" for each in pages)]
    for person in (ada, web.visitor):
        for path in [*inside, "/problems/enigma"]:
            assert person.get(path).status_code in (403, 404), path
        for path in lists:
            text = person.get(path).text
            assert "enigma" not in text and "A hint" not in text, path
        assert "enigma" not in person.api("problems").text
    real, made_up = (ada.try_submit(problem=each, contest="cup") for each in ("enigma", "none"))
    assert (real.status_code, real.json) == (403, made_up.json)
    assert ada.try_submit(problem="enigma").status_code == 404
    advance_clock(minutes=10)
    assert [ada.get(path, buffered=True).status_code for path in inside] == [200] * len(inside)


def test_a_contest_gives_its_problems_back_to_practice(web, host):
    host()
    assert web.visitor.get("/problems/sum").status_code == 404
    advance_clock(minutes=240)
    assert web.visitor.get("/problems/sum").status_code == 200


def test_a_contestant_is_led_from_practice_to_the_contest(web, ada, host):
    host(practice=Practice.ALWAYS).join(ada)
    assert ada.get("/problems/sum").location == "/contests/cup/problems/sum"
    assert web.person("eve").get("/problems/sum").status_code == 200


def test_only_those_who_joined_submit_and_a_refusal_keeps_the_source(web, ada, staff, host):
    cup = host()
    response = ada.post("/contests/cup/problems/sum", language="python3", source=SOURCE)
    assert response.status_code == 403
    assert "Join the contest before" in response.text and SOURCE in response.text
    cup.submit(staff, "AC")
    cup.join(ada)
    response = ada.post("/contests/cup/problems/sum", language="python3", source=SOURCE)
    assert "/contests/cup/problems/sum?edit=" in ada.get(response.location).text
    assert [each.priority for each in web.rows(Judging)] == [Priority.ORDINARY, Priority.HIGH]
    web.worker.judge_all()
    assert cup.standings() == [(1, "ada", 1, 60)]


def test_an_invitation_code_may_be_retyped_loosely_but_not_guessed(web, ada, host):
    code = host(registration=Registration.CODE).contest.invitation_code
    assert "needs its invitation code" in ada.api("contests/cup/participants", {}).json["error"]
    assert ada.post("/contests/cup/join", code=code.upper().replace("-", " ")).status_code == 303
    eve = web.person("eve")
    tries = [eve.api("contests/cup/participants", {"code": "é"}).status_code for _ in range(21)]
    assert tries == [403] * 20 + [429]


@on_both_databases
def test_a_team_shares_a_row_and_its_submissions(web, ada, host):
    cup = host(team_size=2, registration=Registration.CODE).join(ada, team_name="<b>Owls</b>")
    code = cup.participant("<b>Owls</b>").team_code
    assert code in ada.get("/contests/cup").text
    mates = [web.person(name) for name in ("bo", "cy")]
    tries = at_once(
        *(lambda who=who: who.post("/contests/cup/join", team_code=code) for who in mates)
    )
    assert sorted(each.status_code for each in tries) == [303, 409]
    mate, outsider = mates if tries[0].status_code == 303 else reversed(mates)
    first = cup.submit(ada, "WA", minute=5)
    cup.submit(mate, "AC", minute=9)
    assert cup.standings() == [(1, "<b>Owls</b>", 1, 29)]
    assert (mate.result(first)["verdict"], outsider.get(f"/submissions/{first}").status_code) == (
        "WA",
        404,
    )
    assert "<b>Owls" not in mate.get("/contests/cup").text


def test_a_team_name_that_looks_taken_is_refused_at_its_field(web, ada, host):
    host(team_size=3).join(ada, team_name="Zoë Team")
    response = web.person("bo").post(
        "/contests/cup/join", team_name="zoe\u0308  TEAM\u200b", group="5b"
    )
    assert response.status_code == 409
    assert "is taken in this contest" in response.text and 'value="5b"' in response.text


@on_both_databases
def test_joining_twice_at_once_makes_one_row(web, ada, host):
    host()
    answers = at_once(*[lambda: ada.api("contests/cup/participants", {})] * 4)
    assert [each.status_code for each in answers] == [200] * 4
    assert (len(web.rows(Participant)), len(web.rows(TeamMember))) == (1, 1)


def test_solving_goes_on_unranked_after_the_end(web, ada, host):
    cup = host().join(ada)
    cup.submit(ada, "WA")
    advance_clock(minutes=240)
    late = web.person("late")
    for person in (ada, late):
        assert person.result(cup.submit(person, "AC"))["verdict"] == "AC"
        assert "Unranked" in words(person.get("/contests/cup/submissions"))
    assert cup.standings() == [(1, "ada", 0, 0)]
    assert late.api("contests/cup/participants", {}).status_code == 409


def test_a_virtual_run_has_its_own_clock_and_stays_off_the_board(web, ada, host):
    cup, late = host().join(ada), web.person("late")
    assert "once it is over" in words(late.post("/contests/cup/virtual"))
    advance_clock(minutes=1000)
    assert late.post("/contests/cup/virtual").status_code == 303
    advance_clock(minutes=17)
    cup.submit(late, "WA")
    cup.submit(late, "AC")
    assert "Solved 1 Penalty 37" in words(late.get("/contests/cup"))
    assert cup.standings() == [(1, "ada", 0, 0)]
    assert "already" in words(late.post("/contests/cup/virtual"))
    advance_clock(minutes=283)
    assert "Your time is up" in words(late.get("/contests/cup"))
    assert len(web.rows(Submission)) == 2


def test_an_answer_reaches_its_asker_or_everyone(web, ada, staff, host):
    bo = web.person("bo")
    host().join(ada, bo)
    ada.post("/contests/cup/clarifications", question="Is <n> even?", problem="sum")
    assert staff.get("/contests/cup/news").json["open_questions"] == 1
    page = staff.get("/contests/cup/clarifications").text
    number = page.split('name="answer-')[1].split('"')[0]
    url, answer = f"/contests/cup/staff/answers/{number}", {f"answer-{number}": "Always."}
    staff.post(url, **answer)
    assert ada.get("/contests/cup/news").json["notice"]["text"] == "Always."
    assert ada.get("/contests/cup/news").json["notice"]["problem"] == "A: The sum problem"
    assert bo.get("/contests/cup/news").json["notice"] is None
    assert "even?" not in bo.get("/contests/cup/clarifications").text
    agree(staff, staff.post(url, **answer, public=""))
    page = words(bo.get("/contests/cup/clarifications"))
    assert "Is <n> even? Always." in page and "ada" not in page


def test_a_question_that_is_too_long_is_handed_back(ada, host):
    host().join(ada)
    response = ada.post("/contests/cup/clarifications", question="why " * 1001)
    assert "4,000 characters" in response.text and "why " * 1001 in response.text


def test_more_time_puts_a_contestant_back_on_their_own_row(ada, staff, host):
    cup = host(minute=299).join(ada)
    advance_clock(minutes=2)
    assert ada.post("/contests/cup/virtual").status_code == 303
    agree(staff, staff.post("/contests/cup/staff/extend", minutes="30"))
    cup.submit(ada, "AC")
    assert cup.standings() == [(1, "ada", 1, 301)]


def test_an_earlier_contest_gives_no_free_verdicts_during_its_clone(web, ada, host):
    host("old", minute=5000)
    host().join(ada)
    refused = ada.try_submit(contest="old")
    assert (refused.status_code, "(cup)" in refused.text) == (403, True)
    advance_clock(minutes=300)
    ada.submit(contest="old")
