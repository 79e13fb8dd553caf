"""Pages whose scripts must keep them true."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete

from tests.web.contests.hosting import Hosted
from tests.web.harness import PASSWORD
from tests.web.questions import agree
from web.accounts.tables import Token, TokenKind
from web.authoring.changes import propose
from web.authoring.tables import Change


@pytest.fixture(scope="module")
def site(site_in_process):
    return site_in_process


def test_the_workers_page_follows_every_kind_of_work(web, open_as):
    staff, ada = web.person("coach", "staff"), web.person("ada")
    page = open_as(staff)
    page.goto("/staff/workers")
    Hosted(web, staff).join(ada).submit(ada)
    agree(staff, staff.post("/problems/sum/bench"))
    unprepared = web.manifest("new")
    unprepared = unprepared.model_copy(
        update={"limits": unprepared.limits.model_copy(update={"time_ms": None})}
    )
    with web.db() as db:
        propose(web.policy(db, staff), web.site, unprepared, replaces=None, origin="")
    for row in ("Contests Python 3 1", "Verifications 0 1", "Imports and edits of problems 0 1"):
        expect(page.get_by_role("row", name=row)).to_be_visible()


def test_the_chart_ranks_a_virtual_runner_as_the_table_does(web, open_as, time_machine):
    staff, ada, bob = web.person("coach", "staff"), web.person("ada"), web.person("bob")
    cup = Hosted(web, staff, "old", minute=10, length=60).join(bob)
    cup.submit(bob, "AC", 5)
    time_machine.move_to(cup.contest.ends_at.timestamp() + 60 * 400)
    agree(ada, ada.post("/contests/old/virtual"))
    cup.submit(ada, "AC")
    time_machine.shift(600)
    page = open_as(ada, viewport={"width": 1400, "height": 900})
    page.goto("/contests/old/board")
    expect(page.locator("#chart li")).to_have_text(["1You1", "2bob1"])


def test_a_new_password_can_be_read_as_it_is_typed(web, open_as):
    page = open_as(web.person("ada"))
    page.goto("/account")
    field = page.get_by_label("New password")
    field.fill("another horse")
    page.get_by_role("button", name="Show").last.click()
    expect(field).to_have_attribute("type", "text")
    page.get_by_role("button", name="Hide").click()
    expect(field).to_have_attribute("type", "password")


@pytest.mark.parametrize("has_script", [True, False])
def test_the_problem_editor_outlives_its_login(web, open_as, has_script):
    page = open_as(web.person("coach", "staff"), java_script_enabled=has_script)
    page.goto("/staff/problems/new")
    page.get_by_label("Title").fill("Twice")
    page.get_by_label("Statement").fill("Two\nlines")
    tests = [("1.in", b"1\n"), ("1.out", b"2\n")]
    page.get_by_label("Or upload tests").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in tests]
    )
    web.change(delete(Token).filter_by(kind=TokenKind.LOGIN))
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_label("Username").fill("coach")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Send it").click()
    page.wait_for_url(lambda url: "/staff/problems/new" not in url and "/login" not in url)
    problem, read = web.site.manifest(web.rows(Change)[0].proposed), web.site.store.read
    assert read(problem.statement.source).strip() == b"Two\nlines"
    assert read(problem.tests[0].answer) == b"2\n"
    page.goto("/staff/problems/new")
    expect(page.get_by_label("Title")).to_have_value("")
