import random
import warnings

import pytest

from tests.faults.cluster import Cluster
from tests.faults.faults import kill_a_worker, possible_faults
from tests.faults.storm import broken_promises, submitting


@pytest.mark.parametrize("embedded", [True, False], ids=["embedded", "PostgreSQL and Redis"])
def test_every_acknowledged_submission_gets_its_one_verdict(tmp_path, embedded):
    chance = random.Random(8)
    with Cluster(tmp_path).running(embedded=embedded) as cluster:
        if not cluster.has_small_disks:
            warnings.warn("No small disk can be mounted here, so none is filled.", stacklevel=1)
        with submitting(cluster, seed=8, people_count=12, most=100, pause_s=2) as people:
            for fault in possible_faults(cluster):
                fault(cluster, people, chance)
                if fault is not kill_a_worker:  # Its lease runs out during the next.
                    people.await_verdicts()
        assert broken_promises(cluster, people) == []
    assert "fell silent (attempt 1 of 3)" in cluster.site.log.read_text()
