import os
import tempfile
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from hypothesis import settings

from judge.machine import Machine
from judge.settings import JudgeSettings
from tests import bundled_files
from tests.clock import reset_clock
from tests.running_site import RunningSite
from tests.servers import postgres_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Keeps the tests from the settings, the site and the cache of whoever runs them."""
    if hasattr(config, "workerinput"):
        return  # It has inherited them, so that all share one warm cache.
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    for name in [name for name in os.environ if name.startswith("ADJUDGE_")]:
        del os.environ[name]
    os.environ["ADJUDGE_CACHE_DIR"] = f"{folder.name}/cache"
    os.environ["XDG_DATA_HOME"] = f"{folder.name}/data"


@pytest.fixture(autouse=True)
def _real_time_afterwards():
    yield
    reset_clock()


@pytest.fixture(scope="session")
def machine():
    return Machine(JudgeSettings())


@pytest.fixture(scope="session")
def shared_store():
    """For problems that are slow to load, such as the bundled ones."""
    return bundled_files.shared_store()


@pytest.fixture(scope="session")
def postgres_url():
    with postgres_server() as server:
        yield server.url


@pytest.fixture(scope="session")
def shared_site():
    with ExitStack() as stack:
        yield SimpleNamespace(stack=stack, running=None)


@pytest.fixture(scope="module")
def site(shared_site, tmp_path_factory):
    if shared_site.running is None:
        serving = RunningSite(tmp_path_factory.mktemp("site")).serving()
        shared_site.running = shared_site.stack.enter_context(serving)
    return shared_site.running


@pytest.fixture(scope="module", autouse=True)
def _no_idle_site(request, shared_site):
    """Its workers poll, so it is stopped once the folders that use it are done."""
    if request.path.parent.name not in ("adjudge", "browser"):
        shared_site.stack.close()
        shared_site.running = None
