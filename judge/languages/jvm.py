"""Java ties file names to class names, and solvers call their classes what they like."""

import re
import struct
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from problems.decoding import decode

# Unclosed comments and strings match to their end, which keeps one pass linear.
_TOKEN = re.compile(
    r'//[^\r\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.|.)*?(?:"""|\Z)'
    r"""|"(?>\\.|[^"\r\n])*+"?|'(?>\\.|[^'\r\n])*+'?|(?P<code>[\w$]+|[{}();])""",
    re.DOTALL,
)
_TYPE_KEYWORDS = {"class", "interface", "enum", "record"}
_MAX_NAME_BYTES = 240

_UTF8_TAG, _WIDE_TAGS = 1, (5, 6)
_CONSTANT_BYTES = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}  # The rest take 4.
_PUBLIC_STATIC = 0x9
_MAIN_DESCRIPTORS = (b"([Ljava/lang/String;)V", b"()V")


def public_class(source: bytes) -> str | None:
    """The name that javac demands of this source's file, if it demands one."""
    depth, is_public, previous = 0, False, ""
    for token in _TOKEN.finditer(decode(source)):
        word = token["code"]
        if word in ("{", "(", "}", ")"):
            depth += 1 if word in "{(" else -1
            is_public &= word != "}" or depth > 0
        elif word and depth == 0:
            if is_public and previous in _TYPE_KEYWORDS:
                return word if len(word.encode()) <= _MAX_NAME_BYTES else None
            is_public |= word == "public"
            previous = word
    return None


def package_prefix(source: bytes) -> str:
    """What stands before the names of this source's classes: `a.b.`, or nothing."""
    words = (token["code"] for token in _TOKEN.finditer(decode(source)) if token["code"])
    if next(words, "") != "package":
        return ""
    return "".join(f"{word}." for word in takewhile(lambda word: word != ";", words))


def main_class(folder: Path, preferred: list[str]) -> str | None:
    """Of the compiled classes that have a main method: the usual kind first, then by preference."""
    candidates = []
    for path in folder.rglob("*.class"):
        name = ".".join(path.relative_to(folder).with_suffix("").parts)
        rank = next((i for i, wanted in enumerate(preferred) if wanted in (name, path.stem)), 99)
        is_exact = name in preferred  # A solution may have a class of its grader's name.
        for flags, descriptor in _main_methods(path.read_bytes()):
            is_usual = flags & _PUBLIC_STATIC == _PUBLIC_STATIC and descriptor != b"()V"
            candidates.append((not is_usual, rank, not is_exact, "$" in name, name))
    return min(candidates)[-1] if candidates else None


def _main_methods(class_file: bytes) -> Iterator[tuple[int, bytes]]:
    """Reads the class file format as chapter 4 of the JVM specification gives it."""
    position = 8

    def take(layout: str) -> tuple[int, ...]:
        nonlocal position
        values = struct.unpack_from(layout, class_file, position)
        position += struct.calcsize(layout)
        return values

    texts, index, (count,) = {}, 1, take(">H")
    while index < count:
        (tag,) = take(">B")
        size = take(">H")[0] if tag == _UTF8_TAG else _CONSTANT_BYTES.get(tag, 4)
        texts[index] = class_file[position : position + size]
        position += size
        index += 2 if tag in _WIDE_TAGS else 1
    interfaces = take(">4H")[3]
    position += 2 * interfaces
    for are_methods in (False, True):
        for _ in range(take(">H")[0]):
            flags, name, descriptor, attributes = take(">4H")
            for _ in range(attributes):
                size = take(">HI")[1]
                position += size
            if are_methods and texts[name] == b"main" and texts[descriptor] in _MAIN_DESCRIPTORS:
                yield flags, texts[descriptor]
