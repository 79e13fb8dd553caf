"""The second pass: takes formulas out of the text, as their syntax is not the text's."""

import re
from collections.abc import Callable

from problems.statements.latex.scanning import argument

_ENVIRONMENTS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math"
_OPENER = re.compile(
    rf"\${{1,3}}|\\begin\{{((?:{_ENVIRONMENTS})\*?)\}}|\\ensuremath(?![a-zA-Z])|\\.", re.DOTALL
)
_INSIDE = re.compile(r"\\end\{[a-z*]+\}|\\.|[{}$]|\n[ \t]*\n", re.DOTALL)
_CLOSERS = {"$": "$", "$$": "$$", "$$$": "$$$", r"\(": r"\)", r"\[": r"\]"}


def replace_formulas(text: str, replace: Callable[[str, bool], str]) -> str:
    """`replace` is given each formula, and whether it is displayed on a line of its own."""
    pieces, position = [], 0
    while opener := _OPENER.search(text, position):
        pieces.append(text[position : opener.start()])
        position = opener.end()
        if opener[0] == r"\ensuremath":
            tex, position = argument(text, position)
            pieces.append(replace(tex, False))
            continue
        closer = rf"\end{{{opener[1]}}}" if opener[1] else _CLOSERS.get(opener[0])
        if closer is None:
            pieces.append(opener[0])
            continue
        stop, is_closed = _find_end(text, position, closer)
        tex = text[position:stop]
        if opener[1] and "math" not in opener[1]:
            tex = opener[0] + tex + closer
        pieces.append(replace(tex, opener[0] in ("$$", r"\[") or opener[1] not in (None, "math")))
        position = stop + len(closer) * is_closed
    return "".join(pieces) + text[position:]


def _find_end(text: str, start: int, closer: str) -> tuple[int, bool]:
    """A formula that is never closed stops with its paragraph."""
    depth = 0
    for match in _INSIDE.finditer(text, start):
        if text.startswith(closer, match.start()) and (depth <= 0 or "$" not in closer):
            return match.start(), True
        if match[0].startswith("\n") and closer == "$":
            return match.start(), False
        depth += {"{": 1, "}": -1}.get(match[0], 0)
    return len(text), False
