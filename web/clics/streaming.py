"""An event feed as it is sent: what there is, and then what happens."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from web.clics.event_log import Batch
from web.clics.feeds import EventFeed
from web.core.errors import UserError

POLL_INTERVAL_S = 0.5
POLLS_PER_KEEP_ALIVE = 4  # Only a write tells us that the client has gone, and frees its place.
LINES_PER_CHUNK = 500


def chunks(lines: Iterable[str]) -> Iterator[str]:
    lines = iter(lines)
    while chunk := "".join(islice(lines, LINES_PER_CHUNK)):
        yield chunk


def follow(feed: EventFeed, batch: Batch, is_allowed: Callable[[], bool]) -> Iterator[str]:
    """Ends after `end_of_updates`, or when the client's password or token is withdrawn."""
    quiet_polls, is_finished = 0, False
    while True:
        if batch.sent < len(batch.events):
            quiet_polls = 0
            yield from chunks(batch.lines())
        else:
            if quiet_polls % POLLS_PER_KEEP_ALIVE == 0:
                yield "\n"
            quiet_polls += 1
        if is_finished:
            return
        time.sleep(POLL_INTERVAL_S)
        if not is_allowed():
            return
        try:
            with feed.open() as log:
                batch, is_finished = log.batch(batch.tag), feed.is_finished
        except UserError:  # The contest is gone, or the client is too far behind.
            return
