"""Celery's filesystem transport, made safe for several processes at once.

The stock one lets a reader see a half-written message or routing table, which stops the worker
that reads it. Here a message appears by a rename, and belongs to whoever unlinks it.
"""

import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # Nothing is broadcast, so routing tables can stay in each process's memory.
    supports_fanout = False
    get_table = virtual.Channel.get_table
    _delete = virtual.Channel._delete

    def _put(self, queue: str, payload: Any, **_: Any) -> None:  # type: ignore[override]
        partial = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}")
        partial.write_text(dumps(payload))
        partial.rename(f"{partial}.{queue}.msg")

    def _get_many(self, queues: list[str], timeout: float | None = None) -> None:
        """One listing serves all queues, which keeps an idle worker cheap."""
        for name in sorted(os.listdir(self.data_folder_in)):  # noqa: PTH208
            queue = name.partition(".")[2].removesuffix(".msg")
            if queue in queues:
                path = Path(self.data_folder_in, name)
                try:
                    text = path.read_text()
                    path.unlink()
                    message = loads(text)
                except (FileNotFoundError, ValueError):  # Taken, or emptied by a power cut.
                    continue
                self.connection._deliver(message, queue)
                return
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
