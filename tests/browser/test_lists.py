"""A team list that needs explaining, on a phone."""

from playwright.sync_api import expect

from tests.browser.test_contest import follow, log_in, press
from tests.browser.test_course_week import file

TEAMS = "Sign-ups\r\nTeam;Member 1;Partner;T-shirt\r\nOwls;Zoë Núñez;Bo Li;M\r\n;Cy Ng;;L\r\n"


def test_a_host_says_how_a_list_is_read(open_page, site):
    page = log_in(open_page(), "admin", site.admin_password)
    follow(page, "New contest")
    page.get_by_label("Name", exact=True).fill("Lists Cup")
    page.get_by_label("Problem", exact=True).select_option("excavation")
    page.locator("[name=team_size]").fill("3")
    press(page, "Create the contest")
    follow(page, "People")
    page.set_viewport_size({"width": 375, "height": 700})
    page.get_by_label("Or a CSV or xlsx file").set_input_files(
        file("a.csv", TEAMS.encode("cp1252"))
    )
    press(page, "Preview")

    expect(page.locator("main")).to_contain_text("Columns ignored: Partner, T-shirt.")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_label("A row with no team").select_option("above")
    page.get_by_label("Partner").select_option("name")
    press(page, "Read it again")
    expect(page.get_by_role("row", name="Cy Ng Owls")).to_be_visible()
    press(page, "Import")
    expect(page.locator(".username")).to_have_text(["zoe.nunez", "bo.li", "cy.ng"])
