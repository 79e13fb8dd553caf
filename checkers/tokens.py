"""Walks and quotes whitespace-separated bytes without copying much of them at once.

Whitespace is what `bytes.split` and a bytes pattern take it to be: space and \\t \\n \\v \\f \\r.
"""

import re
from collections.abc import Iterator
from itertools import islice

BLOCK_BYTES = 128 * 1024
QUOTED_BYTES = 40

_TOKEN = re.compile(rb"\S+")
_REST_OF_TOKEN = re.compile(rb"\S*")
_THROUGH_LAST_SPACE = re.compile(rb".*\s", re.DOTALL)


def block_spans(data: bytes, start: int = 0) -> Iterator[tuple[int, int]]:
    """Cuts `data` between tokens. A span longer than BLOCK_BYTES is exactly one token."""
    while len(data) - start > BLOCK_BYTES:
        block = _THROUGH_LAST_SPACE.match(data, start, start + BLOCK_BYTES)
        block = block or _REST_OF_TOKEN.match(data, start)
        assert block
        yield start, block.end()
        start = block.end()
    if start < len(data):
        yield start, len(data)


def token_offset(data: bytes, index: int) -> int:
    """Where the token with this index, from 0, starts; the end of `data` if there is none."""
    for start, end in block_spans(data):
        count = 1 if end - start > BLOCK_BYTES else len(data[start:end].split())
        if index < count:
            return next(islice(_TOKEN.finditer(data, start, end), index, None)).start()
        index -= count
    return len(data)


def quote(token: bytes, start: int = 0) -> str:
    """A short piece of the token from `start` on, with all that does not print escaped."""
    text = token[start : start + QUOTED_BYTES].decode(errors="backslashreplace")
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    before = "..." if start else ""
    after = "..." if len(token) > start + QUOTED_BYTES else ""
    return f'"{before}{shown}{after}"'
