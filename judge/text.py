"""Turns what a program printed into text that is safe to store and to show in a terminal."""

import re

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_CONTROLS = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"
} | {ord("\r"): ""}
_GAP = "\n[...]\n"


def printable(printed: bytes) -> str:
    return printed.decode(errors="backslashreplace").translate(_CONTROLS)


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def shorten(printed: bytes, limit_characters: int) -> str:
    """Of a long text, keeps the start and the end: compilers explain first, crashes last."""
    text = printable(printed).strip()
    if len(text) <= limit_characters:
        return text
    half = (limit_characters - len(_GAP)) // 2
    return text[:half] + _GAP + text[-half:]
