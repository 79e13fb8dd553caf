from functools import partial

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from judge.feedback.source_lines import split_at_lines
from web.accounts.audit import audit
from web.authoring import changes
from web.catalog.feedback import FeedbackLevel, FeedbackSetting
from web.catalog.tables import ProblemRecord
from web.core.errors import ForbiddenError
from web.http.context import db, policy, require_user, site
from web.pages.authoring.permissions import find_editable
from web.pages.authoring.version_views import heading
from web.pages.catalog.editor_files import sent_files
from web.pages.catalog.file_views import serve_file
from web.pages.feedback.panels import run_panel, search_panel
from web.pages.forms import read_form, typed
from web.pages.stale_forms import Values, unless_stale
from web.runs import custom_runs
from web.submissions.results import find_result

_TEXT_FIELDS = ("input", "output")  # Their spaces count.

blueprint = Blueprint("feedback", __name__, template_folder="templates")
blueprint.add_app_template_global(split_at_lines)
blueprint.add_app_template_global(FeedbackLevel, "feedback_levels")


@blueprint.app_template_global()
def feedback_level(record: ProblemRecord) -> FeedbackLevel:
    return policy().feedback_level(record.id)


@blueprint.post("/problems/<slug>/tries")
def start_run(slug: str) -> ResponseReturnValue:
    record = policy(require_user()).find_problem(slug, anywhere=True)
    texts = {name: typed(name).replace("\r\n", "\n").encode() for name in _TEXT_FIELDS}
    new = read_form(custom_runs.NewCustomRun, **texts)
    run = custom_runs.start_run(policy(), site(), record, new, sent_files())
    return render_template("feedback/run.html", **run_panel(run))


@blueprint.get("/tries/<int:run_id>")
def show_run(run_id: int) -> ResponseReturnValue:
    run = custom_runs.find_run(db(), require_user(), run_id)
    return render_template("feedback/run.html", **run_panel(run) if run else {})


@blueprint.route("/submissions/<int:submission_id>/search", methods=["GET", "POST"])
def search(submission_id: int) -> ResponseReturnValue:
    entry, shown = find_result(policy(require_user()), site(), submission_id)
    if request.method == "POST":
        custom_runs.start_search(db(), site(), require_user(), entry, shown)
        page = url_for("submissions.submission", submission_id=submission_id, _anchor="search")
        return redirect(page, 303)
    return render_template("feedback/search.html", entry=entry, **search_panel(entry, shown))


@blueprint.get("/submissions/<int:submission_id>/test/<any(input, answer):part>")
def test_file(submission_id: int, part: str) -> Response:
    """Of the test that the submission's page shows."""
    entry, shown = find_result(policy(require_user()), site(), submission_id)
    if not getattr(shown.detail, part, None):
        raise ForbiddenError("No test of this submission is open to you.")
    digest = getattr(shown.detailed_test, part)
    return serve_file(digest, f"{entry.record.slug}-{submission_id}-{part}.txt")


@blueprint.route("/problems/<slug>/feedback", methods=["GET", "POST"])
def level(slug: str) -> ResponseReturnValue:
    record = find_editable(slug)
    if request.method != "POST":
        problem = site().manifest(record.version)
        return render_template("feedback/level.html", problem=problem, **heading(record))
    with unless_stale("feedback", partial(feedback_values, record), locking=record):
        _set_feedback(record, read_form(FeedbackSetting))
    flash("Saved.")
    return redirect(url_for(".level", slug=slug), 303)


@blueprint.app_template_global()
def feedback_values(record: ProblemRecord) -> Values:
    is_public = site().manifest(record.version).public_included_files
    return {"Feedback": record.feedback.label, "The included files are public": is_public}


def _set_feedback(record: ProblemRecord, setting: FeedbackSetting) -> None:
    problem = site().manifest(record.version)
    record.feedback, is_public = setting.feedback, setting.public_included_files
    audit(db(), require_user(), f"Set the feedback on {record.slug} to “{record.feedback.label}”.")
    if problem.included_files and is_public != problem.public_included_files:
        changed = problem.model_copy(update={"public_included_files": is_public})
        origin = f"Made the included files {'public' if is_public else 'secret'}"
        changes.propose(policy(), site(), changed, replaces=record.version, origin=origin)
