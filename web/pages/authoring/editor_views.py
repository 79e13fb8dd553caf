from collections.abc import Callable
from functools import partial

from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from web.authoring import changes
from web.authoring.editor import uploads
from web.authoring.editor.answers import written_answers
from web.authoring.editor.building import build_problem, render
from web.authoring.editor.checker import point_scales
from web.authoring.editor.draft import (
    BLANK,
    Extensions,
    Original,
    ProblemDraft,
    Row,
    new_draft,
    open_version,
)
from web.authoring.editor.tests import joinable_groups
from web.authoring.tables import Change, Outcome
from web.catalog.tables import ProblemRecord, ProblemVersion
from web.core.errors import UserError
from web.core.fields import run_all
from web.http.context import db, on_error, policy, require_staff, show, show_error, site
from web.http.security_headers import PREVIEW_POLICY
from web.jobs.workers import offered_languages
from web.pages.authoring.form import is_stored, read_draft
from web.pages.authoring.version_views import heading
from web.pages.catalog.file_views import picture_type, serve_file
from web.pages.forms import typed
from web.pages.uploads import uploads as sent

FILES_PATH = "/staff/files"
_TAKEN = "Another problem has this address. Choose a different one."

blueprint = Blueprint("editor", __name__, template_folder="templates")


@blueprint.route("/staff/problems/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    require_staff()
    return _save(None) if request.method == "POST" else _page(None, BLANK, new_draft())


@blueprint.route("/problems/<slug>/edit", methods=["GET", "POST"])
def edit(slug: str) -> ResponseReturnValue:
    record = policy(require_staff()).find_problem(slug)
    if site().manifest(record.version).task:
        raise UserError("To change an assignment, download it, edit its files and import it again.")
    if request.method == "POST":
        return _save(record)
    original = _original(record.version)
    return _page(record, original, original.draft)


@blueprint.post("/staff/preview")
def preview() -> ResponseReturnValue:
    """Also takes pictures, and says how to place them."""
    require_staff()
    store, draft = site().store, read_draft()
    added, errors = [], []
    for upload in sent("picture_files"):
        try:
            name = uploads.store_picture(store, upload, draft.pictures)
            markup = uploads.picture_markup(name, draft.statement_format)
            added.append({"value": f"{draft.pictures[name]} {name}", "markup": markup})
        except UserError as error:
            errors.append(str(error))
    html, resources = render(draft, store, request.script_root + FILES_PATH)
    return {"html": html, "notes": resources.notes, "added": added, "refusals": errors}


@blueprint.get(f"{FILES_PATH}/<digest>/<name>")
def file(digest: str, name: str) -> Response:
    require_staff()
    return serve_file(digest if is_stored(digest) else None, name, picture_type(name))


def reopen(change: Change) -> Response:
    """The editor as it was when this change, which failed, was saved."""
    draft = ProblemDraft.model_validate_json(site().store.read(change.draft or ""))
    record = policy(require_staff()).find_problem(change.slug) if draft.base else None
    if not record and change.outcome is Outcome.CONFLICT:
        show_error(UserError(_TAKEN, field="slug"))
    return _page(record, _original(draft.base), draft, change.cause)


def _save(record: ProblemRecord | None) -> ResponseReturnValue:
    store, draft = site().store, read_draft()
    if not record:
        draft.base = ""
    elif not db().get(ProblemVersion, (record.id, draft.base)):
        raise UserError("The form is not from a version of this problem. Open it again.")
    original = _original(draft.base)
    on_error(_page, record, original, draft)
    _take_uploads(draft)
    if typed("add") == "test":
        draft.rows.append(Row())
    if typed("add"):
        return _page(record, original, draft)
    problem = build_problem(draft, original, store, _extensions())
    if not record and changes.version_of(db(), problem.slug):
        draft.slug = problem.slug
        raise UserError(_TAKEN, field="slug")
    change = changes.propose(
        policy(),
        site(),
        problem,
        replaces=(typed("replaces") or draft.base) if record else None,
        origin="Edited" if record else "Written in the editor",
        warnings=draft.warnings,
        draft=store.add(draft.model_dump_json().encode()),
    )
    return redirect(url_for("changes.change", change_id=change.id), 303)


def _take_uploads(draft: ProblemDraft) -> None:
    """A bad file in one field does not lose those of the others."""
    store, group = site().store, typed("upload_group")
    takers: dict[str, Callable[[list[uploads.Upload]], None]] = {
        "picture_files": lambda files: uploads.take_pictures(draft, store, files),
        "test_files": lambda files: uploads.take_tests(draft, store, files, group),
        "checker_files": lambda files: uploads.take_checker(draft, store, files),
        "solution_file": lambda files: uploads.take_solution(draft, files[0], _extensions()),
    }
    run_all({field: partial(take, sent(field)) for field, take in takers.items() if sent(field)})


def _original(version: str) -> Original:
    if not version:
        return BLANK
    original = open_version(version, site().store, _extensions())
    return original._replace(written=written_answers(db(), site(), original.problem))


def _extensions() -> Extensions:
    return {offer.id: offer.extensions for offer in offered_languages(db()).values()}


def _page(
    record: ProblemRecord | None, original: Original, draft: ProblemDraft, cause: str = ""
) -> Response:
    show(keeps_typed=False)  # The draft has what was typed, with the uploads put in.
    page = render_template(
        "authoring/editor.html",
        draft=draft,
        original=original,
        base=original.problem,
        cause=cause,
        blank_row=Row(),
        groups=joinable_groups(original.problem),
        scales=point_scales(original.problem),
        languages={"": "Choose…"}
        | {id_: each.name for id_, each in offered_languages(db()).items()},
        size_of=lambda digest: site().store.path(digest).stat().st_size,
        **(heading(record) if record else {}),
    )
    return make_response(page, {"Content-Security-Policy": PREVIEW_POLICY})
