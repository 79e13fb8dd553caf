import subprocess

from playwright.sync_api import expect

from tests.browser.steps import paste_into_editor, press_submit, verdict
from tests.running_site import ADJUDGE, clean_environment
from tests.web.forms import zipped

RIGHT, WRONG = "print(2 * int(input()))", "print(0)"


def log_in(page, username, password):
    page.goto("/login")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Contests").click()
    return page


def press_and_confirm(page, name):
    press(page, name)
    page.locator("#question").get_by_role("button", name=name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.locator("main").get_by_role("link", name=name, exact=True).click()


def solve(page, source):
    page.goto("/contests/friday-cup")
    follow(page, "Doubling")
    page.get_by_label("Language").select_option("python3")
    paste_into_editor(page, source)
    press_submit(page)
    return verdict(page)


def row_at(page, place):
    return page.locator(f"#standings tbody tr[aria-rowindex='{place + 1}']")


def test_a_contest_from_creation_to_the_reveal(open_page, site, tmp_path):
    package = tmp_path / "Doubling.zip"
    package.write_bytes(zipped({"1.in": "21\n", "1.out": "42\n"}))
    command = [ADJUDGE, "import", package, "--draft", "--data", site.data_dir]
    subprocess.run(command, env=clean_environment(), check=True)

    organiser = log_in(open_page(timezone_id="Asia/Tokyo"), "admin", site.admin_password)
    follow(organiser, "New contest")
    expect(organiser.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    organiser.get_by_label("Name", exact=True).fill("Friday Cup")
    organiser.get_by_label("Problem", exact=True).select_option("doubling")
    press(organiser, "Create the contest")
    follow(organiser, "People")
    organiser.get_by_label("Paste names").fill("Team Ash\nTeam Birch")
    press(organiser, "Preview")
    press(organiser, "Import")
    expect(organiser.locator(".slip")).to_have_count(2)
    slips = [slip.locator("code").all_inner_texts() for slip in organiser.locator(".slip").all()]

    ash, birch = (log_in(open_page(), *slip) for slip in slips)
    follow(ash, "Friday Cup")
    expect(ash.get_by_role("timer")).to_contain_text("Starts in 0:")
    expect(ash.locator("main")).not_to_contain_text("Doubling")
    follow(organiser, "Clock")
    press_and_confirm(organiser, "Start now")
    expect(ash.get_by_role("link", name="Doubling")).to_be_visible()  # With no reload of ours.

    spectator = open_page()
    spectator.goto("/contests/friday-cup/board")
    assert solve(ash, WRONG) == "Wrong answer"
    expect(row_at(spectator, 1).locator(".failed")).to_be_visible()

    follow(organiser, "Clarifications")
    organiser.get_by_label("Announcement").fill("Read <the> statement.")
    press(organiser, "Announce")
    expect(ash.locator("#latest-answer")).to_contain_text("Read <the> statement.")

    follow(organiser, "Manage")
    press_and_confirm(organiser, "Freeze now")
    expect(organiser.locator("main")).to_contain_text("The scoreboard is frozen.")
    assert solve(birch, RIGHT) == "Accepted"
    expect(row_at(spectator, 2).locator(".pending")).to_be_visible()
    expect(row_at(spectator, 2)).to_contain_text("Team Birch")

    press_and_confirm(organiser, "End now")
    follow(organiser, "Reveal it step by step")
    expect(organiser.locator("#step-text")).to_have_text("1 result is still hidden.")
    press(organiser, "Next")
    expect(organiser.locator("#step-text")).to_have_text("Team Birch: A is solved, now rank 1.")
    expect(row_at(spectator, 1)).to_contain_text("Team Ash")
    press(organiser, "Unfreeze for everyone")
    expect(row_at(spectator, 1)).to_contain_text("Team Birch")
