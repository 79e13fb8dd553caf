"""Slugs and the order in which people number files."""

import hashlib
import re
import unicodedata


def make_slug(name: str) -> str:
    letters = "".join(
        letter
        for letter in unicodedata.normalize("NFKD", name.lower())
        if not unicodedata.combining(letter)
    )
    slug = re.sub(r"[^a-z0-9_]+", "-", letters).strip("-_")[:54].rstrip("-")
    if slug and not re.search(r"[^\W\x00-\x7f]", letters):
        return slug
    # Two names in another script must not share a slug, or one import would replace the other.
    return f"{slug or 'problem'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts 2 before 10."""
    parts = re.split(r"([0-9]{1,30})", name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
