import pytest

from tests.running_site import RunningSite
from tests.servers import postgres_server, redis_server


@pytest.fixture(scope="session")
def postgres_url():
    with postgres_server() as url:
        yield url


@pytest.fixture(scope="session")
def redis_url():
    with redis_server() as url:
        yield url


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with RunningSite(tmp_path_factory.mktemp("site")).serving() as running_site:
        yield running_site
