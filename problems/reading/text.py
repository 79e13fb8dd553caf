"""Gives text the form that programs expect: no byte order mark, and LF at the end of a line."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from problems.decoding import decode, detect_encoding


def normalise(chunks: Iterable[bytes], changes: set[str]) -> Iterator[bytes]:
    """Adds to `changes` a sentence for each kind of change. Binary files pass as they are."""
    chunks = iter(chunks)
    first = next(chunks, b"")
    encoding = detect_encoding(first)
    if encoding in ("utf-16", "utf-32") and _is_text(first):  # As Windows PowerShell writes it.
        changes.add(f"{encoding.upper()} was converted to UTF-8")
        decoded = codecs.iterdecode(chain([first], chunks), encoding, errors="replace")
        chunks = (text.encode() for text in decoded)
        first = next(chunks, b"")
    elif encoding == "utf-8-sig":
        changes.add("the byte order mark was removed")
        first = first.removeprefix(codecs.BOM_UTF8)
    if b"\0" in first:
        yield from chain([first], chunks)
        return

    lines_end_in_cr = b"\n" not in first and b"\r" in first.rstrip(b"\r")
    held = b""
    for chunk in chain([first], chunks):
        chunk, held = held + chunk, b""
        if b"\r" in chunk:
            cut = max(len(chunk.rstrip(b"\r")), len(chunk) - 2)
            original, held = chunk[:cut], chunk[cut:]
            # A file that was converted twice has CR CR LF.
            chunk = original.replace(b"\r\n", b"\n").replace(b"\r\n", b"\n")
            if lines_end_in_cr:
                chunk = chunk.replace(b"\r", b"\n")
            if chunk != original:
                changes.add("line ends were converted to LF")
        yield chunk
    if held:
        changes.add("line ends were converted to LF")
        yield b"\n"


def with_last_newline(chunks: Iterable[bytes], changes: set[str]) -> Iterator[bytes]:
    """For an answer whose spacing counts: editors drop the newline that programs print."""
    last = b""
    for last in filter(None, chunks):
        yield last
    if lacks_last_newline(last):
        changes.add("the last newline was added")
        yield b"\n"


def lacks_last_newline(ending: bytes) -> bool:
    return bool(ending) and not ending.endswith(b"\n") and b"\0" not in ending


def _is_text(start: bytes) -> bool:
    """A binary test may start with the bytes of a byte order mark."""
    text = decode(start[:4096])[:1000]
    return not re.search("[\0-\x08\ufffd]", text) and (not text or b"\0" in start)
