"""Reads the editor's form back into a draft, exactly as it was typed."""

import re

from flask import request

from web.authoring.editor.draft import Cell, Comparison, Generator, ProblemDraft, Row, Validator
from web.core.errors import UserError
from web.http.context import site
from web.pages.forms import read_form, typed


def read_draft() -> ProblemDraft:
    validator = read_form(Validator, "validator_", source=typed("validator"))
    return read_form(
        ProblemDraft,
        **{name: typed(name) for name in ("title", "statement", "solution")},  # Not stripped.
        statement_format=typed("statement_format") or "markdown",
        pictures=_files("picture"),
        rows=[_row(f"test-{key}-") for key in dict.fromkeys(request.form.getlist("test"))],
        comparison=read_form(
            Comparison, mode=typed("mode") or "tokens", files=_files("checker_file")
        ),
        generator=read_form(Generator, "generator_", source=typed("generator")),
        validator=validator if "validator" in request.form else None,
        warnings=request.form.getlist("warning"),
    )


def is_stored(digest: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", digest)) and digest in site().store


def _row(prefix: str) -> Row:
    return Row(
        origin=typed(f"{prefix}origin"),
        label=typed(f"{prefix}label"),
        group=typed(f"{prefix}group"),
        input=_cell(f"{prefix}input"),
        answer=_cell(f"{prefix}answer"),
        is_sample=f"{prefix}sample" in request.form,
        is_removed=f"{prefix}remove" in request.form,
    )


def _cell(field: str) -> Cell:
    if digest := typed(f"{field}-file"):
        return Cell(digest=_stored(digest), text=request.form.get(field))
    return Cell(text=typed(field))


def _files(field: str) -> dict[str, str]:
    """Each value is a digest, a space and a name."""
    pairs = (value.partition(" ") for value in request.form.getlist(field))
    return {name: _stored(digest) for digest, _, name in pairs}


def _stored(digest: str) -> str:
    if not is_stored(digest):
        raise UserError("The form names a file that the site does not have. Open it again.")
    return digest
