import pytest

from problems.store import FileStore
from tests import small_problems
from tests.jury_packages import Workshop


@pytest.fixture
def workshop(machine, tmp_path):
    return Workshop(machine, tmp_path)


@pytest.fixture
def store(tmp_path):
    return FileStore(tmp_path / "files", durable=False)


@pytest.fixture
def judge(machine, store):
    """Judges a source, by default against two sums."""

    def judge(language, source, cases=(("1 2\n", "3\n"), ("40 2\n", "42\n")), **fields):
        problem = small_problems.make_problem(store, cases, **fields)
        return small_problems.judge(machine, store, problem, language, source)

    return judge
