"""A trial's life with the workers."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, or_, select, tuple_
from sqlalchemy.orm import Session, aliased

from judge.protocol import FinalTrialReport, Heartbeat, TrialClaim, TrialJob, TrialKind, TrialTask
from judge.search.report import TrialReport
from web.core.columns import utc_now
from web.core.site import Site
from web.jobs.queue import MAX_ATTEMPTS, Leases, State, Values, done_values
from web.jobs.routing import runs_for_others
from web.runs.tables import CustomRun

RUNS_KEPT_FOR = timedelta(hours=1)

_waiting, _running = aliased(CustomRun), aliased(CustomRun)
_is_search = _waiting.kind == TrialKind.SEARCH
# A machine does one search at a time.
_is_searching = select(_running.id).where(
    _running.state == State.RUNNING,
    _running.kind == TrialKind.SEARCH,
    _running.worker == bindparam("claimant"),
)
_LEASES = Leases(
    CustomRun,
    select(_waiting.id)
    .where(_waiting.state == State.QUEUED, _waiting.kind.in_(bindparam("kinds")))
    .where(_waiting.language.in_(bindparam("languages")), or_(~_is_search, ~_is_searching.exists()))
    .where(tuple_(_waiting.problem_version, _waiting.language).not_in(bindparam("left")))
    .order_by(_is_search, _waiting.id),
    CustomRun.id.label("trial_id"),
    CustomRun.kind,
    CustomRun.language,
    CustomRun.task_json,
)
_WAITING = select(CustomRun.problem_version, CustomRun.language).where(
    CustomRun.state == State.QUEUED
)


def claim(db: Session, site: Site, request: TrialClaim) -> TrialJob | None:
    left = runs_for_others(db, site, request.worker, _WAITING)
    wanted = {"kinds": request.kinds, "languages": ["", *request.languages]}
    row = _LEASES.claim(db, request.worker, claimant=request.worker, left=left, **wanted)
    db.commit()
    if row is None:
        return None
    fields = row._asdict()
    return TrialJob(task=TrialTask.model_validate_json(fields.pop("task_json")), **fields)


def renew(db: Session, trial_id: int, beat: Heartbeat) -> None:
    _LEASES.renew(db, trial_id, beat.attempt, TrialReport(step=beat.step).model_dump_json())


def finish(db: Session, trial_id: int, final: FinalTrialReport) -> None:
    _LEASES.finish(db, trial_id, final.attempt, _finished_values(final.report))
    db.commit()


def release(db: Session, trial_id: int, attempt: int) -> None:
    _LEASES.release(db, trial_id, attempt)


def expire(db: Session, now: datetime) -> None:
    def given_up(worker: str) -> Values:
        cause = f"The work was interrupted {MAX_ATTEMPTS} times, the last time on {worker}."
        return _finished_values(TrialReport(failure=cause))

    _LEASES.expire(db, now, given_up)


def overdue_languages(db: Session, queued_before: datetime) -> list[str]:
    overdue = (CustomRun.state == State.QUEUED, CustomRun.queued_at < queued_before)
    return list(db.scalars(select(CustomRun.language).where(*overdue).distinct()))


def forget_old_runs(db: Session) -> None:
    is_old = CustomRun.queued_at < utc_now() - RUNS_KEPT_FOR
    db.execute(delete(CustomRun).where(CustomRun.submission_id.is_(None), is_old))


def _finished_values(report: TrialReport) -> Values:
    # A search is kept for good, and its submission has the source.
    return done_values(report.model_dump_json()) | ({"task_json": "{}"} if report.search else {})
