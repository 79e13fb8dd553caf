"""Celery's consumer, but quick to come back: the stock one waits up to 30 s between tries."""

import logging

from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu.connection import Connection

RETRY_S = 1

log = logging.getLogger(__name__)


class QuickRetryConsumer(Consumer):  # type: ignore[misc]
    def ensure_connected(self, conn: Connection) -> Connection:
        causes: set[str] = set()

        def note(cause: Exception, _wait_s: float) -> None:
            if str(cause) not in causes:
                log.warning("The broker is out of reach, and will be tried again: %s", cause)
            causes.add(str(cause))

        pace = {"interval_start": RETRY_S, "interval_step": 0, "interval_max": RETRY_S}
        connected: Connection = conn.ensure_connection(note, callback=maybe_shutdown, **pace)
        self.first_connection_attempt = False
        return connected
