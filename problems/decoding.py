"""Turns the bytes of a text file into text."""

# UTF-8, unless the first bytes show UTF-16 or UTF-32. It serves any text, not JSON alone.
from json import detect_encoding

__all__ = ["decode", "detect_encoding"]


def decode(content: bytes) -> str:
    """Drops a byte order mark. Bytes that make no character become U+FFFD."""
    return content.decode(detect_encoding(content), errors="replace")
