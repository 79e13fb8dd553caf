"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from flask import request, url_for

PAGE_SIZE = 50
MAX_NUMBER_DIGITS = 9

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: Sequence[Item]
    previous_url: str | None
    next_url: str | None


def number_argument(name: str) -> int | None:
    text = request.args.get(name, "")
    is_number = text.isascii() and text.isdigit() and len(text) <= MAX_NUMBER_DIGITS
    return int(text) if is_number else None


def page_offset() -> int:
    return min(((number_argument("page") or 1) - 1) * PAGE_SIZE, 10**MAX_NUMBER_DIGITS)


def numbered_page(from_offset_on: Sequence[Item], **filters: str) -> Page[Item]:
    """Takes more items than fit, if there are more."""
    number = number_argument("page") or 1
    return Page(
        from_offset_on[:PAGE_SIZE],
        same_page(page=number - 1, **filters) if number > 1 else None,
        same_page(page=number + 1, **filters) if len(from_offset_on) > PAGE_SIZE else None,
    )


def same_page(**arguments: Any) -> str:
    given = {name: value for name, value in arguments.items() if value}
    return url_for(str(request.endpoint), **given | (request.view_args or {}))
