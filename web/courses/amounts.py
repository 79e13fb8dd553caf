"""Points and counts as people type them."""

import re
from decimal import Decimal

from web.core.errors import UserError
from web.core.names import checked_number

MAX_POINTS = 10_000


def checked_amount(text: str, least: int, most: int, field: str) -> Decimal:
    """A comma may stand for the point. Three digits after either might be thousands."""
    text = text.strip().replace("−", "-").replace(",", ".")
    if re.fullmatch(r"[+-]?([0-9]{1,9}(\.[0-9]{0,2})?|\.[0-9]{1,2})", text):
        amount = Decimal(text) + 0  # Turns -0 into 0.
        if least <= amount <= most:
            return amount
    cause = f"Give a number from {least} to {most}, with up to two decimal places."
    raise UserError(cause, field=field)


def optional_count(text: str, least: int, most: int, field: str) -> int | None:
    return checked_number(text, least, most, field) if text.strip() else None


def written(amount: Decimal | int | None) -> str:
    return "" if amount is None else f"{Decimal(amount).normalize():f}"
