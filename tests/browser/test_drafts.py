"""What is typed survives a reload and Back, and is shown to nobody else."""

import os
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.steps import paste_into_editor, press_submit, register, stored_source

PROBLEM = "/problems/boardcovering"


def log_in(page, username, password):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(password)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Log out")).to_be_visible()
    return page


@pytest.fixture
def page(open_page, username):
    page = register(open_page(), username)
    page.goto(PROBLEM)
    return page


@pytest.fixture
def staff(open_page, site):
    page = open_page()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/login")
    return log_in(page, "admin", site.admin_password)


@pytest.fixture
def contest(site, username):
    start = datetime.now(UTC) + timedelta(days=1)
    times = {"start": start.isoformat(), "end": (start + timedelta(hours=2)).isoformat()}
    named = {"slug": username, "name": "Cup", "rules": "icpc", "problems": ["saveordestroy"]}
    site.call("contests", named | times)
    return f"/contests/{username}"


def test_an_edited_submission_survives_a_reload_and_back(page):
    paste_into_editor(page, "first try")
    press_submit(page)
    page.get_by_role("link", name="Edit and resubmit").click()
    paste_into_editor(page, "second try")
    page.reload()
    expect(page.locator("#editor")).to_contain_text("second try")
    page.get_by_role("link", name="Leaderboard").click()
    page.go_back()
    expect(page.locator("#editor")).to_contain_text("second try")
    press_submit(page)
    assert stored_source(page) == b"second try"
    page.go_back()
    expect(page.locator("#editor")).to_contain_text("second try")


def test_opening_an_old_submission_does_not_cost_the_draft(page):
    paste_into_editor(page, "first try")
    press_submit(page)
    page.wait_for_url("**/submissions/*")
    submission = page.url
    page.goto(PROBLEM)
    paste_into_editor(page, "an hour of work")
    page.goto(submission)
    page.get_by_role("link", name="Edit and resubmit").click()
    expect(page.locator("#editor")).to_contain_text("first try")
    paste_into_editor(page, "a slip of the hand")
    page.reload()
    page.get_by_role("button", name="Use my draft").click()
    press_submit(page)
    assert stored_source(page) == b"an hour of work"


def test_own_input_and_the_playground_survive_a_reload(page):
    page.get_by_label("Your own input").fill("3 1 2 3")
    page.get_by_label("Playground").fill("NIE")
    page.reload()
    expect(page.get_by_label("Your own input")).to_have_value("3 1 2 3")
    expect(page.get_by_label("Playground")).to_have_value("NIE")


@pytest.mark.parametrize("button", ["Run samples", "Submit"])
def test_a_file_that_was_saved_again_is_asked_for_again(page, tmp_path, button):
    path = tmp_path / "a.py"
    path.write_text("print(1)\n")
    os.utime(path, (1e9, 1e9))
    page.get_by_label("Source file").set_input_files(path)
    expect(page.locator("#editor")).to_contain_text("print(1)")
    path.write_text("print(2)\n")
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("a.py has changed")
    page.get_by_label("Source file").set_input_files(path)
    expect(page.locator("#editor")).to_contain_text("print(2)")
    press_submit(page)
    assert stored_source(page) == b"print(2)\n"


def test_a_draft_is_forgotten_once_it_is_accepted(staff, contest):
    staff.goto(f"{contest}/clarifications")
    text = staff.locator("form[action$=announcements] textarea")
    text.fill("Lunch is at noon")
    staff.reload()
    expect(text).to_have_value("Lunch is at noon")
    staff.get_by_role("button", name="Announce").click()
    expect(text).to_have_value("")
    staff.go_back()
    expect(text).to_have_value("")


def test_a_draft_is_only_offered_where_the_server_has_newer_values(staff, contest):
    other_tab = staff.context.new_page()
    for page, name in ((staff, "Mine"), (other_tab, "Theirs")):
        page.goto(f"{contest}/staff/settings")
        page.get_by_label("Name", exact=True).fill(name)
    with other_tab.expect_navigation():
        other_tab.keyboard.press("Enter")
    staff.reload()
    expect(staff.get_by_role("button", name="Use my draft")).to_be_visible()
    expect(staff.get_by_label("Name", exact=True)).to_have_value("Theirs")
    staff.get_by_role("button", name="Use my draft").click()
    expect(staff.get_by_label("Name", exact=True)).to_have_value("Mine")


def test_rows_that_a_script_added_come_back(staff):
    staff.goto("/staff/problems/new")
    staff.get_by_label("Title").fill("Sums")
    for number in range(3):
        staff.get_by_role("button", name="Add a test").click()
        staff.keyboard.type(f"input {number}")
    staff.reload()
    expect(staff.get_by_label("Title")).to_have_value("Sums")
    expect(staff.get_by_label("Input", exact=True).last).to_have_value("input 2")
    staff.get_by_role("button", name="Discard it").click()
    expect(staff.get_by_label("Title")).to_have_value("")

    staff.goto("/staff/contests/new")
    problems = staff.get_by_label("Problem", exact=True)
    for slug in ("excavation", "boardcovering"):
        problems.last.select_option(slug)
    staff.get_by_role("button", name="Move down").first.click()
    staff.reload()
    expect(problems).to_have_count(3)
    assert [each.input_value() for each in problems.all()] == ["boardcovering", "excavation", ""]


@pytest.mark.parametrize("logs_out", [True, False])
def test_the_next_person_sees_no_draft_and_no_password_is_kept(page, site, logs_out):
    page.get_by_label("Your own input").fill("private")
    page.goto("/account")
    page.get_by_label("Current password").fill("half a secret")
    assert "half a secret" not in page.evaluate("() => JSON.stringify(sessionStorage)")
    if logs_out:
        page.get_by_role("button", name="Log out").click()
        expect(page.get_by_role("link", name="Log in")).to_be_visible()
    else:
        page.context.clear_cookies()
    page.goto("/login")
    log_in(page, "admin", site.admin_password)
    page.wait_for_load_state()
    while not page.url.endswith(PROBLEM):
        page.go_back()
    expect(page.get_by_label("Your own input")).not_to_have_value("private")
    assert "private" not in page.evaluate("() => JSON.stringify(sessionStorage)")
