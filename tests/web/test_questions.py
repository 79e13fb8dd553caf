"""How the site asks before it acts, tried on a view that asks whatever it is told to."""

import io
from datetime import timedelta

import pytest
import time_machine
from flask import request

from tests.web.harness import words
from tests.web.questions import confirm, decline, question
from web.accounts.audit import AuditEvent, audit
from web.core import confirmation
from web.core.columns import utc_now
from web.core.held_uploads import forget_old_uploads
from web.http.context import db, on_error, require_user, show
from web.http.transactions import transactional


@pytest.fixture
def facts(web, monkeypatch):
    """Each of these is asked about at /logout."""
    asked = ["Two marks will change."]

    def view():
        on_error(lambda: f"{show()['error']} Typed: {request.form['note']}")
        files = [(file.filename, file.read()) for file in request.files.getlist("files")]
        audit(db(), require_user(), f"{request.form.getlist('note')} {files}")
        for fact in asked:
            confirmation.confirm(db(), "Go ahead?", fact)
        return "Done"

    monkeypatch.setitem(web.app.view_functions, "accounts.logout", transactional(view))
    return asked


def test_a_yes_repeats_the_request_with_its_uploads(web, ada, facts):
    facts.append("And a third.")
    files = [(io.BytesIO(b"\0\xff"), "a.zip"), (io.BytesIO(b"b"), "b.in")]
    first = ada.post("/logout", note=['"<b>&amp;', "a\r\nb"], files=files)
    assert question(first).startswith("Go ahead? Two marks will change.")
    second = confirm(ada, first)
    assert "And a third." in question(second)
    assert not web.rows(AuditEvent)
    assert confirm(ada, second).text == "Done"
    [event] = web.rows(AuditEvent)
    notes, files = ['"<b>&amp;', "a\r\nb"], [("a.zip", b"\0\xff"), ("b.in", b"b")]
    assert f"{notes} {files}" in vars(event).values()


def test_it_asks_again_if_the_facts_have_changed(web, ada, facts):
    asked = ada.post("/logout", note="x")
    facts[0] = "Ninety marks will change."
    assert "Ninety" in question(confirm(ada, asked))
    assert not web.rows(AuditEvent)


@pytest.mark.parametrize("is_still_asked", [True, False])
def test_a_no_leads_back_to_what_was_typed(web, ada, facts, is_still_asked):
    asked = ada.post("/logout", note="mine")
    if not is_still_asked:
        facts.clear()
    assert decline(ada, asked).text == "Nothing was changed. Typed: mine"
    assert not web.rows(AuditEvent)


def test_an_upload_is_not_held_for_ever(web, ada, facts):
    asked = ada.post("/logout", note="x", files=(io.BytesIO(b"a"), "a.zip"))
    with time_machine.travel(utc_now() + timedelta(hours=3)):
        forget_old_uploads(web.site.store)
    assert "Choose the file again." in words(confirm(ada, asked))


def test_only_a_page_asks(web):
    with web.db() as session:
        confirmation.confirm(session, "Go ahead?")
        confirmation.allow_questions(session, [])
        with pytest.raises(confirmation.UnconfirmedError):
            confirmation.confirm(session, "Go ahead?")
