"""What counts as a source file. The site and the command line refuse the same things."""

import codecs
import re
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from pathlib import PurePath

MAX_SOURCE_BYTES = 256 * 1024

_PROGRAM = "a compiled program"
_SIGNATURES = {
    b"MZ": _PROGRAM,
    b"\x7fELF": _PROGRAM,
    b"\xca\xfe\xba\xbe": _PROGRAM,
    b"\xcf\xfa\xed\xfe": _PROGRAM,
    b"PK\x03\x04": "a zip archive or an office document",
}
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_PROGRAM_ENDINGS = {".exe", ".com", ".class", ".jar", ".o", ".pyc"}
# As Python and Ruby take it, in the first two lines.
_OTHER_ENCODING = re.compile(rb"(?:.*\n)?[ \t]*#.*coding[:=][ \t]*+(?!utf-?8)", re.IGNORECASE)
_ASK_FOR_SOURCE = "Submit the source code instead."


class BadSourceError(ValueError):
    """The text is the cause, in words for the submitter."""


class EmptySourceError(BadSourceError):
    pass


def checked_source(source: bytes, file_name: str = "") -> bytes:
    """What to judge: the same bytes, or UTF-8 if a byte order mark says that they are UTF-16."""
    if PurePath(file_name).suffix.lower() in _PROGRAM_ENDINGS:
        raise BadSourceError(f"{file_name} is {_PROGRAM}. {_ASK_FOR_SOURCE}")
    # Callers read one byte past the limit, and converting must not make such a cut file fit.
    if len(source) <= MAX_SOURCE_BYTES and source.startswith(_UTF16_MARKS):
        try:
            source = source.decode("utf-16").encode()
        except UnicodeError:
            raise BadSourceError("The source is damaged UTF-16. Save it as UTF-8.") from None
    if len(source) > MAX_SOURCE_BYTES:
        raise BadSourceError(
            f"The source is too large: the limit is {MAX_SOURCE_BYTES // 1024} KiB."
        )
    if not source.removeprefix(codecs.BOM_UTF8).strip():
        raise EmptySourceError("The source is empty.")
    if source.startswith(b"%PDF-"):
        raise BadSourceError(f"This is a PDF, a binary file. {_ASK_FOR_SOURCE}")
    if b"\0" in source:
        kind = next((kind for start, kind in _SIGNATURES.items() if source.startswith(start)), "")
        raise BadSourceError(
            f"This is a binary file{f' ({kind})' if kind else ''}, not text. {_ASK_FOR_SOURCE}"
        )
    return source


class EncodingDoubt(Enum):
    """What may be misread in a source that is not UTF-8."""

    NONE = auto()
    LETTERS = auto()
    LINES = auto()  # In Shift-JIS, Big5 and GBK, a letter's last byte may be a backslash.


def encoding_doubt(source: bytes) -> EncodingDoubt:
    if source.decode(errors="ignore").encode() == source:
        return EncodingDoubt.NONE
    return EncodingDoubt.LINES if re.search(rb"[\x80-\xff]\\", source) else EncodingDoubt.LETTERS


def as_utf8(source: bytes) -> bytes:
    """With no byte order mark. Windows-1252 is what Western editors save, if not UTF-8."""
    source = source.removeprefix(codecs.BOM_UTF8)
    if encoding_doubt(source) is EncodingDoubt.NONE or _OTHER_ENCODING.match(source):
        return source
    return source.decode("cp1252", "replace").encode()


def language_of(file_name: str, extensions: Mapping[str, Iterable[str]]) -> str | None:
    """The first language id whose extensions have the file's, in any letter case."""
    ending = PurePath(file_name).suffix.lower()
    return next((language for language, known in extensions.items() if ending in known), None)
