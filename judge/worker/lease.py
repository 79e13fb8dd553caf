"""Holds a judging for as long as it takes: renews the lease and sends results as they come."""

import logging
import threading
import time
from contextlib import suppress
from typing import Self

from judge.protocol import HEARTBEAT_INTERVAL_S, Attempt, FinalReport, Heartbeat, Job
from judge.report import Report, TestResult
from judge.worker.client import ServerClient, ServerDownError, ServerRefusedError, SupersededError

PROGRESS_INTERVAL_S = 0.2
RETRY_S = 0.5
REPORT_PATIENCE_S = 120

log = logging.getLogger(__name__)


class Lease:
    def __init__(self, client: ServerClient, job: Job) -> None:
        self._client, self._attempt = client, job.attempt
        self._path = f"judgings/{job.judging_id}"
        self._results: list[TestResult] = []
        self._is_lost = self._is_reported = False
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        if not self._is_reported and not self._is_lost:
            # If this fails too, the lease runs out and the sweep does the same.
            with suppress(ServerDownError, ServerRefusedError, SupersededError):
                self._client.post(f"{self._path}/release", Attempt(attempt=self._attempt))

    def add_result(self, result: TestResult) -> None:
        if self._is_lost:
            raise SupersededError("the lease ran out")
        self._results.append(result)

    def report(self, report: Report) -> None:
        """Outlasts a restart of the server, so that the work is not done twice."""
        deadline = time.monotonic() + REPORT_PATIENCE_S
        body = FinalReport(attempt=self._attempt, report=report)
        while not self._is_reported:
            try:
                self._client.post(f"{self._path}/report", body)
                self._is_reported = True
            except ServerDownError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(RETRY_S)

    def abandon(self) -> None:
        """Lets the lease run out, which counts the attempt: the fault may come again."""
        self._is_lost = True

    def _beat(self) -> None:
        sent_count, sent_at = 0, time.monotonic()
        while not self._ended.wait(PROGRESS_INTERVAL_S) and not self._is_lost:
            fresh = self._results[sent_count:]
            if not fresh and time.monotonic() - sent_at < HEARTBEAT_INTERVAL_S:
                continue
            beat = Heartbeat(attempt=self._attempt, first_test=sent_count, tests=fresh)
            try:
                self._client.post(f"{self._path}/heartbeat", beat)
                sent_count, sent_at = sent_count + len(fresh), time.monotonic()
            except SupersededError:
                self._is_lost = True
            except (ServerDownError, ServerRefusedError) as error:
                log.debug("A heartbeat was lost: %s", error)
