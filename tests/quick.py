"""The option --quick, which runs only the tests that start no process and are not slow."""

import subprocess

import pytest

# Tests with these fixtures are certain to start one, so they are not even set up.
PROCESS_FIXTURES = {"adjudge", "browser", "machine", "postgres_url", "shared_store", "site"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tests that start no process")


def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        config.hook.pytest_deselected(items=list(filter(_is_left_out, items)))
        items[:] = [item for item in items if not _is_left_out(item)]


@pytest.fixture(scope="session", autouse=True)
def _skip_on_starting_a_process(pytestconfig):
    def skip(*_, **__):
        pytest.skip("it starts a process")

    with pytest.MonkeyPatch.context() as patch:
        if pytestconfig.option.quick:
            patch.setattr(subprocess.Popen, "__init__", skip)
        yield


def _is_left_out(item):
    return item.get_closest_marker("slow") or _needs_a_process(item)


def _needs_a_process(item):
    database = item.callspec.params.get("database") if hasattr(item, "callspec") else None
    return database == "postgresql" or not PROCESS_FIXTURES.isdisjoint(item.fixturenames)
