"""Finds where a compiler's message, or a stack trace, names a line of the submitted source."""

import re
from collections.abc import Iterator

from judge.languages.jvm import public_class


def split_at_lines(message: str, source: bytes) -> Iterator[tuple[str, int | None]]:
    """The whole message in pieces, each with the line that it names, if it names one."""
    stems = "|".join(re.escape(stem) for stem in ("solution", public_class(source)) if stem)
    # gcc's `solution.c:3:5`, Pascal's `solution.pas(3,5)` and Python's `solution.py", line 3`.
    place = r'(?::|\(|", line )([0-9]{1,7})\b(?::[0-9]+|,[0-9]+\))?'
    line_count, done = len(source.splitlines()), 0
    for match in re.finditer(rf"(?<![\w$.-])(?:{stems})\.\w+{place}", message):
        if 1 <= (line := int(match[1])) <= line_count + 1:
            yield message[done : match.start()], None
            # A compiler may put an early end of the file on the line after the last.
            yield match[0], min(line, line_count)
            done = match.end()
    yield message[done:], None
