"""What a person does on the site."""

from playwright.sync_api import expect

from problems.bundled import bundled_path


def solution(slug, path):
    return bundled_path(slug) / "submissions" / path


def register(page, username):
    page.goto("/")
    page.get_by_role("link", name="Register").click()
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill("a long password")
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("link", name=username)).to_be_visible()
    return page


def paste_into_editor(page, text):
    page.locator("#editor").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(text)


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Source file").set_input_files(file)


def press_submit(page):
    page.get_by_role("button", name="Submit", exact=True).click()


def verdict(page):
    """Waits, with no reload, until the page shows one."""
    return page.locator("#result[data-state=done] h2").inner_text()


def stored_source(page):
    page.wait_for_url("**/submissions/*")
    return page.request.get(f"{page.url}/source").body()
