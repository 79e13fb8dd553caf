"""HTML under construction: running text, with marks where paragraphs end and blocks stand."""

import re
from html import escape

BREAK = "\ue003"
_BLOCK = "\ue004"
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’", "<<": "«", ">>": "»"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_EDGE_BREAKS = re.compile(r"^(?:\s|<br>)+")


def text(characters: str, *, is_code: bool) -> str:
    if not is_code:
        characters = re.sub(r'(?<![^\s~])"(?=---\s)', "", characters)  # Russian babel's dash.
        characters = _LIGATURE.sub(lambda match: _LIGATURES[match[0]], characters)
    return re.sub(r"\n[ \t]*\n", BREAK, escape(characters)).replace("~", "&nbsp;")


def block(tag: str, html: str, attributes: str = "") -> str:
    return f"{BREAK}{_BLOCK}<{tag}{attributes}>{html}</{tag}>{BREAK}"


def styled(tag: str, flow: str, attributes: str = "") -> str:
    return BREAK.join(
        f"<{tag}{attributes}>{part}</{tag}>" if part.strip() and part[0] != _BLOCK else part
        for part in flow.split(BREAK)
    )


def paragraphs(flow: str) -> str:
    return "\n".join(part[1:] if part[0] == _BLOCK else f"<p>{part}</p>" for part in _parts(flow))


def compact(flow: str) -> str:
    """For list items, cells and captions, where one paragraph needs no element of its own."""
    parts = _parts(flow)
    if sum(part[0] != _BLOCK for part in parts) > 1:
        return paragraphs(flow)
    return "".join(part.removeprefix(_BLOCK) for part in parts)


def _parts(flow: str) -> list[str]:
    parts = (_EDGE_BREAKS.sub("", part).rstrip().removesuffix("<br>") for part in flow.split(BREAK))
    return [part for part in parts if part]
