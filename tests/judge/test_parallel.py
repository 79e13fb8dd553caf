import threading
import time

import pytest

from judge import cores
from judge.cores import core_count, one_core
from judge.parallel import run_all


def waiting_jobs(patience_s):
    """All but the last keep a core until the last has had one. Each says whether it saw that."""
    was_served = threading.Event()

    def wait():
        with one_core():
            return was_served.wait(patience_s)

    def serve():
        with one_core():
            was_served.set()

    return [*[wait] * core_count(), serve]


def test_a_job_that_leaves_its_core_idle_loses_it(monkeypatch):
    monkeypatch.setattr(cores, "_idle_s", lambda: time.monotonic() * core_count())
    assert all(run_all(waiting_jobs(60), lends_cores=True)[:-1])


def test_a_job_that_uses_its_core_keeps_it(monkeypatch):
    monkeypatch.setattr(cores, "_idle_s", lambda: 0)
    assert not all(run_all(waiting_jobs(0.6), lends_cores=True)[:-1])


def test_no_job_starts_after_a_failure():
    started = []

    def fail():
        started.append(True)
        raise KeyError

    with pytest.raises(KeyError):
        run_all([fail] * 10 * core_count())
    assert len(started) == core_count()
