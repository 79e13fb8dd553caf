"""What a viewer sees of a trial."""

from typing import Any, NamedTuple

from checkers.explanation import Explanation
from checkers.outcome import Verdict
from judge.exhibit import Exhibit
from judge.protocol import TrialKind
from judge.search.report import DEFAULT_SECONDS, TrialReport
from web.accounts.tables import User
from web.catalog.feedback import FeedbackLevel
from web.http.context import db, site
from web.jobs.queue import State
from web.jobs.workers import live_workers
from web.runs.custom_runs import can_search, last_search
from web.runs.tables import CustomRun
from web.submissions.history import Entry
from web.submissions.results import Result

_NOT_YOUR_FAULT = "This could not be done. The judge or the problem is at fault, so tell the staff."


class ShownRun(NamedTuple):
    id: int
    kind: TrialKind
    state: State
    lacks_worker: bool
    report: TrialReport


def shown_run(viewer: User, trial: CustomRun, level: FeedbackLevel) -> ShownRun:
    report = TrialReport.model_validate_json(trial.report_json or "{}")
    if report.failure and not viewer.is_staff:
        report.failure = _NOT_YOUR_FAULT
    if trial.kind is not TrialKind.SAMPLES and level is not FeedbackLevel.FULL:
        report.exhibits = [_without_the_jurys_part(each, level) for each in report.exhibits]
    lacks_worker = trial.state is State.QUEUED and not any(
        worker.has(trial.language) or not trial.language for worker in live_workers(db())
    )
    return ShownRun(trial.id, trial.kind, trial.state, lacks_worker, report)


def search_panel(viewer: User, entry: Entry, shown: Result) -> dict[str, Any]:
    """With the source, for messages that name its lines."""
    is_rejected = shown.verdict not in (None, Verdict.AC)
    is_offered = can_search(site(), entry, shown)
    trial = last_search(db(), entry.submission.id) if is_offered else None
    return {
        "source": site().store.read(entry.submission.source) if is_rejected else b"",
        "offers_search": is_offered,
        "search": trial and shown_run(viewer, trial, shown.feedback),
        "search_seconds": DEFAULT_SECONDS,
    }


def _without_the_jurys_part(exhibit: Exhibit, level: FeedbackLevel) -> Exhibit:
    """Or an input of one's own would be a way to have the model solution solve anything."""
    is_checkers = exhibit.verdict in (Verdict.AC, Verdict.WA)
    is_told = level is FeedbackLevel.MESSAGE or not is_checkers
    own = exhibit.model_dump(include={"input", "output", "stderr", "cpu_ms", "memory_kib"})
    return Exhibit(
        name="",
        verdict=exhibit.verdict,
        message=exhibit.public_message if is_told else "",
        public_message="",
        explanation=Explanation(replay=exhibit.explanation.replay if is_told else None),
        **own,
    )
