"""Reads the editor's form back into a draft, exactly as it was typed."""

import re

from pydantic import BaseModel, Field

from web.authoring.editor.draft import Cell, Comparison, Generator, ProblemDraft, Row, Validator
from web.core.errors import UserError
from web.core.fields import IfSent, Pressed, Verbatim
from web.http.context import site
from web.pages.forms import read_form


class EditorForm(BaseModel):
    """The fields that a `ProblemDraft` holds under another name, or in another shape."""

    test: list[str]  # The key of each row.
    picture: list[str]
    checker_file: list[str]
    warning: list[str]
    statement_format: str
    mode: str
    generator: Verbatim
    validator: IfSent


class RowForm(BaseModel):
    origin: Verbatim
    label: Verbatim
    group: Verbatim
    input: IfSent
    answer: IfSent
    input_file: str = Field(alias="input-file")
    answer_file: str = Field(alias="answer-file")
    empty: Pressed
    sample: Pressed
    remove: Pressed


def read_draft() -> ProblemDraft:
    form = read_form(EditorForm)
    validator = read_form(Validator, "validator_", source=form.validator or "")
    comparison = read_form(Comparison, mode=form.mode or "tokens", files=_files(form.checker_file))
    return read_form(
        ProblemDraft,
        statement_format=form.statement_format or "markdown",
        pictures=_files(form.picture),
        rows=[_row(read_form(RowForm, f"test-{key}-")) for key in dict.fromkeys(form.test)],
        comparison=comparison,
        generator=read_form(Generator, "generator_", source=form.generator),
        validator=None if form.validator is None else validator,
        warnings=form.warning,
    )


def is_stored(digest: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", digest)) and digest in site().store


def _row(form: RowForm) -> Row:
    return Row(
        origin=form.origin,
        label=form.label,
        group=form.group,
        input=_cell(form.input, form.input_file),
        answer=_cell(form.answer, form.answer_file),
        has_empty_answer=form.empty,
        is_sample=form.sample,
        is_removed=form.remove,
    )


def _cell(text: str | None, digest: str) -> Cell:
    return Cell(digest=_stored(digest), text=text) if digest else Cell(text=text or "")


def _files(values: list[str]) -> dict[str, str]:
    """Each value is a digest, a space and a name."""
    pairs = (value.partition(" ") for value in values)
    return {name: _stored(digest) for digest, _, name in pairs}


def _stored(digest: str) -> str:
    if not is_stored(digest):
        raise UserError("The form names a file that the site does not have. Open it again.")
    return digest
