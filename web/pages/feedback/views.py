from typing import Any

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from judge.feedback.source_lines import split_at_lines
from judge.protocol import CustomRunKind, CustomRunTask
from web.accounts.audit import audit
from web.catalog.feedback import FeedbackLevel, read_level
from web.catalog.tables import ProblemRecord
from web.core.errors import ForbiddenError, UserError
from web.http.context import db, policy, require_staff, require_user, site
from web.jobs.queue import State
from web.pages.authoring.version_views import heading
from web.pages.catalog.file_views import serve_file
from web.pages.feedback.panels import search_panel, shown_run
from web.runs import custom_runs
from web.runs.tables import CustomRun
from web.submissions.results import find_result

_RUN_KINDS = (CustomRunKind.SAMPLES, CustomRunKind.INPUT, CustomRunKind.OUTPUT)

blueprint = Blueprint("feedback", __name__, template_folder="templates")
blueprint.add_app_template_global(split_at_lines)
blueprint.add_app_template_global(FeedbackLevel, "feedback_levels")


@blueprint.app_template_global()
def feedback_level(record: ProblemRecord) -> FeedbackLevel:
    return policy().feedback_level(record.id)


@blueprint.post("/problems/<slug>/tries")
def start_run(slug: str) -> ResponseReturnValue:
    def typed(name: str) -> bytes:
        return request.form.get(name, "").replace("\r\n", "\n").encode()

    record = policy(require_user()).find_problem(slug, anywhere=True)
    if request.form.get("kind") not in _RUN_KINDS:
        raise UserError("Say what to try: samples, input or output.")
    kind, upload = CustomRunKind(request.form["kind"]), request.files.get("file")
    source = upload.read() if upload else typed("source")
    task = CustomRunTask(source=source, given=typed("input"), output=typed("output"))
    language, file_name = request.form.get("language", ""), upload.filename if upload else ""
    run = custom_runs.start_run(policy(), site(), record, kind, task, language, file_name or "")
    return render_template("feedback/run.html", **_run_panel(run))


@blueprint.get("/tries/<int:run_id>")
def show_run(run_id: int) -> ResponseReturnValue:
    run = custom_runs.find_run(db(), require_user(), run_id)
    return render_template("feedback/run.html", **_run_panel(run) if run else {})


@blueprint.route("/submissions/<int:submission_id>/search", methods=["GET", "POST"])
def search(submission_id: int) -> ResponseReturnValue:
    user = require_user()
    entry, shown = find_result(policy(require_user()), site(), submission_id)
    if request.method == "POST":
        custom_runs.start_search(db(), site(), user, entry, shown)
        page = url_for("submissions.submission", submission_id=submission_id, _anchor="search")
        return redirect(page, 303)
    panel = search_panel(user, entry, shown)
    return (
        render_template("feedback/search.html", entry=entry, **panel)
        if panel["offers_search"]
        else ""
    )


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
    user = require_staff()
    record = policy().find_problem(slug)
    if request.method != "POST":
        has_generator = site().manifest(record.version).search is not None
        return render_template(
            "feedback/level.html", has_generator=has_generator, **heading(record)
        )
    record.feedback = read_level(request.form.get("feedback", ""))
    audit(db(), user, f"Set the feedback on {slug} to “{record.feedback.label}”.")
    flash("Saved.")
    return redirect(url_for(".level", slug=slug), 303)


def _run_panel(run: CustomRun) -> dict[str, Any]:
    is_done = run.state is State.DONE
    source = CustomRunTask.model_validate_json(run.task_json).source if is_done else b""
    user = require_user()
    return {
        "run": shown_run(user, run, policy().feedback_level(run.problem_id)),
        "source": source,
    }
