"""Counts, times and durations in words, for pages, messages and the command line alike."""

from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal

from babel import Locale
from babel.dates import format_datetime
from babel.numbers import format_decimal
from babel.units import format_unit

_ENGLISH = Locale("en")


def plural(count: int, one: str, other: str = "") -> str:
    """The form that goes with the count. `other` is needed only if it is not `one` with an s."""
    return one if _ENGLISH.plural_form(count) == "one" else other or f"{one}s"


def counted(count: int, one: str, other: str = "") -> str:
    """Such as "1,200 tests"."""
    return f"{format_decimal(count, locale=_ENGLISH)} {plural(count, one, other)}"


def span(length: timedelta) -> str:
    """Such as "2 days 3 hr 5 min". Seconds show only under a minute."""
    hours, minutes = divmod(length.seconds // 60, 60)
    parts = {"day": length.days, "hour": hours, "minute": minutes}
    parts = {unit: count for unit, count in parts.items() if count} or {"second": length.seconds}
    return " ".join(
        format_unit(count, f"duration-{unit}", "short", locale=_ENGLISH)
        for unit, count in parts.items()
    )


def utc_time(instant: datetime) -> str:
    """Such as "2030-05-17 14:00 UTC"."""
    return format_datetime(instant, "yyyy-MM-dd HH:mm 'UTC'", UTC, _ENGLISH)


def exact_time(instant: datetime, zone: tzinfo) -> str:
    """Such as "Fri 17 May 2030, 14:00:00 CEST". Babel's English abbreviates few zones."""
    local = instant.astimezone(zone)
    return f"{format_datetime(local, 'EEE d MMM y, HH:mm:ss', locale=_ENGLISH)} {local.tzname()}"


def number(value: Decimal | int, places: int | None = None) -> str:
    """With no exponent and no zeros at the end of its decimals."""
    text = format(Decimal(value), "f" if places is None else f".{places}f")
    return text.rstrip("0").rstrip(".") if "." in text else text


def duration(ms: Decimal | int) -> str:
    """A program's running time."""
    return f"{round(ms)} ms" if ms < 1000 else f"{number(Decimal(round(ms)) / 1000)} s"


def memory(kib: int) -> str:
    return f"{kib / 1024:.1f} MiB"
