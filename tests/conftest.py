import gc
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from judge.machine import Machine
from judge.settings import JudgeSettings
from tests import bundled_files
from tests.clock import reset_clock
from tests.kept_builds import kept_builds
from tests.running_site import RunningSite
from tests.servers import postgres_server

pytest_plugins = ["tests.quick"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # At the default, a fifth of the quick tests' time is spent collecting.


@pytest.hookimpl(trylast=True)  # After pytest has opened its cache.
def pytest_configure(config):
    """Keeps the tests from the settings, the site and the cache of whoever runs them."""
    if hasattr(config, "workerinput"):
        return  # It has inherited them, so that all share one warm cache.
    cleanup = ExitStack()
    config.add_cleanup(cleanup.close)
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
    if hasattr(config, "cache") and not config.option.quick:
        cleanup.enter_context(kept_builds(config.cache.mkdir("builds"), folder / "cache"))
    for name in [name for name in os.environ if name.startswith("ADJUDGE_")]:
        del os.environ[name]
    os.environ["ADJUDGE_CACHE_DIR"] = f"{folder}/cache"
    os.environ["XDG_DATA_HOME"] = f"{folder}/data"


def pytest_collection_modifyitems(items):
    """The storms mostly wait, so they start first, each in a process of its own."""
    items.sort(key=lambda item: item.path.parent.name != "faults")


def pytest_collection_finish():
    """Every module and test lives to the end, so the collector need not walk them again."""
    gc.freeze()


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


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Each file has its own, so that files pass in any order."""
    with RunningSite(tmp_path_factory.mktemp("site")).serving() as running:
        yield running
