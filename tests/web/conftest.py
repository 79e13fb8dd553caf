from functools import partial

import pytest

import migrations
from tests.web.contests.hosting import Hosted
from tests.web.databases import empty_database
from tests.web.harness import Harness
from web.app import create_app
from web.core.settings import Settings


@pytest.fixture(scope="session")
def database(request):
    return getattr(request, "param", "sqlite")


@pytest.fixture(scope="session")
def app(request, database, tmp_path_factory):
    with empty_database(request, database) as url:
        settings = Settings(
            data_dir=tmp_path_factory.mktemp("site"), database_url=url, broker_url=None
        )
        app = create_app(settings)
        app.testing = True
        engine = app.extensions["adjudge"].engine
        migrations.upgrade(engine)
        yield app
        engine.dispose()


@pytest.fixture
def web(app):
    """A site with the problem `sum`, one live worker and no users."""
    harness = Harness(app)
    harness.empty()
    harness.add_problem()
    harness.worker.announce()
    return harness


@pytest.fixture
def ada(web):
    return web.person("ada")


@pytest.fixture
def staff(web):
    return web.person("coach", "staff")


@pytest.fixture
def admin(web):
    return web.person("root", "admin")


@pytest.fixture
def host(web, staff):
    """Makes a contest. See `Hosted`."""
    return partial(Hosted, web, staff)
