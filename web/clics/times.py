"""The two ways in which CLICS writes a time."""

import re
from datetime import UTC, datetime

_RELATIVE = re.compile(r"(-?)([0-9]{1,6}):([0-5][0-9]):([0-5][0-9])(?:\.([0-9]+))?")


def absolute(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def relative(ms: int) -> str:
    seconds, rest_ms = divmod(abs(ms), 1000)
    clock = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{rest_ms:03}"
    return f"-{clock}" if ms < 0 else clock


def read_relative(text: object) -> int:
    """In milliseconds."""
    match = _RELATIVE.fullmatch(text.strip()) if isinstance(text, str) else None
    if not match:
        raise ValueError("it must be a time such as 1:05:30.000")
    sign, hours, minutes, seconds, fraction = match.groups("")
    ms = ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(f"{fraction}000"[:3])
    return -ms if sign else ms


def read_instant(text: object) -> datetime:
    try:
        time = datetime.fromisoformat(str(text).strip())
    except ValueError:
        time = None
    if time is None or not 1000 <= time.year < 3000:
        raise ValueError("it must be a time such as 2025-03-01T10:00:00.000+01:00")
    return time
