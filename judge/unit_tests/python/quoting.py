"""Adds the source to a failure's message. That is done here, as hidden source is not in the box."""

import re
from collections.abc import Mapping
from textwrap import dedent, indent

from problems.decoding import decode

_PLACE = re.compile(r"^At (.+?), line (\d{1,9})\b.*$", re.MULTILINE)
_MAX_PLACES, _MAX_LINES, _MAX_LINE_CHARACTERS = 40, 6, 200


def with_source(message: str, files: Mapping[str, bytes]) -> str:
    def quote(place: re.Match[str]) -> str:
        start = int(place[2]) - 1
        lines = files.get(place[1], b"").splitlines()[start : start + _MAX_LINES]
        statement = ""
        for line in lines:
            statement += decode(line)[:_MAX_LINE_CHARACTERS] + "\n"
            if sum(map(statement.count, "([{")) <= sum(map(statement.count, ")]}")):
                break
        return f"{place[0]}:\n{indent(dedent(statement), '    ').rstrip()}" if lines else place[0]

    return _PLACE.sub(quote, message, _MAX_PLACES)
