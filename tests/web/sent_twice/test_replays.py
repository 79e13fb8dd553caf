"""What counts as the same form, and who may see its first response."""

import re
from datetime import timedelta

import pytest

from tests.clock import advance_clock
from tests.web.courses.teaching import hidden_fields
from tests.web.harness import PASSWORD, Person, on_both_databases, words
from tests.web.sent_twice.cases import CASES, Scene
from tests.web.sent_twice.sending import cookie_of, send, stored, twin_of, with_key
from web.accounts import tokens
from web.app import create_app
from web.contests.tables import Contest
from web.core.sent_forms import SentForm, forget_old_forms
from web.submissions.tables import Submission


@pytest.fixture
def case(web):
    return lambda name: with_key(CASES[name](Scene(web)))


def changed(form, **fields):
    return form._replace(fields=form.fields | fields)


def minutes_added(web):
    return web.rows(Contest)[0].duration / timedelta(minutes=1) - 300


def test_every_form_on_a_page_has_a_key_of_its_own(ada):
    pages = ada.get("/account").text + ada.get("/account").text
    keys = re.findall(r'name="form_key" value="([\w-]{22,})"', pages)
    assert len(set(keys)) == pages.count('method="post"') > 4


def test_only_the_same_key_with_the_same_content_is_a_repeat(web, case):
    form = case("contest_staff.extend-running")
    keyless = form._replace(fields={"minutes": "10"})
    for sent, total in [
        (form, 10),
        (form, 10),
        (changed(form, minutes="5"), 15),
        (with_key(form), 25),
        (keyless, 35),
        (keyless, 45),
    ]:
        assert (send(sent).status_code, minutes_added(web)) == (303, total)


def test_another_file_under_the_same_name_is_a_new_request(web, case):
    form = case("catalog.submit")
    send(form)
    send(changed(form, file=("sum.py", b"print(3)\n")))
    assert len(web.rows(Submission)) == 2


def test_a_refused_form_can_be_sent_again(web, case):
    form = case("catalog.submit")
    web.add_problem(published=False)
    assert (send(form).status_code, web.rows(SentForm)) == (404, [])
    web.add_problem()
    assert send(form).status_code == 303


def test_another_server_gives_the_first_response(web, case):
    form = case("users.reset_password")
    elsewhere = Person(create_app(web.site.settings))
    elsewhere.browser.set_cookie(
        "adjudge", twin_of(form.sender).browser.get_cookie("adjudge").value
    )
    assert send(form).data == send(form, elsewhere).data


@on_both_databases
def test_a_form_that_only_reads_is_answered_afresh(web, case):
    form = case("gradebook.export")
    before = stored(web)
    assert send(form).status_code == 200
    assert stored(web) == before


def test_a_printed_password_is_not_stored_and_goes_to_no_other_login(web, case):
    form = case("users.reset_password")
    password = re.search(r'id="secret">([^<]+)', send(form).text)[1]
    before = stored(web)
    assert password not in str(before) and form.fields["form_key"] not in str(before)

    second_login, old_cookie = twin_of(form.sender), twin_of(form.sender)
    with web.db() as db, second_login.browser.session_transaction() as cookie:
        cookie["login"] = tokens.start_login(db, form.sender.user)
    form.sender.post("/logout")
    for other in (web.visitor, web.person("eve", "admin"), second_login, old_cookie):
        refusal = send(form, other)
        assert "sent already" in words(refusal) and password not in refusal.text
    assert web.visitor.post("/login", username="ada", password=password).status_code == 303


def test_a_second_click_after_the_cookie_has_arrived_keeps_the_login(web, ada):
    browser = web.visitor.browser
    page = browser.get("/login")
    token = re.search(r'name="csrf_token" value="([^"]+)"', page.text)[1]
    key = re.search(r'name="form_key" value="([^"]+)"', page.text)[1]
    sent = {"csrf_token": token, "form_key": key, "username": "ada", "password": PASSWORD}
    sent |= hidden_fields(page) | {"form_key": key}
    first, login = browser.post("/login", data=sent), cookie_of(web.visitor)
    assert browser.post("/login", data=sent).location == first.location == "/"
    assert cookie_of(web.visitor) == login
    # Another site must not be able to log its visitors in with a recorded form.
    victim = Person(web.app)
    assert victim.browser.post("/login", data=sent).status_code == 409
    assert cookie_of(victim)[0] is None


def test_a_late_repeat_says_so_and_never_acts(web, case):
    form = case("contest_staff.extend-running")
    send(form)
    advance_clock(minutes=5)
    assert "sent already" in words(form.sender.get(send(form).location))
    advance_clock(days=2)
    with web.db() as db:
        forget_old_forms(db)
    assert [each.encrypted_response for each in web.rows(SentForm)] == [None]
    assert (send(form).status_code, minutes_added(web)) == (409, 10)
    advance_clock(days=30)
    with web.db() as db:
        forget_old_forms(db)
    assert web.rows(SentForm) == []
