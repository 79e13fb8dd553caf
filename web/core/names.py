"""Names, texts and numbers as people type them into forms."""

import re
import unicodedata

from anyascii import anyascii

from problems.model import SLUG_PATTERN
from web.core.errors import UserError

MAX_NAME_LENGTH = 120
MAX_TEXT_LENGTH = 4000


def one_line(text: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(each for each in spaced if unicodedata.category(each) not in ("Cc", "Cs"))


def name_key(name: str) -> str:
    """Equal for names that a reader of the board could not tell apart."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join("".join(filter(str.isprintable, folded)).split())


def plain_words(name: str, joiner: str, most: int) -> str:
    """For an address or a username. It is empty if the name has no letter or digit."""
    words = re.findall("[a-z0-9]+", anyascii(name).lower())
    return joiner.join(words)[:most].rstrip(joiner)


def slug_rule(most: int) -> str:
    return f"Up to {most} letters, digits, - and _, starting with a letter or digit."


def checked_slug(text: str, most: int, field: str) -> str:
    if len(text) > most or not re.fullmatch(SLUG_PATTERN, text, re.ASCII | re.IGNORECASE):
        raise UserError(f"That address cannot be used. {slug_rule(most)}", field=field)
    return text


def checked_name(
    text: str, what: str, field: str, *, is_needed: bool = True, most: int = MAX_NAME_LENGTH
) -> str:
    name = one_line(text)
    if is_needed and not name_key(name):
        raise UserError(f"Give {what}.", field=field)
    if len(name) > most:
        raise UserError(f"Keep {what} to {most} characters.", field=field)
    return name


def checked_text(text: str, what: str, field: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise UserError(f"Write {what} first.", field=field)
    if len(text) > MAX_TEXT_LENGTH:
        raise UserError(f"Keep {what} to {MAX_TEXT_LENGTH:,} characters.", field=field)
    return text


def checked_number(text: str, least: int, most: int, field: str) -> int:
    text = text.strip()
    if not (re.fullmatch(r"[+-]?[0-9]{1,9}", text) and least <= int(text) <= most):
        raise UserError(f"Give a whole number from {least:,} to {most:,}.", field=field)
    return int(text)
