"""A contest's CLICS objects as they now are, and the events that bring a client up to date.

Tokens and the order of events come from the objects' text and from nothing else, so they cannot
betray a change that the objects do not show.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from web.contests.scoreboard.cache import to_json
from web.core.errors import UserError

# Each refers only to those before it.
COLLECTIONS = (
    "judgement-types",
    "languages",
    "problems",
    "groups",
    "teams",
    "submissions",
    "judgements",
    "clarifications",
    "awards",
)
KINDS = ("contest", *COLLECTIONS, "state")
REMEMBERED_TAGS = 20_000

Data = Mapping[str, Any]
_Event = tuple[str, str, str]  # A kind, an id and the object's text.
_EMPTY, _ANYTHING = "new", "any"  # What a client had, where no tag says it.
_WITHIN_BATCH = re.compile(r"(\w+)-(\w+)-([0-9]{1,9})-([0-9]{1,9})")


class Batch(NamedTuple):
    """The events from one tag to another. The last has the new tag as its token."""

    origin: str
    tag: str
    events: list[_Event]
    sent: int = 0

    def lines(self) -> Iterator[str]:
        total = len(self.events)
        for count, (kind, object_id, text) in enumerate(self.events[self.sent :], self.sent + 1):
            token = self.tag if count == total else f"{self.origin}-{self.tag}-{total}-{count}"
            shown_id = to_json(object_id or None)
            yield f'{{"type":"{kind}","id":{shown_id},"data":{text},"token":"{token}"}}\n'


class EventLog:
    def __init__(self) -> None:
        self._objects: dict[str, dict[str, tuple[int, str]]] = {kind: {} for kind in KINDS}
        self._changes = self._digest = 0
        self._changed_at: dict[tuple[str, str], int] = {}  # The latest is last.
        self._changes_at_tag = {_ANYTHING: 0}

    def put(self, kind: str, place: int, data: Data) -> None:
        """`place` orders a collection."""
        object_id = data["id"] if kind in COLLECTIONS else ""
        self._write(kind, object_id, (place, to_json(data)))

    def delete(self, kind: str, object_id: str) -> None:
        self._write(kind, object_id, None)

    def keep_only(self, kind: str, ids: Iterable[str]) -> None:
        for object_id in self._objects[kind].keys() - set(ids):
            self.delete(kind, object_id)

    def replace(self, kind: str, members: Iterable[Data]) -> None:
        listed = list(members)
        for place, data in enumerate(listed):
            self.put(kind, place, data)
        self.keep_only(kind, (data["id"] for data in listed))

    def text(self, kind: str, object_id: str = "") -> str | None:
        found = self._objects[kind].get(object_id)
        return found[1] if found else None

    def texts(self, kind: str) -> list[str]:
        return [text for _, text in sorted(self._objects[kind].values())]

    def batch(self, token: str | None) -> Batch:
        """At least everything that has changed since the event with this token."""
        tag = self._tag()
        if token is None:
            return self._batch(_EMPTY, tag)
        if not (match := _WITHIN_BATCH.fullmatch(token)):
            return self._batch(self._known(token), tag)
        origin, goal, total, sent = match.groups()
        if self._known(goal) == tag and (origin == _EMPTY or origin in self._changes_at_tag):
            batch = self._batch(origin, tag)
            if len(batch.events) == int(total):
                return batch._replace(sent=int(sent))
        # The client has part of one state and part of another.
        since = min(self._changes_at_tag.get(origin, 0), self._changes_at_tag[goal])
        return Batch(_ANYTHING, tag, self._events(self._changed_since(since)))

    def _known(self, tag: str) -> str:
        if tag not in self._changes_at_tag:
            raise UserError("This since_token is unknown or too old. Ask again without it.")
        return tag

    def _tag(self) -> str:
        tag, known = f"{self._digest:020x}", self._changes_at_tag
        known.pop(tag, None)
        known[tag] = self._changes
        if len(known) > REMEMBERED_TAGS:
            del known[next(each for each in known if each != _ANYTHING)]
        return tag

    def _batch(self, origin: str, tag: str) -> Batch:
        if origin == _EMPTY:
            keys = [(kind, each) for kind, objects in self._objects.items() for each in objects]
        else:
            keys = self._changed_since(self._changes_at_tag[origin])
        return Batch(origin, tag, self._events(keys))

    def _changed_since(self, changes: int) -> list[tuple[str, str]]:
        latest_first = reversed(self._changed_at.items())
        return [key for key, _ in takewhile(lambda item: item[1] > changes, latest_first)]

    def _events(self, keys: list[tuple[str, str]]) -> list[_Event]:
        """Nothing is referred to before it comes or after it goes, and the state is last."""
        ordered = []
        for kind, object_id in keys:
            rank, found = KINDS.index(kind), self._objects[kind].get(object_id)
            place, text = found or (0, "null")
            stage = 2 if kind == "state" else 0 if found else 1
            ordered.append((stage, rank if found else -rank, place, (kind, object_id, text)))
        return [event for *_, event in sorted(ordered)]

    def _write(self, kind: str, object_id: str, new: tuple[int, str] | None) -> None:
        old = self._objects[kind].pop(object_id, None)
        if new:
            self._objects[kind][object_id] = new
        if (old and old[1]) == (new and new[1]):
            return
        for _, text in filter(None, (old, new)):
            digest = hashlib.blake2b(f"{kind}{text}".encode(), digest_size=10).digest()
            self._digest ^= int.from_bytes(digest)
        self._changes += 1
        self._changed_at.pop((kind, object_id), None)
        self._changed_at[kind, object_id] = self._changes
