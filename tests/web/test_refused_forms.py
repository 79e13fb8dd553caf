"""A refused form comes back with what was typed, and with the cause."""

import html
import io
from datetime import timedelta

import pytest
from werkzeug.datastructures import MultiDict

from tests.web.browsing import TEXT_TYPES, form_with, forms_of
from tests.web.busy_site import fill, pages_of
from tests.web.forms import fields
from tests.web.harness import words
from tests.web.sent_twice.cases import CASES, Scene
from web.contests.tables import Clarification
from web.http.forms.filling import FormPage

MARKUP = "</textarea>\"'<b>&amp; żółw"
# A script sends the first. The second ends the login that the walk needs.
NOT_REFUSED_ON_A_PAGE = ("feedback.start_run", "accounts.logout")


def assert_not_bare(response, where):
    assert 400 <= response.status_code < 500, where
    assert 'id="cause"' not in response.text, where
    assert 'role="alert"' in response.text or 'class="field-error">' in response.text, where


@pytest.mark.parametrize("name", CASES)
def test_no_route_refuses_on_a_bare_page(web, name):
    """Every route that takes a form has a case. `declined` refuses even a good value."""
    form = CASES[name](Scene(web))
    texts = {key: value for key, value in form.fields.items() if isinstance(value, str)}
    for sent in (dict.fromkeys(texts, "   "), dict.fromkeys(texts, MARKUP), texts):
        response = form.sender.post(form.path, **sent | {"came_from": "/leaderboard"}, declined="")
        if name.startswith("editor.preview"):  # Only a script calls it.
            continue
        assert_not_bare(response, sent)
        assert MARKUP not in response.text


def test_every_form_of_every_page_comes_back_filled_in(web):
    tried = set()
    routes = web.app.url_map.bind("localhost")
    for person in fill(web).values():
        for _, _, page in list(pages_of(person)):
            for form in forms_of(page):
                endpoint = routes.match(form.action.partition("?")[0], "POST")[0]
                if (endpoint, *form.types) in tried or endpoint in NOT_REFUSED_ON_A_PAGE:
                    continue
                tried.add((endpoint, *form.types))
                names = (name for name, kind in form.types.items() if kind in TEXT_TYPES)
                typed = {name: [f"{MARKUP} {name}"] for name in names}
                boxes = (name for name, kind in form.types.items() if kind == "checkbox")
                ticks = {name: [] for name in boxes}
                response = form.send(person, **typed, **ticks, declined="")
                assert_not_bare(response, form.action)
                again = [each for each in forms_of(response) if each.action == form.action]
                wanted = typed | ticks
                kept = [{name: each.values.get(name, []) for name in wanted} for each in again]
                assert wanted in kept, form.action
    assert len(tried) > 40


def test_a_comment_of_only_spaces_comes_back_on_the_submission(web):
    week, _, path = Scene(web).coursework()
    lecturer, page = week.course.lecturer, f"/submissions/{path.rpartition('/')[2]}"
    form = form_with(lecturer.get(page), "line")
    for _ in range(2):  # The page that came back is as good as the first.
        response = form.send(lecturer, line="2", text="   ")
        form = form_with(response, "line")
        assert (response.status_code, form.values["line"]) == (400, ["2"])
        assert 'aria-invalid="true"' in response.text
    assert form.send(lecturer, text="Good").status_code == 303


def test_one_answer_among_many_is_filled_in(web, ada, staff, host):
    host().join(ada)
    for text in ("One?", "Two?"):
        ada.post("/contests/cup/clarifications", question=text)
    first = web.rows(Clarification)[0].id
    form = form_with(staff.get("/contests/cup/clarifications"), f"answer-{first}")
    response = form.send(staff, **{f"answer-{first}": "x" * 50_000})
    answers = [each.values for each in forms_of(response) if "/answers/" in each.action]
    assert answers[0][f"answer-{first}"] == ["x" * 50_000]
    assert answers[1][f"answer-{first + 1}"] == [""]


def test_text_is_shown_when_its_form_has_gone(web, ada, host):
    cup = host().join(ada)
    form = form_with(ada.get("/contests/cup/problems/sum"), "source")
    with web.db() as db:
        db.merge(cup.contest).starts_at += timedelta(hours=2)
    response = form.send(ada, source=MARKUP)
    assert_not_bare(response, "")
    assert "has not started" in words(response)
    assert f"\n{MARKUP}</textarea>" in html.unescape(response.text)


def test_a_form_that_is_too_large_keeps_its_text(ada, monkeypatch):
    monkeypatch.setattr("web.http.hand_ins.MAX_UPLOAD_BYTES", 32 << 20)
    form = form_with(ada.get("/problems/sum"), "source")
    response = form.send(ada, source=MARKUP, file=(io.BytesIO(b"x" * (40 << 20)), "film.mp4"))
    assert (response.status_code, "too large" in words(response)) == (413, True)
    assert form_with(response, "source").values["source"] == [MARKUP]


def test_too_many_files_lose_nothing_typed(staff):
    form = form_with(staff.get("/staff/problems/new"), "statement")
    files = [(io.BytesIO(b"1"), f"{number}.in") for number in range(501)]
    response = form.send(staff, statement=MARKUP, test_files=files)
    assert "up to 500 files" in words(response)
    assert fields(response).values["statement"] == [MARKUP]


@pytest.mark.parametrize("address", ["/staff/users", "/api/v1/problems", "//x.test/y", "http://["])
def test_a_refusal_shows_no_page_that_the_sender_may_not_open(ada, admin, address):
    response = ada.post("/staff/workers/retry", came_from=address)
    assert (response.status_code, response.mimetype) == (403, "text/html")
    assert admin.user.username not in words(response)
    assert 'href="//' not in response.text


def test_filling_changes_nothing_but_the_fields():
    before = """<main><p a=b>x</p>\r\n<details><form method="post"><input name=a value=old>
    <input type=password name=p><input type=hidden name=h value=1><input type=radio name=r value=1
    checked><input type=radio name=r value=2><select name=s><option value="" selected></option>
    <option value=b></option></select></form></details></main>"""
    page = FormPage(before, "/here")
    page.fill("/here", MultiDict({"a": '"', "p": "secret", "h": "2", "r": "2", "s": "b"}))
    assert page.html().split() == [
        "<main><p",
        "a=b>x</p>",
        "<details",
        "open><form",
        'method="post"',
        'action="/here"><input',
        'name="a"',
        'value="&#34;">',
        "<input",
        "type=password",
        "name=p><input",
        "type=hidden",
        "name=h",
        "value=1><input",
        'type="radio"',
        'name="r"',
        'value="1"><input',
        'type="radio"',
        'name="r"',
        'value="2"',
        "checked><select",
        "name=s><option",
        'value=""></option>',
        "<option",
        'value="b"',
        "selected></option></select></form></details></main>",
    ]
