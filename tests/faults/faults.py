"""Each breaks something of a cluster's, and returns when the broken part is back."""

import hashlib
import signal
import time
from contextlib import suppress

from judge.queue import create_celery, wake_worker
from judge.settings import JudgeSettings
from tests.faults.cluster import LANGUAGES
from tests.faults.contestants import SLOW, SOLUTIONS
from tests.servers import wait_until


def kill_a_worker(cluster, people, chance):
    _busy_every_worker(cluster, people)
    worker = chance.choice(cluster.workers)
    worker.kill()
    worker.start()


def freeze_a_worker_past_its_lease(cluster, people, chance):
    worker = chance.choice(cluster.workers)
    silence = f"-{worker.process.pid} fell silent"
    before = cluster.site.log.read_text().count(silence)
    _busy_every_worker(cluster, people)
    worker.signal_all(signal.SIGSTOP)
    with suppress(TimeoutError):  # It was between two submissions after all.
        wait_until(lambda: cluster.site.log.read_text().count(silence) > before, "the lease", 25)
    worker.signal_all(signal.SIGCONT)


def kill_the_server(cluster, people, chance):
    _restart(cluster.server, people, chance)


def kill_postgresql(cluster, people, chance):
    _restart(cluster.database, people, chance)


def kill_redis(cluster, people, chance):
    cluster.broker.kill()
    people.submit()  # It must be acknowledged all the same.
    time.sleep(chance.uniform(0, 2))
    cluster.broker.start()


def empty_the_broker(cluster, people, chance):
    for _ in range(4):
        people.submit()
        if cluster.broker:
            cluster.broker.client.flushall()
        for message in cluster.site.data_dir.glob("queue/*"):
            message.unlink(missing_ok=True)


def deliver_twice(cluster, people, chance):
    people.submit()
    with create_celery(cluster.settings.get("broker_url"), cluster.site.data_dir) as app:
        for language in LANGUAGES * 2:
            wake_worker(app, language)


def corrupt_a_cached_test(cluster, people, chance):
    digest = hashlib.sha256(chance.choice(list(people.tests.values())).encode()).hexdigest()
    cached = JudgeSettings().cache_dir / "files" / digest
    assert cached.exists()
    cached.write_text("7 7\n")
    people.submit(SOLUTIONS[0])


def fill_the_scratch_disks(cluster, people, chance):
    _busy_every_worker(cluster, people)
    fillers = [disk / "filler" for disk in cluster.small_disks()]
    for filler in fillers:
        with suppress(OSError), filler.open("wb", buffering=0) as file:
            for _ in range(65):
                file.write(bytes(1 << 20))
    for solution in SOLUTIONS:
        people.submit(solution)
    time.sleep(chance.uniform(2, 4))
    for filler in fillers:
        filler.unlink()


def possible_faults(cluster):
    """Those that end in a wait for a lease come first."""
    faults = [kill_a_worker, freeze_a_worker_past_its_lease, kill_the_server, empty_the_broker]
    faults += [deliver_twice, corrupt_a_cached_test]
    faults += [fill_the_scratch_disks] if cluster.has_small_disks else []
    return faults + ([kill_postgresql, kill_redis] if cluster.database else [])


def _restart(service, people, chance):
    people.submit(SLOW)
    service.kill()
    time.sleep(chance.uniform(0, 2))
    service.start()


def _busy_every_worker(cluster, people):
    for _ in cluster.workers:
        people.submit(SLOW)
    with suppress(TimeoutError):  # One may still be starting, or be waiting for a core.
        wait_until(lambda: cluster.metric("adjudge_running") >= len(cluster.workers), "work", 5)
