"""A contest's settings as the text of a form, and back."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from web.catalog.feedback import Level
from web.contests.editing import MAX_PENALTY_MINUTES, MAX_SCORE_PLACES, MAX_TEAM_SIZE, Plan
from web.contests.tables import Admission, Practice
from web.core.columns import utc_now
from web.core.errors import RefusalError
from web.core.local_times import read_time, read_zone, written_time
from web.core.names import checked_number
from web.core.standings.model import Scoring

Choice = TypeVar("Choice", bound=StrEnum)


class Form(NamedTuple):
    fields: Mapping[str, str]
    problems: Sequence[str]


def first_plan() -> Plan:
    start = _next_quarter_hour()
    return Plan("", "", Scoring.ICPC, start, start + timedelta(hours=2), [])


def form_of(plan: Plan) -> Form:
    zone = ZoneInfo(plan.zone)
    fields = {
        "name": plan.name,
        "slug": plan.slug,
        "rules": plan.scoring,
        "zone": plan.zone,
        "start": written_time(plan.starts_at, zone),
        "end": written_time(plan.ends_at, zone),
        "freeze": written_time(plan.freezes_at, zone),
        "penalty_minutes": str(plan.penalty_minutes),
        "penalises_ce": "on" if plan.penalises_ce else "",
        "score_places": str(plan.score_places),
        "admission": plan.admission,
        "team_size": str(plan.team_size),
        "practice": plan.practice,
        "feedback": plan.feedback,
    }
    return Form(fields, plan.problems)


def cloned_form(plan: Plan) -> Form:
    """The same contest, starting soon."""
    shift, zone = _next_quarter_hour() - plan.starts_at, ZoneInfo(plan.zone)
    times = {"start": plan.starts_at, "end": plan.ends_at, "freeze": plan.freezes_at}
    moved = {name: written_time(time and time + shift, zone) for name, time in times.items()}
    fields = {**form_of(plan).fields, **moved, "name": f"{plan.name} again", "slug": ""}
    return Form(fields, plan.problems)


def plan_from(form: Form, old: Plan | None = None) -> Plan:
    def text(name: str) -> str:
        return form.fields.get(name, "").strip()

    def is_untouched(name: str, old_time: datetime | None) -> bool:
        # The form shows no seconds, and staff may have moved the clock since it was opened.
        shown = form.fields.get(f"shown_{name}", written_time(old_time, zone))
        return old is not None and old.zone == zone.key and text(name) == shown

    def time(name: str, old_time: datetime | None) -> datetime:
        if old_time and is_untouched(name, old_time):
            return old_time
        return read_time(text(name), zone, name)

    def freeze(old_time: datetime | None) -> datetime | None:
        if is_untouched("freeze", old_time):
            return old_time
        return read_time(text("freeze"), zone, "freeze") if text("freeze") else None

    def choice(name: str, kind: type[Choice]) -> Choice:
        if text(name) not in list(kind):
            raise RefusalError("Choose one of these.", field=name)
        return kind(text(name))

    def number(name: str, least: int, most: int) -> int:
        return checked_number(text(name), least, most, name)

    zone = read_zone(text("zone"))
    return Plan(
        slug=text("slug"),
        name=text("name"),
        scoring=choice("rules", Scoring),
        zone=zone.key,
        starts_at=time("start", old.starts_at if old else None),
        ends_at=time("end", old.ends_at if old else None),
        freezes_at=freeze(old.freezes_at if old else None),
        problems=[slug for slug in form.problems if slug],
        penalty_minutes=number("penalty_minutes", 0, MAX_PENALTY_MINUTES),
        penalises_ce=bool(text("penalises_ce")),
        score_places=number("score_places", 0, MAX_SCORE_PLACES),
        admission=choice("admission", Admission),
        team_size=number("team_size", 1, MAX_TEAM_SIZE),
        practice=choice("practice", Practice),
        feedback=choice("feedback", Level) if text("feedback") else Level.VERDICT,
    )


def _next_quarter_hour() -> datetime:
    soon = utc_now() + timedelta(minutes=20)
    return soon.replace(minute=soon.minute // 15 * 15, second=0, microsecond=0)
