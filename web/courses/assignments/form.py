"""An assignment as the text of a form, and back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from judge.source import MAX_SOURCE_BYTES
from problems.model import Problem
from web.catalog.feedback import FeedbackLevel
from web.catalog.groups import MarkedGroup, can_be_marked, marked_groups
from web.core.columns import utc_now
from web.core.errors import UserError
from web.core.local_times import read_time, written_time
from web.core.names import checked_name, checked_text
from web.courses.amounts import MAX_POINTS, checked_amount, optional_count, written
from web.courses.assignments.available_problems import AvailableProblem
from web.courses.assignments.deadlines import moved
from web.courses.editing import MAX_GRACE_DAYS
from web.courses.grading.rules import Counting, Credit, Reveal, strictest
from web.courses.tables import Assignment

MAX_PROBLEMS = 50
MAX_ATTEMPTS = 1000
MAX_WEIGHT = 1_000_000
WEEK = timedelta(days=7)
_YEARS = range(2000, 2200)

Values = dict[str, object]  # For the columns of these names.
Choice = TypeVar("Choice", bound=StrEnum)


class Row(NamedTuple):
    """One problem in the form."""

    available: AvailableProblem
    problem: Problem
    groups: list[MarkedGroup]

    @property
    def slug(self) -> str:
        return self.available.record.slug

    def field(self, name: str, group: MarkedGroup | None = None) -> str:
        return f"{self.slug}.{name}" + (f".{group.name}" if group else "")

    def own_weight(self, group: MarkedGroup) -> str:
        return written((group.possible or Decimal(1)).quantize(Decimal("0.01")))


@dataclass(frozen=True)
class AssignmentConfig:
    assignment: Values
    problems: Sequence[tuple[AvailableProblem, Values]]
    period: tuple[datetime, datetime]  # From opening to closing.


class FormFaultsError(UserError):
    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__("Nothing was saved. Mend what is marked below.")
        self.by_field = dict(faults)


def rows_for(
    slugs: Sequence[str],
    by_slug: Mapping[str, AvailableProblem],
    manifest: Callable[[str], Problem],
) -> list[Row]:
    rows = []
    for slug in dict.fromkeys(filter(None, slugs)):
        if slug not in by_slug:
            raise UserError(f"There is no such problem: {slug[:64]}.")
        problem = manifest(by_slug[slug].record.version)
        rows.append(Row(by_slug[slug], problem, marked_groups(problem)))
    return rows


def fields_of(
    assignment: Assignment, zone: ZoneInfo, later_by: timedelta = timedelta()
) -> dict[str, str]:
    times = {"opens": assignment.opens_at, "due": assignment.due_at, "closes": assignment.closes_at}
    fields = {name: written_time(moved(at, later_by, zone), zone) for name, at in times.items()}
    if assignment.closes_at == assignment.due_at:
        fields["closes"] = ""  # Or moving the due time earlier would let late work in.
    fields |= {
        "title": assignment.title,
        "notes": assignment.notes,
        "penalty": written(assignment.penalty_percent),
        "max_grace_days": written(assignment.max_grace_days),
        "attempt_limit": written(assignment.attempt_limit),
        "counting": assignment.counting,
        "feedback": assignment.feedback,
    }
    for assigned in assignment.problems:
        own = {
            "points": written(assigned.points),
            "credit": assigned.credit,
            "starter": assigned.starter,
        }
        own |= {"reveal": assigned.reveal}
        own |= {f"weight.{name}": weight for name, weight in assigned.weights.items()}
        own |= {f"reveal.{name}": reveal for name, reveal in assigned.reveals.items()}
        fields |= {f"{assigned.record.slug}.{name}": text for name, text in own.items()}
    return fields


def first_fields(latest: Assignment | None, zone: ZoneInfo) -> dict[str, str]:
    """A new assignment has the latest one's rules, a week later."""
    if latest:
        fields = fields_of(latest, zone, WEEK).items()
        return {name: text for name, text in fields if "." not in name} | {"title": "", "notes": ""}
    now = utc_now()
    due = f"{(now + WEEK).astimezone(zone):%Y-%m-%d}T23:59"
    return {"opens": written_time(now, zone), "due": due, "penalty": "10", "counting": "best"}


def checked_time(text: str, zone: ZoneInfo, field: str, old: datetime | None = None) -> datetime:
    if old and text.strip() == written_time(old, zone):
        return old  # The form shows no seconds, nor which it is of a time that comes twice.
    instant = read_time(text, zone, field)
    if instant.year not in _YEARS:
        raise UserError(f"Check the year: this is in {instant.year}.", field=field)
    return instant


