import os
import tempfile

import pytest
from hypothesis import settings

from judge.machine import Machine
from judge.settings import JudgeSettings
from problems.store import FileStore
from tests.running_site import RunningSite
from tests.servers import postgres_server, redis_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_folders():
    """Keeps the tests from the settings, the site and the cache of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith("ADJUDGE_")]:
            patch.delenv(name)
        patch.setenv("ADJUDGE_CACHE_DIR", f"{folder}/cache")
        patch.setenv("XDG_DATA_HOME", f"{folder}/data")
        yield


@pytest.fixture(scope="session")
def machine(own_folders):
    return Machine(JudgeSettings())


@pytest.fixture(scope="session")
def shared_store(machine):
    """For problems that are slow to load, such as the bundled ones."""
    return FileStore(machine.cache_dir / "local", durable=False)


@pytest.fixture(scope="session")
def postgres_url():
    with postgres_server() as url:
        yield url


@pytest.fixture(scope="session")
def redis_url():
    with redis_server() as url:
        yield url


@pytest.fixture(scope="session")
def site(own_folders, tmp_path_factory):
    with RunningSite(tmp_path_factory.mktemp("site")).serving() as running_site:
        yield running_site
