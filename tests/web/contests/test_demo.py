import pytest
from sqlalchemy import update

from problems.bundled import BUNDLED_NAMES
from tests.clock import advance_clock
from tests.web.harness import on_both_databases, words
from web.catalog.problems import update_bundled
from web.catalog.tables import ProblemRecord
from web.contests.demo import GHOSTS, add_demo
from web.contests.tables import Contest


@pytest.fixture
def new_site(web):
    web.empty()
    web.worker.announce()
    with web.db() as db:
        for name in BUNDLED_NAMES:
            update_bundled(db, web.site.store, web.manifest(name))
    return web.person("admin", "admin")


def start_with_demo(web):
    with web.db() as db:
        add_demo(db)
    return [contest.slug for contest in web.rows(Contest)]


@on_both_databases
def test_a_newcomer_can_watch_join_and_practise(web, new_site):
    assert start_with_demo(web) == start_with_demo(web) == ["demo-finished", "demo"]
    assert "Practice round Demo" in words(web.visitor.get("/contests/demo/board"))
    assert web.visitor.get("/contests/demo-finished/board/reveal").status_code == 200
    assert len(web.visitor.api("problems").json["items"]) == len(BUNDLED_NAMES)
    board = web.visitor.get("/contests/demo/board/rows").json
    assert board["phase"] == "running"
    assert [row["kind"] for row in board["rows"]] == ["ghost"] * GHOSTS
    assert all(problem["first_solvers"] for problem in board["problems"])

    ada = web.person("ada")
    ada.post("/contests/demo/join")
    ada.submit(problem=BUNDLED_NAMES[0], contest="demo")
    web.worker.judge_all()
    assert ada.get("/contests/demo/board/own").json["row"]["solved"] == 1

    for minutes in range(1, 20):
        advance_clock(minutes=1)
        board = web.visitor.get(f"/contests/demo/board/rows?since={board['tag']}").json
        assert board["rows"], f"nothing moves in minute {minutes}"


@pytest.mark.parametrize(
    "use",
    [
        lambda web, admin: web.person("ada"),
        lambda web, admin: web.add_problem(),
        lambda web, admin: web.change(update(ProblemRecord).values(published=False)),
        lambda web, admin: admin.submit(problem=BUNDLED_NAMES[0]),
    ],
)
def test_a_site_in_use_gets_no_demo(web, new_site, use):
    use(web, new_site)
    assert start_with_demo(web) == []
