from tests.clock import advance_clock
from tests.web.harness import on_both_databases, outcome, words
from web.contests.tables import Practice

PAGES = ["/leaderboard", "/users/ada", "/problems/sum/statistics"]


def send(web, person, verdict, cpu_ms=5, **options):
    person.submit(**options)
    web.worker.judge_all(verdict, tests=[outcome(verdict=verdict, cpu_ms=cpu_ms)])


@on_both_databases
def test_a_profile_and_a_problem_add_up_their_results(web, ada):
    bob = web.person("bob")
    web.add_problem("hard")
    send(web, ada, "WA")
    send(web, ada, "AC", cpu_ms=90)
    send(web, bob, "AC", cpu_ms=40, language="c")
    send(web, ada, "AC", cpu_ms=70)
    send(web, ada, "JE")
    send(web, ada, "WA", problem="hard")
    send(web, web.person("eve"), "WA")
    ada.submit()

    profile = web.visitor.get("/users/ADA")
    assert "Rank 1 of 2 Solved 1 of 2 tried Submissions 4 Accepted 50%" in words(profile)
    assert "The hard problem 1 Not yet" in words(profile)
    assert "4 submissions on " in profile.text
    assert "Rank – Solved 0 of 1 tried" in words(ada.get("/users/eve"))
    assert ada.get("/users/nobody").status_code == ada.get("/users/%00").status_code == 404

    text = words(web.visitor.get("/problems/sum/statistics"))
    assert "Solved by 2 Tried by 3 Submissions 5 Accepted 60%" in text
    assert "Accepted 3 60% Wrong answer 2 40%" in text
    assert "Python 3 4 sent 50% accepted C 1 sent 100% accepted" in text
    assert "First to solve ada Python 3" in text
    assert "Fastest bob C 40 ms ada Python 3 70 ms Adjudge" in text
    assert "The sum problem 2 The hard problem 0" in words(ada.get("/leaderboard"))


def test_a_frozen_result_counts_only_after_the_thaw(web, host, ada, staff):
    cup = host(minute=280, freeze=240, practice=Practice.ALWAYS).join(ada)
    cup.submit(ada, "WA", minute=10)
    before = [web.visitor.get(path).text for path in PAGES]
    cup.submit(ada, "AC")
    assert [web.visitor.get(path).text for path in PAGES] == before
    advance_clock(minutes=30)
    staff.post("/contests/cup/staff/thaw")
    assert "Solved 1 of 1 tried" in words(web.visitor.get("/users/ada"))
    assert "Solved by 1 " in words(web.visitor.get("/problems/sum/statistics"))


def test_a_problem_that_is_held_back_or_a_draft_shows_nowhere(web, host, staff):
    web.add_problem("draft", published=False)
    host(minute=-5)
    before = [web.visitor.get(path).text for path in ("/leaderboard", "/users/coach")]
    for slug in ("sum", "draft"):
        send(web, staff, "AC", problem=slug)
        assert web.visitor.get(f"/problems/{slug}/statistics").status_code == 404
        assert "Solved by 1 " in words(staff.get(f"/problems/{slug}/statistics"))
    assert [web.visitor.get(path).text for path in ("/leaderboard", "/users/coach")] == before


def test_a_profile_lists_only_contests_whose_boards_name_the_person(web, host, ada):
    host("solo").join(ada)
    host("relay", team_size=2).join(ada, team_name="Otters")
    text = words(web.visitor.get("/users/ada"))
    assert "The solo" in text
    assert "The relay" not in text
