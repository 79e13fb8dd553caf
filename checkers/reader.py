"""Reads words and whole numbers in order, and says in plain words what is wrong with one."""

import re
from codecs import BOM_UTF8

from checkers.tokens import quote

# Any number of this length fits 64 bits. Longer ones are refused unread, so none can wrap.
MAX_DIGITS = 18
_SHOWN_DIGITS = 20

# No format here has a longer word, so the rest of one is never needed to reject it.
_NEXT_WORD = re.compile(rb"\s*+(\S{0,256})")
_INTEGER = re.compile(rb"-?\d+")


class Fault(Exception):
    """The first thing wrong with a text. `public_message` repeats nothing from it but numbers."""

    def __init__(self, message: str, public_message: str | None = None, place: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.public_message = public_message or message
        self.place = place  # The step or the row that it is in, if it is in one.

    def at(self, place: str) -> "Fault":
        return Fault(f"{place}: {self.message}", f"{place}: {self.public_message}", place)


class Reader:
    def __init__(self, data: bytes, name: str) -> None:
        self.data = data
        self.name = name  # For messages: "output" or "input".
        self.offset = len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0

    def word(self) -> bytes:
        """The next token, or b"" at the end."""
        match = _NEXT_WORD.match(self.data, self.offset)
        assert match
        self.offset = match.end()
        return match[1]

    def peek(self) -> bytes:
        word = self.word()
        self.offset -= len(word)
        return word

    def number(self, what: str, low: int, high: int) -> int:
        word = self.word()
        if is_number(word) and low <= int(word) <= high:
            return int(word)
        raise self.bad_number(word, what, low, high)

    def cell(self, size: int) -> tuple[int, int]:
        return self.number("a row", 1, size), self.number("a column", 1, size)

    def expect_end(self, after: str) -> None:
        if word := self.word():
            raise self.unexpected(word, f"nothing after {after}")

    def unexpected(self, word: bytes, what: str) -> Fault:
        if not word:
            return Fault(f"expected {what}, but the {self.name} ends")
        public = "a number" if _INTEGER.fullmatch(word) else "other text"
        return Fault(f"expected {what}, found {quote(word)}", f"expected {what}, found {public}")

    def bad_number(self, word: bytes, what: str, low: int, high: int) -> Fault:
        if not _INTEGER.fullmatch(word):
            return self.unexpected(word, what)
        shown = word[:_SHOWN_DIGITS].decode() + ("..." if len(word) > _SHOWN_DIGITS else "")
        return Fault(f"expected {what} from {low} to {high}, found {shown}")


def is_number(word: bytes) -> bool:
    return word.isdigit() and len(word) <= MAX_DIGITS
