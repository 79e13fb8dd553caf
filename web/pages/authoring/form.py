"""Reads the editor's form back into a draft, exactly as it was typed."""

from pydantic import BaseModel, Field

from web.authoring.editor.draft import Cell, Comparison, Generator, ProblemDraft, Row, Validator
from web.core.fields import IfSent, Pressed, Verbatim
from web.pages.authoring.file_keys import digest_of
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


def _row(form: RowForm) -> Row:
    return Row(
        origin=form.origin,
        label=form.label,
        group=form.group,
        input=read_cell(form.input, form.input_file),
        answer=read_cell(form.answer, form.answer_file),
        has_empty_answer=form.empty,
        is_sample=form.sample,
        is_removed=form.remove,
    )


def read_cell(text: str | None, key: str) -> Cell:
    return Cell(digest=digest_of(key), text=text) if key else Cell(text=text or "")


def _files(values: list[str]) -> dict[str, str]:
    """Each value is a file's key, a space and a name."""
    pairs = (value.partition(" ") for value in values)
    return {name: digest_of(key) for key, _, name in pairs}
