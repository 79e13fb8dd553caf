"""A stored source, for people to read."""

from typing import NamedTuple

from markupsafe import escape

from problems.decoding import decode
from problems.store import FileStore

MAX_SHOWN_LINES = 10_000
# Once escaped. With the lines' markup and a replay, a page is under 1 MB.
MAX_SHOWN_BYTES = 300_000
_LONGEST_ESCAPE = 5


class SourceExcerpt(NamedTuple):
    lines: list[str]
    line_count: int  # Of the whole.
    is_whole: bool


def excerpt(text: str) -> SourceExcerpt:
    lines = text.removesuffix("\n").split("\n")
    shown: list[str] = []
    room = MAX_SHOWN_BYTES
    for line in lines[:MAX_SHOWN_LINES]:
        size = len(escape(line).encode())
        if size > room:
            return SourceExcerpt([*shown, line[: room // _LONGEST_ESCAPE]], len(lines), False)
        shown.append(line)
        room -= size
    return SourceExcerpt(shown, len(lines), len(shown) == len(lines))


def stored_text(store: FileStore, digest: str) -> str:
    text = decode(store.read(digest))
    return text.replace("\r\n", "\n").replace("\r", "\n")
