"""Plays an event feed to its end, keeping the last form of each object."""

import io
import json
from collections.abc import Iterator
from typing import IO, Any, Generic, TypeVar

from pydantic import ValidationError

from problems.decoding import detect_encoding
from web.clics import records
from web.core.errors import UserError

MAX_LINE_LENGTH = 64 << 20  # One line may hold a whole collection.
_ANOTHER_CONTEST = "another contest starts here. A feed must hold only one."

Member = TypeVar("Member", bound=records.Member)


class FeedError(UserError):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"Line {line}: {cause}" if line else cause, field="feed")


class Collection(Generic[Member]):
    def __init__(self, model: type[Member]) -> None:
        self._model = model
        self.members: dict[str, Member] = {}  # In the order in which they first came.
        self.lines: dict[str, int] = {}  # Where each came last. Deleted ones stay here.

    def put(self, data: object, line: int) -> None:
        member = self._model.model_validate(data)
        self.members[member.id], self.lines[member.id] = member, line

    def delete(self, member_id: object) -> None:
        self.members.pop(records.Member.model_validate({"id": member_id}).id, None)


class Feed:
    def __init__(self) -> None:
        self.contest: records.Contest | None = None
        self.state = records.State()
        self._contest_id: object = None  # Version 2021-11 names it in every event.
        self.judgement_types = Collection(records.JudgementType)
        self.problems = Collection(records.Problem)
        self.groups = Collection(records.Group)
        self.teams = Collection(records.Team)
        self.submissions = Collection(records.Submission)
        self.judgements = Collection(records.Judgement)
        self._collections: dict[str, Collection[Any]] = {
            "judgement-types": self.judgement_types,
            "problems": self.problems,
            "groups": self.groups,
            "teams": self.teams,
            "submissions": self.submissions,
            "judgements": self.judgements,
        }

    def apply(self, event: dict[str, Any], line: int) -> None:
        kind, data = event["type"], event["data"]
        self._contest_id = self._contest_id or event.get("contest_id")
        if event.get("contest_id") not in (None, self._contest_id):
            raise FeedError(_ANOTHER_CONTEST, line)
        if kind in ("contest", "contests"):
            if data is not None and event.get("op") != "delete":
                self._set_contest(records.Contest.model_validate(data), line)
        elif kind == "state":
            self.state = records.State.model_validate(data or {})
        elif collection := self._collections.get(kind):
            _change(collection, event, line)

    def _set_contest(self, contest: records.Contest, line: int) -> None:
        if self.contest and self.contest.id != contest.id and self.submissions.members:
            raise FeedError(_ANOTHER_CONTEST, line)
        self.contest = contest


def read_events(file: IO[bytes]) -> Feed:
    feed = Feed()
    for line, event in _events(file):
        try:
            feed.apply(event, line)
        except ValidationError as error:
            raise FeedError(_explain(event["type"], error), line) from None
    return feed


def _change(collection: Collection[Any], event: dict[str, Any], line: int) -> None:
    data, event_id, operation = event["data"], event.get("id"), event.get("op")
    if operation not in (None, "create", "update", "delete"):
        raise FeedError("“op” must be create, update or delete.", line)
    if operation == "delete":  # In this older form, the event's id is its own, not the object's.
        collection.delete(records.Member.model_validate(data).id)
    elif isinstance(data, list):
        collection.members.clear()
        for each in data:
            collection.put(each, line)
    elif data is None and event_id is None:
        collection.members.clear()
    elif data is None:
        collection.delete(event_id)
    else:
        collection.put(data, line)


def _events(file: IO[bytes]) -> Iterator[tuple[int, dict[str, Any]]]:
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    encoding = detect_encoding(buffered.peek(4)[:4])
    with io.TextIOWrapper(buffered, encoding, errors="surrogateescape") as text:
        number = 0
        try:
            while line := text.readline(MAX_LINE_LENGTH):
                number += 1
                if len(line) == MAX_LINE_LENGTH:
                    raise FeedError(f"it is longer than {MAX_LINE_LENGTH >> 20} MiB.", number)
                if not line.isspace():
                    line.encode()  # Raises if a byte could not be decoded.
                    yield number, _event(line, number)
        except UnicodeError:
            raise FeedError("it is not UTF-8 text. Unpack a packed feed first.", number) from None


def _event(line: str, number: int) -> dict[str, Any]:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError) as error:
        place = f" at column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else ""
        hint = "A feed has one JSON object on each line."
        if number > 1 and not line.endswith("\n"):
            hint = "If the download was cut short, remove this last line or fetch the feed again."
        raise FeedError(f"the JSON is broken{place}. {hint}", number) from None
    if isinstance(event, dict) and "contest_id" in event and event.keys() & {"endpoint", "data"}:
        event.setdefault("type", event.pop("endpoint", None) or "contest")  # Version 2021-11.
    if not (isinstance(event, dict) and isinstance(event.get("type"), str)):
        raise FeedError("this is not an event, which is an object with “type” and “data”.", number)
    if "data" not in event:
        # A server may leave a null out, and then this is a deletion.
        if event.keys() - {"type", "id", "token", "time", "contest_id"}:
            raise FeedError("the event has no “data”.", number)
        event["data"] = None
    return event


def _explain(kind: str, error: ValidationError) -> str:
    fault = error.errors()[0]
    name = ".".join(map(str, fault["loc"])) or "data"
    if fault["type"] == "missing":
        return f"this “{kind}” event has no “{name}”."
    value = json.dumps(fault["input"], default=str)[:60]
    cause = fault["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
    return f"in this “{kind}” event, “{name}” is {value}, but {cause}."
