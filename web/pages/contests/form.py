"""A contest's settings as the text of a form, and back."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from web.catalog.feedback import FeedbackLevel
from web.contests.editing import MAX_PENALTY_MINUTES, MAX_SCORE_PLACES, MAX_TEAM_SIZE, ContestConfig
from web.contests.tables import Practice, Registration
from web.core.columns import utc_now
from web.core.errors import UserError
from web.core.local_times import read_time, read_zone, written_time
from web.core.names import checked_number
from web.core.standings.model import Scoring

Choice = TypeVar("Choice", bound=StrEnum)


class Form(NamedTuple):
    fields: Mapping[str, str]
    problems: Sequence[str]


def first_config() -> ContestConfig:
    start = _next_quarter_hour()
    return ContestConfig("", "", Scoring.ICPC, start, start + timedelta(hours=2), [])


def form_of(config: ContestConfig) -> Form:
    zone = ZoneInfo(config.zone)
    fields = {
        "name": config.name,
        "slug": config.slug,
        "rules": config.scoring,
        "zone": config.zone,
        "start": written_time(config.starts_at, zone),
        "end": written_time(config.ends_at, zone),
        "freeze": written_time(config.freezes_at, zone),
        "penalty_minutes": str(config.penalty_minutes),
        "penalises_ce": "on" if config.penalises_ce else "",
        "score_places": str(config.score_places),
        "admission": config.admission,
        "team_size": str(config.team_size),
        "practice": config.practice,
        "feedback": config.feedback,
    }
    return Form(fields, config.problems)


def cloned_form(config: ContestConfig) -> Form:
    """The same contest, starting soon."""
    shift, zone = _next_quarter_hour() - config.starts_at, ZoneInfo(config.zone)
    times = {"start": config.starts_at, "end": config.ends_at, "freeze": config.freezes_at}
    moved = {name: written_time(time and time + shift, zone) for name, time in times.items()}
    fields = {**form_of(config).fields, **moved, "name": f"{config.name} again", "slug": ""}
    return Form(fields, config.problems)


def config_from(form: Form, old: ContestConfig | None = None) -> ContestConfig:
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
            raise UserError("Choose one of these.", field=name)
        return kind(text(name))

    def number(name: str, least: int, most: int) -> int:
        return checked_number(text(name), least, most, name)

    zone = read_zone(text("zone"))
    return ContestConfig(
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
        admission=choice("admission", Registration),
        team_size=number("team_size", 1, MAX_TEAM_SIZE),
        practice=choice("practice", Practice),
        feedback=choice("feedback", FeedbackLevel) if text("feedback") else FeedbackLevel.VERDICT,
    )


def _next_quarter_hour() -> datetime:
    soon = utc_now() + timedelta(minutes=20)
    return soon.replace(minute=soon.minute // 15 * 15, second=0, microsecond=0)
