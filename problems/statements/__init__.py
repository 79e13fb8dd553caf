"""Statements as HTML that is safe to put in a page."""

import re
from collections.abc import Callable
from html import escape

from problems.decoding import decode
from problems.model import Statement
from problems.statements.latex import latex_to_html
from problems.statements.markdown import markdown_to_html
from problems.statements.maths import render_maths_in_html
from problems.statements.resources import Resources
from problems.statements.sanitise import sanitise
from problems.store import FileStore

MAX_STATEMENT_BYTES = 4 << 20
MAX_MARKUP_CHARACTERS = 64_000  # Not counting embedded pictures.
_EMBEDDED_PICTURE = re.compile(r";base64,[A-Za-z0-9+/]+")
_UNSHOWN = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style|svg)[\s>].*?(?:</\1\s*>|\Z)")


def render_statement(statement: Statement, store: FileStore, file_url: Callable[[str], str]) -> str:
    """`file_url` gives the address of a key of `statement.files`. A PDF gives ""."""
    if statement.format == "pdf":
        return ""

    def read(digest: str) -> str:
        return decode(store.read(digest))

    resources = Resources(statement.files, lambda name: read(statement.files[name]), file_url)
    return render_text(statement.format, read(statement.source), resources)


def render_text(kind: str, source: str, resources: Resources) -> str:
    if kind == "html":
        source = _without_unshown_elements(source, resources)
    # Parsers take more than linear time on some text, so only real lengths reach them.
    if len(_EMBEDDED_PICTURE.sub("", source)) > MAX_MARKUP_CHARACTERS:
        resources.note(f"is shown as typed, being over {MAX_MARKUP_CHARACTERS:,} characters")
        kind = "text"
    if kind == "markdown":
        html = markdown_to_html(source, resources)
    elif kind == "latex":
        html = latex_to_html(source, resources)
    elif kind == "html":
        html = render_maths_in_html(source, resources)
    else:
        html = f"<pre>{escape(source)}</pre>"
    return sanitise(html, resources)


def _without_unshown_elements(html: str, resources: Resources) -> str:
    """In a saved page they can be most of the length."""

    def drop(match: re.Match[str]) -> str:
        if (match[1] or "").lower() != "svg":
            return ""
        resources.note("an <svg> drawing is not shown; include it as a picture file")
        return "<em>[drawing]</em>"

    return _UNSHOWN.sub(drop, html)
