"""Reads and answers the page on which the site asks before it acts."""

import html
import re

from tests.web.harness import words


def question(response):
    """The words of the question, or None if the response asks none."""
    found = re.search(r'<form id="question".*?</form>', response.text, re.DOTALL)
    return found and " ".join(html.unescape(re.sub(r"<[^>]*>", " ", found[0])).split())


def confirm(person, response):
    fingerprint = re.search(r'<button[^>]* name="answered" value="(\w+)"', response.text)
    assert fingerprint, words(response)
    return _send(person, response, "answered", fingerprint[1])


def decline(person, response):
    assert '<button name="declined">' in response.text, words(response)
    return _send(person, response, "declined", "")


def agree(person, response):
    """Says yes to every question, if there are any."""
    while question(response):
        response = confirm(person, response)
    return response


def _send(person, response, button, value):
    action, form = re.search(
        r'<form id="question"[^>]* action="([^"]*)">(.*?)</form>', response.text, re.DOTALL
    ).groups()
    fields = {}
    hidden = re.findall(r'<input type="hidden" name="([^"]*)" value="([^"]*)">', form)
    for name, text in [*hidden, (button, value)]:
        fields.setdefault(html.unescape(name), []).append(html.unescape(text))
    return person.browser.post(html.unescape(action), data=fields)
