"""A form whose login has ended, or changed, is kept until its sender logs in and sends it."""

import io

import pytest
from sqlalchemy import delete

from tests.web.browsing import form_with, forms_of
from tests.web.harness import PASSWORD, SOURCE, words
from tests.web.questions import agree
from tests.web.sent_twice.cases import CASES, Scene
from web.accounts.tables import Token, TokenKind
from web.authoring.tables import Change
from web.core.held_uploads import held_bytes
from web.http.forms import resending
from web.submissions.tables import Submission


def end_logins(web):
    web.change(delete(Token).filter_by(kind=TokenKind.LOGIN))


def log_in(person, response, password=PASSWORD):
    login = form_with(response, "kept")
    return login.send(person, username=person.user.username, password=password)


def resend_form(response):
    assert "Send it now" in words(response)
    return forms_of(response)[-1]


@pytest.mark.parametrize("name", CASES)
def test_every_form_can_be_sent_after_logging_in_again(web, name):
    form = CASES[name](Scene(web))
    end_logins(web)
    sent = {
        key: (io.BytesIO(value[1]), value[0]) if isinstance(value, tuple) else value
        for key, value in form.fields.items()
    }
    response = form.sender.post(form.path, **sent)
    has_work = form.fields and not any("password" in key for key in form.fields)
    if has_work and form.sender.user:
        response = resend_form(log_in(form.sender, response)).send(form.sender)
    assert agree(form.sender, response).status_code < 400, words(response)


def test_the_problem_editor_loses_neither_text_nor_files(web, staff):
    form = form_with(staff.get("/staff/problems/new"), "statement")
    staff.browser.delete_cookie("adjudge")
    rows = {f"test-{n}-{part}": f"{n}\n" for n in range(600) for part in ("input", "answer")}
    files = [(io.BytesIO(b"\xff5\n"), "z.in"), (io.BytesIO(b"10\n"), "z.out")]
    typed = {"title": "Twice", "statement": "Żółw <b>", "test": list(range(600)), **rows}
    response = form.send(staff, **typed, test_files=files)
    assert response.status_code == 401
    assert "2 files: z.in, z.out" in words(response)
    response = log_in(staff, response, "a wrong one")
    assert "a wrong one" not in response.text
    response = log_in(staff, response)
    assert web.rows(Change) == []
    assert resend_form(response).send(staff).status_code == 303
    problem, read = web.site.manifest(web.rows(Change)[0].proposed), web.site.store.read
    assert (len(problem.tests), read(problem.statement.source).decode().strip()) == (
        601,
        "Żółw <b>",
    )
    assert read(problem.tests[-1].input) == b"\xff5\n"


def test_a_password_change_in_another_tab_loses_nothing(web, ada):
    form = form_with(ada.get("/problems/sum"), "source")
    ada.post("/account/password", current_password=PASSWORD, password="another horse")
    response = form.send(ada, language="python3", source=SOURCE)
    assert (response.status_code, web.rows(Submission)) == (400, [])
    assert resend_form(response).send(ada).status_code == 303
    assert web.site.store.read(web.rows(Submission)[0].source) == SOURCE.encode()


def test_logging_in_from_another_tab_will_do(web, ada):
    form = form_with(ada.get("/problems/sum"), "source")
    end_logins(web)
    waiting = form.send(ada, language="python3", source=SOURCE)
    ada.post("/login", username="ada", password=PASSWORD)
    assert resend_form(log_in(ada, waiting)).send(ada).status_code == 303


def test_an_outdated_login_form_comes_back_without_its_password(web, ada):
    form = form_with(web.visitor.get("/login?next=/account"), "password")
    web.visitor.browser.delete_cookie("adjudge")
    response = form.send(web.visitor, username="ada", password=PASSWORD)
    assert ("out of date" in words(response), PASSWORD in response.text) == (True, False)
    assert (
        form_with(response, "password").send(web.visitor, password=PASSWORD).location == "/account"
    )


def test_a_second_tab_that_logs_in_goes_on_to_its_page(web, ada):
    person = web.visitor
    first, second = (
        form_with(person.get(f"/login?next={page}"), "password") for page in ("/", "/account")
    )
    first.send(person, username="ada", password=PASSWORD)
    response = second.send(person, username="ada", password=PASSWORD)
    page = person.get(response.location, follow_redirects=True)
    assert page.request.path == "/account"
    assert "logged in already, as ada" in words(page)


def test_logging_out_from_an_old_tab_says_if_it_has_not(web, ada):
    old, current = (forms_of(ada.get("/"))[0] for _ in range(2))
    current.send(ada)
    assert old.send(ada).location == "/"
    form_with(ada.get("/login"), "password").send(ada, username="ada", password=PASSWORD)
    response = old.send(ada)
    assert "You are still logged in" in words(response)
    forms_of(response)[-1].send(ada)
    assert ada.get("/account").status_code == 303


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": "null"},
    ],
)
def test_a_form_from_another_site_is_not_offered(web, admin, headers):
    for person in (admin, web.visitor):
        for path in ("/problems/sum", "/staff/problems/new", "/login/resend"):
            sent = {"source": "planted", "file": (io.BytesIO(b"1"), "a.py")}
            before = held_bytes(web.site.store)
            response = person.browser.post(path, data=sent, headers=headers)
            assert response.status_code in (303, 400)
            assert "planted" not in response.text
            assert held_bytes(web.site.store) == before


def test_visitors_cannot_fill_the_disk(web, ada, monkeypatch):
    before = held_bytes(web.site.store)
    monkeypatch.setattr(resending, "MAX_HELD_BYTES", before + 2500)
    form = form_with(ada.get("/problems/sum"), "source")
    end_logins(web)
    for _ in range(4):
        response = form.send(ada, file=(io.BytesIO(b"#" * 1000), "a.py"))
    assert held_bytes(web.site.store) == before + 2000
    response = log_in(ada, response)
    assert "Choose again: a.py" in words(response)
    again = resend_form(response).send(ada, language="python3", file=(io.BytesIO(b"1"), "a.py"))
    assert again.status_code == 303


def test_a_form_that_was_cut_short_is_never_sent(web, staff):
    form = form_with(staff.get("/staff/problems/new"), "statement")
    end_logins(web)
    response = form.send(staff, title="Twice", statement="x" * (9 << 20))
    assert response.location == "/login?next=/staff/problems/new"
