"""A double click, a reload and Back, with and without JavaScript."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import paste_into_editor, register
from tests.browser.test_contest import follow, log_in, press
from tests.web.forms import zipped

with_and_without_script = pytest.mark.parametrize("has_script", [True, False])


@pytest.fixture
def host(open_page, site, username, has_script):
    """On the Manage page of a new contest."""
    page = log_in(open_page(java_script_enabled=has_script), "admin", site.admin_password)
    follow(page, "New contest")
    page.get_by_label("Name", exact=True).fill(username)
    page.get_by_label("Problem", exact=True).select_option(index=1)
    press(page, "Create the contest")
    return page


def double_click(page, name):
    """The first click has reached the server, but its response is never shown."""
    bodies = []

    def lose_first_response(route):
        if route.request.method != "POST":
            return route.continue_()
        bodies.append(route.request.post_data_buffer)
        if len(bodies) > 1:
            return route.continue_()
        assert route.fetch(max_redirects=0).status < 400
        return route.fulfill(status=204)

    page.route("**/*", lose_first_response)
    with page.expect_response(lambda response: response.status == 204):
        press(page, name)
    with page.expect_navigation():
        press(page, name)
    page.unroute("**/*")
    assert len(bodies) == 2


@with_and_without_script
def test_a_double_click_acts_once_and_shows_the_first_result(host):
    host.locator("#minutes").fill("10")
    double_click(host, "Extend")
    expect(host.locator("main")).to_contain_text("Everyone has 10 min more")
    follow(host, "Clarifications")
    host.get_by_label("Announcement", exact=True).fill("Pizza is here.")
    host.get_by_role("button", name="Announce").dblclick(delay=5)
    expect(host.locator("main")).to_contain_text("Announced.")
    expect(host.locator("article")).to_have_count(2)  # This one, and that of the extension.

    host.locator("article", has_text="Pizza").get_by_role("button", name="Delete").click()
    expect(host.locator("#question")).to_contain_text("Pizza is here.")
    double_click(host, "Delete")
    expect(host.locator("article")).to_have_count(1)


@with_and_without_script
def test_printed_passwords_outlast_a_double_click_and_a_reload(host, open_page, username):
    follow(host, "People")
    people = host.url
    host.get_by_label("Paste names").fill(f"Ash {username}\nBirch {username}")
    press(host, "Preview")
    double_click(host, "Import")
    expect(host.locator(".slip")).to_have_count(2)

    host.goto(people)
    press(host, "New slips for everyone")
    host.locator("#question").get_by_role("button", name="New slips").click()
    printed = host.locator(".slip code")
    expect(printed).to_have_count(4)
    slips = printed.all_inner_texts()
    host.reload()
    assert printed.all_inner_texts() == slips
    expect(log_in(open_page(), *slips[:2]).get_by_role("link", name=slips[0])).to_be_visible()


@with_and_without_script
def test_back_and_the_same_button_again_is_a_new_request(host):
    for _ in range(2):
        host.locator("#minutes").fill("10")
        with host.expect_navigation():
            press(host, "Extend")
        host.goto("/contests")
        host.go_back()
    follow(host, "Clarifications")
    expect(host.locator("article")).to_have_count(2)


@with_and_without_script
def test_a_stale_form_keeps_what_was_typed(host):
    follow(host, "Settings")
    other_tab = host.context.new_page()
    other_tab.goto(host.url)
    other_tab.get_by_label("Name", exact=True).fill("Theirs")
    press(other_tab, "Save")
    expect(other_tab.locator("main")).to_contain_text("Saved.")

    host.get_by_label("Team size").fill("3")
    press(host, "Save")
    expect(host.locator("#question")).to_contain_text("Name: it is now “Theirs”")
    press(host, "Go back")
    expect(host.get_by_label("Team size")).to_have_value("3")
    press(host, "Save")
    press(host, "Save mine")
    expect(host.locator("main")).to_contain_text("Saved.")


@pytest.mark.parametrize("has_script", [False])
def test_an_upload_waits_for_the_answer(host, username):
    for answer in ("1\n", "2\n"):
        host.goto("/staff/problems/import")
        package = zipped({"1.in": "1\n", "1.out": answer})
        file = {"name": f"{username}.zip", "mimeType": "application/zip", "buffer": package}
        host.locator("input[type=file]").set_input_files(file)
        with host.expect_navigation():
            press(host, "Import")
    press(host, "Replace it")
    expect(host.locator("main")).to_contain_text("the import is its version 2")


def test_run_runs_again_when_asked_but_not_for_a_double_click(open_page, username):
    page = register(open_page(), username)
    page.locator("main .problem-list a, main table a").first.click()
    page.get_by_label("Language").select_option("python3")
    paste_into_editor(page, "print(1)")
    runs = []
    page.on("response", lambda each: each.url.endswith("/tries") and runs.append(each))
    button = page.get_by_role("button", name="Run samples")
    button.dblclick()
    page.locator("#run[data-state=done]").wait_for()
    with page.expect_response("**/tries"):
        button.click()
    first, second, third = (re.search(r"/tries/(\d+)", each.text())[1] for each in runs)
    assert first == second != third
