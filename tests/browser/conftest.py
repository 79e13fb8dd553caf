import re
import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000  # Only ends a test that is stuck.


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium-headless-shell")  # The whole browser draws its toolbars too.
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # With none on PATH, Playwright looks for the one that it installs itself.
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser, site):
    """Opens a fresh browser profile. A script error or a breach of the policy fails the test."""
    contexts, faults = [], []

    def note(message):
        # Some tests ask for a refusal, or are asked a question.
        if message.type == "error" and not re.search("status of 40[09]", message.text):
            faults.append(f"{message.text} ({message.location['url']})")

    def open_page(**options):
        options.setdefault("reduced_motion", "reduce")  # With no GPU, a spinner takes half a core.
        contexts.append(browser.new_context(base_url=site.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def username():
    return f"solver-{uuid.uuid4().hex[:8]}"
