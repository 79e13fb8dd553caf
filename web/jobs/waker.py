"""Tells workers that work waits, from a thread, so that no request waits on the broker."""

import logging
import threading
from collections import Counter

from sqlalchemy.orm import Session

from judge.queue import create_celery, wake_worker
from web.core.settings import Settings

# A woken worker claims until nothing is left, so one message for each slot is enough.
MAX_PENDING_PER_TOPIC = 32
IDLE_EXIT_S = 60
_WAKE_UPS = "wake-ups"

log = logging.getLogger(__name__)


def wake_after_commit(db: Session, topic: str) -> None:
    """Woken sooner, a worker would find nothing to claim."""
    db.info.setdefault(_WAKE_UPS, Counter())[topic] += 1


class Waker:
    def __init__(self, settings: Settings) -> None:
        self._celery = create_celery(settings.broker_url, settings.data_dir)
        self._pending: Counter[str] = Counter()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._last_failure = ""

    def wake_for(self, committed: Session) -> None:
        for topic, count in committed.info.pop(_WAKE_UPS, {}).items():
            self.wake(topic, count)

    def wake(self, topic: str, count: int = 1) -> None:
        with self._changed:
            self._pending[topic] = min(self._pending[topic] + count, MAX_PENDING_PER_TOPIC)
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="waker", daemon=True)
                self._thread.start()
            self._changed.notify()

    def _run(self) -> None:
        while True:
            with self._changed:
                if not self._changed.wait_for(lambda: self._pending, IDLE_EXIT_S):
                    self._thread = None
                    return
                batch, self._pending = self._pending, Counter()
            self._send(batch)

    def _send(self, batch: Counter[str]) -> None:
        try:
            for topic in batch.elements():
                wake_worker(self._celery, topic)
        except Exception as error:  # Each broker's client has errors of its own.
            if str(error) != self._last_failure:
                log.warning("The broker is out of reach, so submissions will wait: %s", error)
            self._last_failure = str(error)
        else:
            self._last_failure = ""
