"""Times as people type them: on the wall clock of a zone."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from web.core.errors import UserError


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime"})


def read_zone(text: str, field: str = "zone") -> ZoneInfo:
    wanted = text.strip().replace(" ", "_").casefold()
    for name in zone_names():
        if name.casefold() == wanted:
            return ZoneInfo(name)
    raise UserError("Choose a time zone from the list, such as Europe/Warsaw.", field=field)


def read_time(text: str, zone: ZoneInfo, field: str) -> datetime:
    """Refuses a time that the zone's clocks skip or show twice."""
    try:
        typed = datetime.fromisoformat(text.strip())
        if typed.tzinfo:
            return typed.astimezone(UTC)
        early, late = (typed.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    except (ValueError, OverflowError):
        raise UserError("Give a date and a time, such as 2030-05-17 14:00.", field=field) from None
    when = f"{typed:%H:%M} on {typed:%Y-%m-%d}"
    if early > late:
        cause = f"{when} does not exist in {zone.key}: the clocks go forward then."
        raise UserError(cause, field=field)
    if early < late:
        cause = f"{when} comes twice in {zone.key}, as the clocks go back. Give the times in UTC."
        raise UserError(cause, field=field)
    return early


def written_time(instant: datetime | None, zone: ZoneInfo) -> str:
    """As a `datetime-local` input takes it."""
    return f"{instant.astimezone(zone):%Y-%m-%dT%H:%M}" if instant else ""
