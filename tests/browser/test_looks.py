from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from problems.bundled import BUNDLED_NAMES
from tests.browser.steps import press_submit, register, verdict

PHONE = {"viewport": {"width": 340, "height": 640}, "is_mobile": True, "has_touch": True}


def test_every_page_fits_a_phone(open_page, site):
    page = open_page(color_scheme="dark", **PHONE)
    page.goto("/login")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(site.admin_password)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Board Covering").click()
    page.get_by_label("Your solution").fill(f"#error {'wide' * 100}")
    page.get_by_label("Language").select_option("c")
    press_submit(page)
    assert verdict(page) == "Compile error"
    paths = [page.url, "/", "/submissions", "/leaderboard", "/languages", "/docs/api", "/account"]
    paths += ["/staff/workers", "/staff/users", *(f"/problems/{name}" for name in BUNDLED_NAMES)]
    for path in paths:
        page.goto(path)
        assert page.evaluate("() => document.documentElement.scrollWidth") == 340, path


def test_statements_show_their_maths_and_pictures(open_page):
    page = open_page()
    for name in BUNDLED_NAMES:
        page.goto(f"/problems/{name}")
        expect(page.locator(".statement math").first).to_be_visible()
        assert page.locator(".statement img").first.evaluate("image => image.naturalWidth") > 0


def test_times_are_in_the_viewers_zone(open_page, username):
    page = register(open_page(timezone_id="Asia/Kathmandu", locale="en-GB"), username)
    page.goto("/account")
    shown = page.locator("time")
    joined = datetime.fromisoformat(shown.get_attribute("datetime"))
    local = joined.astimezone(ZoneInfo("Asia/Kathmandu"))
    expect(shown).to_contain_text(f"{local.hour}:{local.minute:02}")
