"""Spreads the jury's work over the machine's cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from judge.cores import core_count

Result = TypeVar("Result")


def run_all(jobs: Iterable[Callable[[], Result]]) -> list[Result]:
    """The caller must hold no core, since each job waits for one of its own."""
    pool = ThreadPoolExecutor(core_count())
    try:
        return [future.result() for future in [pool.submit(job) for job in jobs]]
    finally:
        pool.shutdown(cancel_futures=True)
