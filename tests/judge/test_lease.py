from itertools import count
from types import SimpleNamespace

import pytest

from judge.protocol import ClaimedJob
from judge.worker import lease
from tests.servers import wait_until


@pytest.mark.parametrize(("said", "interval_s"), [({}, 3), ({"lease_s": 60}, 12)])
def test_the_heartbeat_follows_the_lease_that_the_site_names(monkeypatch, said, interval_s):
    seconds, sent_at = count(), []
    clock = SimpleNamespace(monotonic=lambda: next(seconds))
    client = SimpleNamespace(post=lambda *_: sent_at.append(next(seconds)))
    monkeypatch.setattr(lease, "time", clock)
    monkeypatch.setattr(lease, "PROGRESS_INTERVAL_S", 0.001)
    with lease.Lease(client, "judgings/1", ClaimedJob(attempt=1, **said)):
        wait_until(lambda: sent_at, "a heartbeat")
    assert sent_at[0] == interval_s + 1  # Each look at the clock takes a second.
