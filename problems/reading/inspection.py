"""Finds what in a test would fail a right program, but might be meant, and so is not fixed."""

import codecs
import re

_POINTERS = {
    b"version https://git-lfs.": "Git LFS pointer, not the file; run `git lfs pull`",
    b"/annex/objects/": "git-annex pointer, not the file; run `git annex get`",
}
_CONTROLS = {
    b"\0": "a NUL byte",
    b"\x1a": "a Ctrl-Z, the end-of-file mark of DOS",
    b"\x04": "a Ctrl-D, the end-of-file key of a terminal",
    b"\x1b": "a terminal's escape code",
    b"\r": "a lone CR (carriage return) that ends no line",
}
_INVISIBLE = {
    "\ufeff": "a byte order mark after its start",
    "\xa0": "a no-break space (U+00A0)",
    "\u200b": "a zero-width space (U+200B)",
    "\u3000": "a full-width space (U+3000)",
    "\ufffd": "the mark of a letter that was lost in a conversion (U+FFFD)",
}
_UNMARKED_UTF16 = re.compile(rb"(?:[^\0]\0){2,}|(?:\0[^\0]){2,}")
_HARM = "so a right program may be rejected"


def as_pointer(start: bytes) -> str | None:
    """The fault, if a repository holds this in place of a large file."""
    return next(
        (f"is a {kind}" for mark, kind in _POINTERS.items() if start.startswith(mark)), None
    )


class Inspection:
    """Takes a test's chunks after `normalise`."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._start = b""
        self._is_utf8 = True
        self._found: dict[str, None] = {}

    def add(self, chunk: bytes) -> None:
        self._start = self._start or chunk[:64]
        self._found |= {what: None for mark, what in _CONTROLS.items() if mark in chunk}
        self._decode(chunk)

    def findings(self) -> list[str]:
        self._decode(b"")
        if _UNMARKED_UTF16.fullmatch(self._start):
            return [f"looks like UTF-16 with no byte order mark, {_HARM}; save it as UTF-8"]
        found = list(self._found)
        if _CONTROLS[b"\0"] in found:  # Its line ends were left alone, and it may be any bytes.
            found = [_CONTROLS[b"\0"]]
        findings = [f"holds {what}, {_HARM}" for what in found]
        if not self._is_utf8:
            cause = "is not UTF-8 (it may be GBK, Windows-1252 or the like)"
            findings.append(f"{cause}, {_HARM}; save it as UTF-8")
        return findings

    def _decode(self, chunk: bytes) -> None:
        try:
            text = self._decoder.decode(chunk, final=not chunk) if self._is_utf8 else ""
        except UnicodeError:
            self._is_utf8 = False
        else:
            self._found |= {what: None for mark, what in _INVISIBLE.items() if mark in text}
