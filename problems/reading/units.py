"""Limits as people type them: 2s, 1.5 seconds, 256MB."""

import re
from decimal import Decimal

SECONDS = (
    dict.fromkeys(("s", "sec", "secs", "second", "seconds"), Decimal(1))
    | dict.fromkeys(("ms", "msec", "milliseconds"), Decimal("0.001"))
    | {"us": Decimal("0.000001")}
)
# To every judge, a megabyte of memory is 1024 KiB.
MEBIBYTES = {
    prefix + rest: Decimal(1024) ** power
    for prefix, power in (("k", -1), ("m", 0), ("g", 1))
    for rest in ("", "b", "ib")
}
_AMOUNT = re.compile(r"([0-9]{1,9}(?:\.[0-9]{0,9})?) *([a-z]*)")


def amount(text: object, units: dict[str, Decimal]) -> Decimal | None:
    """None unless it is a number and then one of the units."""
    match = _AMOUNT.fullmatch(str(text).lower())
    return Decimal(match[1]) * units[match[2]] if match and match[2] in units else None
