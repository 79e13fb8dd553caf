import pytest

from tests.web.forms import save
from web.authoring.changes import version_of


@pytest.fixture
def current(web):
    """A problem's current manifest, or None."""

    def current(slug="sum"):
        with web.db() as db:
            version = version_of(db, slug)
        return version and web.site.manifest(version)

    return current


@pytest.fixture
def edit(staff):
    def edit(slug="sum", **changes):
        return save(staff, staff.get(f"/problems/{slug}/edit"), **changes)

    return edit


@pytest.fixture
def create(staff):
    def create(**changes):
        typed = {"title": "Twice", "test_0_input": "2", "test_0_answer": "4"}
        return save(staff, staff.get("/staff/problems/new"), **typed | changes)

    return create
