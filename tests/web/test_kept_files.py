"""A refused form keeps its files, as it keeps its text."""

import io
from datetime import timedelta

import pytest
import time_machine

from tests.web.browsing import form_with
from tests.web.clics.feeds import setting, text_of
from tests.web.forms import zipped
from tests.web.harness import SOURCE, words
from tests.web.questions import decline
from tests.web.test_ended_logins import end_logins, log_in, resend_form
from web.authoring.changes import version_of
from web.core.columns import utc_now
from web.core.held_uploads import forget_old_uploads, held_bytes
from web.http.forms import resending
from web.submissions.tables import Submission

IMPORT = "/staff/problems/import"


def package(answer="3\n", name="sum.zip"):
    return io.BytesIO(zipped({"1.in": "1 2\n", "1.out": answer})), name


def answer_of(web, slug):
    with web.db() as db:
        problem = web.site.manifest(version_of(db, slug))
    return web.site.store.read(problem.tests[0].answer)


@pytest.fixture
def refused(web, staff):
    page = form_with(staff.get(IMPORT), "package").send(staff, package=package(), slug="No Good!")
    assert (page.status_code, "Use sum.zip" in words(page)) == (400, True)
    return form_with(page, "package")


def test_the_file_need_not_be_chosen_again(web, staff, refused):
    before = held_bytes(web.site.store)
    again = form_with(refused.send(staff, slug="Nor This!"), "package")
    assert held_bytes(web.site.store) == before
    assert again.send(staff, slug="add").status_code == 303
    assert answer_of(web, "add") == b"3\n"


def test_a_file_that_is_chosen_anew_takes_its_place(web, staff, refused):
    page = refused.send(staff, slug="Nor This!", package=package("4\n", "new.zip"))
    assert "Use new.zip" in words(page)
    assert "sum.zip" not in words(page)
    form_with(page, "package").send(staff, slug="add", package=package("5\n"))
    assert answer_of(web, "add") == b"5\n"


def test_it_can_be_left_out_and_does_not_wait_for_ever(web, staff, refused):
    assert "Choose a zip file." in words(refused.send(staff, slug="add", held_upload=[]))
    assert "is damaged" in words(refused.send(staff, slug="add", held_upload="cut short"))
    with time_machine.travel(utc_now() + timedelta(hours=3)):
        forget_old_uploads(web.site.store)
    page = refused.send(staff, slug="add")
    assert "Choose the file again." in words(page)
    assert "held_upload" not in page.text


def test_it_outlasts_a_question_an_ended_login_and_a_no(web, staff, refused):
    end_logins(web)
    waiting = refused.send(staff, slug="sum")
    assert "1 file: sum.zip" in words(waiting)
    asked = resend_form(log_in(staff, waiting)).send(staff)
    assert form_with(decline(staff, asked), "package").send(staff, slug="add").status_code == 303
    assert answer_of(web, "add") == b"3\n"


def test_a_file_that_is_at_fault_is_not_kept(web, staff, host):
    host()
    feed = io.BytesIO(text_of(setting()).encode()[:20]), "feed.ndjson"
    page = staff.post("/contests/cup/staff/ghosts", feed=feed)
    assert (page.status_code, "held_upload" in page.text) == (400, False)


def test_a_solver_who_chose_the_wrong_language_sends_the_same_file(web, ada, host):
    cup = host()
    file = io.BytesIO(SOURCE.encode()), "sum.py"
    cup.join(ada)
    form = form_with(ada.get("/contests/cup/problems/sum"), "source")
    page = form.send(ada, language="cobol", file=file)
    assert form_with(page, "source").send(ada, language="python3").status_code == 303
    [submission] = web.rows(Submission)
    assert web.site.store.read(submission.source) == SOURCE.encode()
    assert submission.file_name == "sum.py"


def test_solvers_cannot_fill_the_disk(web, ada, monkeypatch):
    before = held_bytes(web.site.store)
    monkeypatch.setattr(resending, "MAX_HELD_BYTES", before + 2500)
    for _ in range(4):
        ada.post("/problems/sum", language="cobol", file=(io.BytesIO(b"#" * 1000), "a.py"))
    assert held_bytes(web.site.store) == before + 2000
