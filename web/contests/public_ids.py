"""Ids that other contest tools must be able to read."""

import re

MAX_CLICS_ID_LENGTH = 36
_CLICS_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]*(?<!\.)")


def is_clics_id(text: str) -> bool:
    return len(text) <= MAX_CLICS_ID_LENGTH and _CLICS_ID.fullmatch(text) is not None
