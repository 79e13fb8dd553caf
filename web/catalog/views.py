from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from judge.source import MAX_SOURCE_BYTES
from web.catalog.presentation import allowances, present
from web.catalog.problems import find_problem, list_problems
from web.catalog.tables import Listing
from web.context import db, require_user, site, viewer
from web.leaderboard.standings import own_progress, solver_counts
from web.pages import number_argument
from web.refusals import RefusalError
from web.safety_headers import page_policy_allowing
from web.submissions import history, intake
from web.submissions.results import shown_result
from web.submissions.sources import source_text
from web.workers.roster import language_names, offered_languages

RECENT_SUBMISSIONS = 3
FIRST_LANGUAGE = "cpp"

blueprint = Blueprint("catalog", __name__, template_folder="templates")


@blueprint.get("/")
def problems() -> ResponseReturnValue:
    user = viewer()
    listings = list_problems(db(), user)
    progress = own_progress(db(), user) if user else {}
    return render_template(
        "catalog/problems.html",
        listings=listings,
        solver_counts=solver_counts(db()),
        progress=progress,
        solved_count=sum(progress.get(listing.id, False) for listing in listings),
    )


@blueprint.get("/problems/")
def problems_folder() -> ResponseReturnValue:
    return redirect(url_for(".problems"))


@blueprint.get("/problems/<slug>")
def problem(slug: str) -> ResponseReturnValue:
    user = viewer()
    listing = find_problem(db(), user, slug)
    if user and (earlier_id := number_argument("edit")):
        earlier = history.find_entry(db(), user, earlier_id).submission
        return _problem_page(listing, earlier.language, source_text(site().store, earlier))
    language = history.last_language(db(), user) if user else None
    return _problem_page(listing, language or FIRST_LANGUAGE, "")


@blueprint.post("/problems/<slug>")
def submit(slug: str) -> ResponseReturnValue:
    user = require_user()
    listing = find_problem(db(), user, slug)
    language = request.form.get("language", "")
    typed = request.form.get("source", "").replace("\r\n", "\n")  # The browser added the CRs.
    upload = request.files.get("file")
    source, file_name = (upload.read(), upload.filename) if upload else (typed.encode(), "")
    try:
        submission_id = intake.submit(
            db(), site(), user, listing, language=language, source=source, file_name=file_name or ""
        )
    except RefusalError as refusal:
        return _problem_page(listing, language, typed, refusal), refusal.status
    return redirect(url_for("submissions.submission", submission_id=submission_id), 303)


def _problem_page(
    listing: Listing, language: str, source: str, refusal: RefusalError | None = None
) -> Response:
    user = viewer()
    manifest = site().manifest(listing.version)
    shown = present(site(), listing.version, f"{url_for('.problem', slug=listing.slug)}/files")
    recent = []
    if user:
        own = history.Filters(problem=listing.slug, user=user.username)
        recent = [
            (entry, shown_result(user, entry.submission, entry.judging))
            for entry in history.list_entries(db(), user, own, RECENT_SUBMISSIONS)
        ]
    response = make_response(
        render_template(
            "catalog/problem.html",
            listing=listing,
            problem=manifest,
            shown=shown,
            allowances=allowances(manifest, offered_languages(db(), manifest).values()),
            language_names=language_names(db()),
            recent=recent,
            language=language,
            source=source,
            refusal=refusal,
            max_source_bytes=MAX_SOURCE_BYTES,
        )
    )
    response.headers["Content-Security-Policy"] = page_policy_allowing(shown.style_attributes)
    return response
