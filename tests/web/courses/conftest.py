import pytest
from itsdangerous import URLSafeTimedSerializer

from tests.web.courses.teaching import Taught, root_of
from tests.web.harness import Person


@pytest.fixture(autouse=True)
def posting_without_a_page(monkeypatch):
    """Fetching a page for each form's token would double these tests' time."""

    def post(person, path, **fields):
        with person.browser.session_transaction() as cookie:
            cookie["csrf_token"] = "token"
        signed = URLSafeTimedSerializer(person.app.secret_key, "wtf-csrf-token").dumps("token")
        return person.browser.post(path, data={"csrf_token": signed, **fields})

    monkeypatch.setattr(Person, "post", post)


@pytest.fixture
def course(web, staff):
    """Its lecturer is not staff. The public problem `lab` has an easy and a hard group."""
    web.add_problem("lab", root=root_of(web.site.store))
    return Taught(web, staff, web.person("lecturer"), grace_days="2")


@pytest.fixture
def zoe(course):
    return course.add("zoe")
