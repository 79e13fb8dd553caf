"""The editor of a unit-test assignment or an autograder. editor_views.py has its routes."""

from flask import render_template
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from problems.faults import PackageError
from web.authoring.editor import assignment
from web.authoring.editor.assignment import AssignmentDraft, FileRow
from web.authoring.editor.building import OptionalSlug
from web.core.fields import IfSent, Pressed, Verbatim
from web.http.context import on_error, show, site
from web.pages.authoring import saving
from web.pages.authoring.form import read_cell
from web.pages.authoring.permissions import Target
from web.pages.authoring.version_views import heading
from web.pages.forms import read_form, typed
from web.pages.uploads import uploads


class FilesForm(BaseModel):
    file: list[str]  # The key of each row.


class FileForm(BaseModel):
    path: Verbatim
    text: IfSent
    stored: str
    remove: Pressed


class Address(BaseModel):
    slug: OptionalSlug


def page(target: Target, draft: AssignmentDraft, cause: str = "") -> str:
    show(keeps_typed=False)  # The draft has what was typed, with the uploads put in.
    folders = {"": "In place of the file of that name", assignment.TOP_FOLDER: "In the top folder"}
    return render_template(
        "authoring/assignment_editor.html",
        target=target,
        draft=draft,
        cause=cause,
        blank_row=FileRow(),
        folders=folders | {folder: f"In {folder}/" for folder in draft.folders},
        kind=site().manifest(draft.base).kind if draft.base else "unit_tests",
        **(heading(target.record) if target.record else {}),
    )


def save(target: Target) -> ResponseReturnValue:
    store, draft = site().store, _read_draft()
    saving.check_base(target, draft)
    on_error(page, target, draft)
    if sent := uploads("new_files"):
        assignment.take_files(draft, store, sent, typed("folder"))
    if typed("add") == "file":
        draft.files.append(FileRow())
    if typed("add"):
        return page(target, draft)
    draft.slug = read_form(Address).slug
    saving.count_save()
    base = site().manifest(draft.base).package if draft.base else None
    try:
        package = assignment.read_assignment(draft, base, store)
    except PackageError as error:
        show(errors=error.errors, warnings=error.warnings)
        return page(target, draft), 400
    problem = package.problem
    if not target.record:
        problem = assignment.named(problem, draft.slug)
    return saving.propose(target, draft, problem, [str(each) for each in package.warnings])


def _read_draft() -> AssignmentDraft:
    keys = dict.fromkeys(read_form(FilesForm).file)
    rows = [
        FileRow(path=form.path, content=read_cell(form.text, form.stored), is_removed=form.remove)
        for form in (read_form(FileForm, f"file-{key}-") for key in keys)
    ]
    return read_form(AssignmentDraft, files=rows)