def read_config(
    fields: Mapping[str, str], rows: Sequence[Row], zone: ZoneInfo, old: Assignment | None
) -> AssignmentConfig:
    """Raises `FormFaultsError` with every field's fault."""
    reader = _Reader(fields)
    before = old

    def time(field: str, kept: datetime | None) -> datetime | None:
        return reader.read(field, lambda text: checked_time(text, zone, field, kept))

    opens_at = time("opens", before.opens_at if before else None)
    closes_at = due_at = time("due", before.due_at if before else None)
    if fields.get("closes", "").strip():
        closes_at = time("closes", before.closes_at if before else None)
    if opens_at and due_at and due_at <= opens_at:
        reader.faults["due"] = "It must be due after it opens."
    if due_at and closes_at and closes_at < due_at:
        reader.faults["closes"] = "It cannot close before it is due."
    if not 0 < len(rows) <= MAX_PROBLEMS:
        reader.faults["added"] = f"Add a problem. An assignment has 1 to {MAX_PROBLEMS}."
    assignment: Values = {
        "title": reader.read("title", lambda text: checked_name(text, "a title", "title")),
        "notes": reader.read(
            "notes", lambda t: t.strip() and checked_text(t, "the notes", "notes")
        ),
        "opens_at": opens_at,
        "due_at": due_at,
        "closes_at": closes_at,
        "penalty_percent": reader.amount("penalty", 100, "0"),
        "max_grace_days": reader.count("max_grace_days", 0, MAX_GRACE_DAYS),
        "attempt_limit": reader.count("attempt_limit", 1, MAX_ATTEMPTS),
        "counting": reader.choice("counting", Counting.BEST),
        "feedback": reader.choice("feedback", FeedbackLevel.MESSAGE),
    }
    problems = [(row.available, _problem_values(reader, row)) for row in rows]
    if reader.faults or not (opens_at and closes_at):
        raise FormFaultsError(reader.faults)
    return AssignmentConfig(assignment, problems, (opens_at, closes_at))


Read = TypeVar("Read")


class _Reader:
    def __init__(self, fields: Mapping[str, str]) -> None:
        self.fields = fields
        self.faults: dict[str, str] = {}

    def read(self, field: str, parse: Callable[[str], Read]) -> Read | None:
        try:
            return parse(self.fields.get(field, ""))
        except UserError as refusal:
            self.faults[field] = str(refusal)
            return None

    def amount(self, field: str, most: int, default: str = "") -> Decimal | None:
        def parse(text: str) -> Decimal:
            return checked_amount(text.strip().removesuffix("%") or default, 0, most, field)

        return self.read(field, parse)

    def count(self, field: str, least: int, most: int) -> int | None:
        return self.read(field, lambda text: optional_count(text, least, most, field))

    def choice(self, field: str, default: Choice) -> Choice:
        text = self.fields.get(field, default)
        if text in list(type(default)):
            return type(default)(text)
        self.faults[field] = "Choose one of these."
        return default


def _problem_values(reader: _Reader, row: Row) -> Values:
    if not can_be_marked(row.problem):
        cause = "This problem has no full score to take a share of, so it cannot be marked."
        reader.faults[row.field("groups")] = cause
    # A group that the problem gained while the form was open must not show by accident.
    known = [text for name, text in reader.fields.items() if name.startswith(row.field("reveal"))]
    otherwise = strictest(*(Reveal(text) for text in known if text in list(Reveal)))
    reveals = {g.name: reader.choice(row.field("reveal", g), otherwise) for g in row.groups}

    weights = {}
    if len(row.groups) > 1:
        own = {group.name: row.own_weight(group) for group in row.groups}
        weights = {
            g.name: written(reader.amount(row.field("weight", g), MAX_WEIGHT, own[g.name]))
            for g in row.groups
        }
        if set(weights.values()) == {"0"}:
            reader.faults[row.field("groups")] = "Give at least one group a weight."
        weights = {} if weights == own else weights
    starter = reader.fields.get(row.field("starter"), "").replace("\r\n", "\n")
    if len(starter.encode()) > MAX_SOURCE_BYTES:
        reader.faults[row.field("starter")] = f"Keep it to {MAX_SOURCE_BYTES >> 10} KiB."
    return {
        "points": reader.amount(row.field("points"), MAX_POINTS),
        "credit": reader.choice(row.field("credit"), Credit.TEST),
        "weights": weights,
        "reveals": reveals,
        "reveal": strictest(*reveals.values()),
        "starter": starter if starter.strip() else "",
    }
