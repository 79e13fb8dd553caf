"""Finds where a compiler's message, or a stack trace, names a line of the submitted source."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from judge.languages.jvm import public_class

# gcc's `solution.c:3:5`, Pascal's `solution.pas(3,5)` and Python's `solution.py", line 3`.
_PLACE = re.compile(
    r"(?<![\w$.+/-])(?P<folder>(?>[\w$.+-]*+/)*+)(?P<text>(?P<name>[\w$.+-]++)"
    r'(?::|\(|", line )(?P<line>[0-9]{1,7})\b(?::[0-9]+|,[0-9]+\))?)'
)
_LIBRARY = re.compile(r"/usr/|.*/(lib/python[0-9.]*|site-packages)/")


class Place(NamedTuple):
    file_number: int  # From 1, in the hand-in's order.
    path: str
    line: int

    @property
    def anchor(self) -> str:
        return line_anchor(self.file_number, self.line)


def line_anchor(file_number: int, line: int | str) -> str:
    """The line's id on a submission's page."""
    return f"L{line}" if file_number == 1 else f"F{file_number}-L{line}"


def split_at_lines(message: str, files: Mapping[str, bytes]) -> Iterator[tuple[str, Place | None]]:
    """The whole message in pieces, each with the line that it names, if it names one."""
    ends = [Place(n, path, len(files[path].splitlines())) for n, path in enumerate(files, 1)]
    by_name = defaultdict(list)
    for each in ends:
        by_name[posixpath.basename(each.path)].append(each)
    # The main file may have been compiled under one of these names.
    stems = {"solution", public_class(files[ends[0].path])} if ends else set()
    done = 0
    for match in _PLACE.finditer(message):
        stem, ending = posixpath.splitext(match["name"])
        found = by_name.get(match["name"]) or (ends[:1] if ending and stem in stems else [])
        if len(found) > 1:
            named = f"/{match['folder']}{match['name']}"
            found = [end for end in found if named.endswith(f"/{end.path}")]
        end = max(found, key=lambda each: len(each.path), default=None)
        line = int(match["line"])
        if end and 1 <= line <= end.line + 1 and not _LIBRARY.match(match["folder"]):
            yield message[done : match.start("text")], None
            # A compiler may put an early end of the file on the line after the last.
            yield match["text"], end._replace(line=max(1, min(line, end.line)))
            done = match.end()
    yield message[done:], None
