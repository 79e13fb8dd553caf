from collections.abc import Callable

from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from web.authoring import changes
from web.authoring.editor import uploads
from web.authoring.editor.building import build_problem, render
from web.authoring.editor.checker import point_scales
from web.authoring.editor.draft import (
    Extensions,
    Faults,
    ProblemDraft,
    Row,
    Validator,
    comparison_of,
    draft_of,
    new_draft,
    validator_of,
)
from web.authoring.editor.tests import joinable_groups
from web.authoring.tables import Change, Outcome
from web.catalog.tables import ProblemRecord, ProblemVersion
from web.core.errors import UserError
from web.http.context import db, policy, require_staff, show, site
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
    return _save(None) if request.method == "POST" else _page(None, new_draft(), {})


@blueprint.route("/problems/<slug>/edit", methods=["GET", "POST"])
def edit(slug: str) -> ResponseReturnValue:
    record = policy(require_staff()).find_problem(slug)
    if request.method == "POST":
        return _save(record)
    return _page(record, draft_of(record.version, site().store, _extensions()), {})


@blueprint.post("/staff/preview")
def preview() -> ResponseReturnValue:
    """Also takes pictures, and says how to place them."""
    require_staff()
    store = site().store
    draft = read_draft(request.form, store)
    added, notes = [], []
    for upload in sent("picture_files"):
        try:
            name = uploads.store_picture(store, upload, draft.pictures)
            markup = uploads.picture_markup(name, draft.statement_format)
            added.append({"value": f"{draft.pictures[name]} {name}", "markup": markup})
        except UserError as refusal:
            notes.append(str(refusal))
    html, resources = render(draft, store, request.script_root + FILES_PATH)
    return {"html": html, "notes": resources.notes, "added": added, "refusals": notes}


@blueprint.get(f"{FILES_PATH}/<digest>/<name>")
def file(digest: str, name: str) -> Response:
    require_staff()
    return serve_file(digest if is_stored(site().store, digest) else None, name, picture_type(name))


def reopen(change: Change) -> Response:
    """The editor as it was when this change, which failed, was saved."""
    draft = ProblemDraft.model_validate_json(site().store.read(change.draft or ""))
    record = policy(require_staff()).find_problem(change.slug) if draft.base else None
    is_taken = not record and change.outcome is Outcome.CONFLICT
    return _page(record, draft, {"slug": _TAKEN} if is_taken else {}, change.cause)


def _save(record: ProblemRecord | None) -> ResponseReturnValue:
    store, faults = site().store, Faults()
    draft = read_draft(request.form, store)
    if not record:
        draft.base = ""
    elif not db().get(ProblemVersion, (record.id, draft.base)):
        raise UserError("The form is not from a version of this problem. Open it again.")
    _take_uploads(draft, faults)
    if "add" in request.form:
        return _page(record, draft, faults), 400 if faults else 200
    problem = build_problem(draft, store, _extensions(), found := Faults())
    faults = found | faults
    if not record and "slug" not in faults and changes.version_of(db(), problem.slug):
        draft.slug, faults["slug"] = problem.slug, _TAKEN
    if faults:
        return _page(record, draft, faults), 400
    change = changes.propose(
        policy(),
        site(),
        problem,
        replaces=request.form.get("replaces", draft.base) if record else None,
        origin="Edited" if record else "Written in the editor",
        warnings=draft.warnings,
        draft=store.add(draft.model_dump_json().encode()),
    )
    return redirect(url_for("changes.change", change_id=change.id), 303)


def _take_uploads(draft: ProblemDraft, faults: Faults) -> None:
    store, group = site().store, typed("upload_group")
    takers: dict[str, Callable[[list[uploads.Upload]], None]] = {
        "picture_files": lambda files: uploads.take_pictures(draft, store, files),
        "test_files": lambda files: uploads.take_tests(draft, store, files, group),
        "checker_files": lambda files: uploads.take_checker(draft, store, files),
        "solution_file": lambda files: uploads.take_solution(draft, files[0], _extensions()),
    }
    for field, take in takers.items():
        try:
            if files := sent(field):
                take(files)
        except UserError as refusal:
            faults[field] = str(refusal)
    if request.form.get("add") == "test":
        draft.rows.append(Row())


def _extensions() -> Extensions:
    return {offer.id: offer.extensions for offer in offered_languages(db()).values()}


def _page(
    record: ProblemRecord | None, draft: ProblemDraft, faults: Faults, cause: str = ""
) -> Response:
    base = site().manifest(draft.base) if record else None
    former, shown = validator_of(base, site().store, _extensions()) if base else (None, Validator())
    show(field_errors=faults)
    response = make_response(
        render_template(
            "authoring/editor.html",
            draft=draft,
            base=base,
            validator=draft.validator or shown,
            unshown_validators=len(base.input_validators) - bool(former) if base else 0,
            cause=cause,
            blank_row=Row(),
            groups=joinable_groups(base) if base else [],
            can_keep=base and comparison_of(base).mode == "keep",
            scales=point_scales(base),
            offers=offered_languages(db()),
            size_of=lambda digest: site().store.path(digest).stat().st_size,
            **(heading(record) if record else {}),
        )
    )
    response.headers["Content-Security-Policy"] = PREVIEW_POLICY
    return response
