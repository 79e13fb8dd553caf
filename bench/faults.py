"""The long fault test: nothing may be lost, and each recovery must be quick."""

import random
import tempfile
import time
from pathlib import Path

import click

from bench.timing import Row
from judge.machine import Machine
from tests.faults.cluster import Cluster
from tests.faults.faults import possible_faults
from tests.faults.storm import broken_promises, submitting

SUBMISSIONS, FAULTS = 1000, 25  # On each of the two set-ups.
RECOVERY_S = 30
PAUSE_S = 0.4  # Slower than one worker, or a recovery would time the queue instead.
SEED = 8


def faults(_machine: Machine, _folder: Path) -> list[Row]:
    return [_storm("embedded", embedded=True), _storm("PostgreSQL and Redis", embedded=False)]


def _storm(name: str, *, embedded: bool) -> Row:
    chance, recoveries_s = random.Random(SEED), []
    with (
        tempfile.TemporaryDirectory() as folder,
        Cluster(Path(folder)).running(embedded=embedded) as cluster,
    ):
        plan = (possible_faults(cluster) * FAULTS)[:FAULTS]
        chance.shuffle(plan)
        load = submitting(cluster, seed=SEED, people_count=100, most=SUBMISSIONS, pause_s=PAUSE_S)
        with load as people:
            for fault in plan:
                fault(cluster, people, chance)
                mended_at_s = time.monotonic()
                people.submit()
                people.await_verdicts()
                recoveries_s.append(time.monotonic() - mended_at_s)
        while len(people.sent) < SUBMISSIONS:
            people.submit()
        if broken := broken_promises(cluster, people):
            raise click.ClickException("\n".join(broken))
    work = f"Slowest recovery of {FAULTS}, {name}"
    return Row(work, max(recoveries_s), RECOVERY_S, "s", 1)
