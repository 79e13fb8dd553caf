"""Spreads the jury's work over the machine's cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from judge.cores import CoreLender, core_count

Result = TypeVar("Result")

WATCH_INTERVAL_S = 0.25
MAX_WAITING_JOBS = 4  # A program that waits still holds its memory.


def run_all(jobs: Iterable[Callable[[], Result]], *, lends_cores: bool = False) -> list[Result]:
    """The caller must hold no core, since each job waits for one of its own.

    With `lends_cores`, a job whose program only waits loses its core to the next job.
    """
    started: list[Future[Result]] = []
    running: set[Future[Result]] = set()
    lender, cores = CoreLender(), core_count()

    def watch() -> None:
        done, _ = wait(running, WATCH_INTERVAL_S, FIRST_COMPLETED)
        running.difference_update(done)
        for future in done:
            future.result()  # After a failure no more jobs start.
        if lends_cores:
            lender.lend()

    with ThreadPoolExecutor(cores + MAX_WAITING_JOBS) as pool:
        for job in jobs:
            while len(running) >= cores + min(lender.lent_count, MAX_WAITING_JOBS):
                watch()
            started.append(pool.submit(job))
            running.add(started[-1])
        while running:
            watch()
    return [future.result() for future in started]
