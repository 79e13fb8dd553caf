"""Late days are calendar days on the course's clocks, so one may last 23 or 25 hours."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo


class Deadline(NamedTuple):
    """One student's. Each instant is the last at which a submission is in time."""

    due_at: datetime
    closes_at: datetime
    zone: ZoneInfo
    is_extended: bool = False

    def end_of_late_day(self, day: int) -> datetime:
        return moved(self.due_at, timedelta(days=day), self.zone)

    def late_days(self, at: datetime) -> int:
        if at <= self.due_at:
            return 0
        day = max(1, (at - self.due_at).days - 1)  # No clock has ever jumped by more than a day.
        while at > self.end_of_late_day(day):
            day += 1
        return day


def deadline_of(
    due_at: datetime, closes_at: datetime, extended_to: datetime | None, zone: ZoneInfo
) -> Deadline:
    """An extension keeps the late period's length, and never makes a time earlier."""
    if extended_to is None or extended_to <= due_at:
        return Deadline(due_at, closes_at, zone)
    late_period = _wall_clock(closes_at, zone) - _wall_clock(due_at, zone)
    extended_close = max(moved(extended_to, late_period, zone), extended_to, closes_at)
    return Deadline(extended_to, extended_close, zone, is_extended=True)


@lru_cache(4096)  # A whole class shares its late days.
def moved(instant: datetime, by: timedelta, zone: ZoneInfo) -> datetime:
    """On the zone's clocks. A time that they skip or show twice is read as the later instant."""
    if not by:
        return instant
    shown = _wall_clock(instant, zone) + by
    return max(shown.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))


def _wall_clock(instant: datetime, zone: ZoneInfo) -> datetime:
    return instant.astimezone(zone).replace(tzinfo=None)
