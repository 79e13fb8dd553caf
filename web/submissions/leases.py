"""A judging's life with the workers. Each step is one UPDATE that names the state it leaves."""

import json
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, and_, bindparam, select, update
from sqlalchemy.orm import Session, aliased

from checkers.outcome import Verdict
from judge.protocol import LEASE_S, Claim, FinalReport, Heartbeat, Job
from judge.report import Report
from problems.model import Problem
from web.columns import utc_now
from web.refusals import ConflictError
from web.site import Site
from web.submissions.tables import Judging, State, Submission

LEASE = timedelta(seconds=LEASE_S)
REQUEUED = {"state": State.QUEUED, "lease_ends_at": None, "started_at": None, "report_json": None}
_MAX_INTEGER = 2**31 - 1

_waiting = aliased(Judging)
_OLDEST_WAITING = (
    select(_waiting.id)
    .where(_waiting.state == State.QUEUED, _waiting.language.in_(bindparam("languages")))
    .order_by(_waiting.id)
    .limit(1)
    .with_for_update(skip_locked=True)  # On SQLite the UPDATE has the only write lock anyway.
    .scalar_subquery()
)
_CLAIM = (
    update(Judging)
    .where(Judging.id == _OLDEST_WAITING, Judging.state == State.QUEUED)
    .values(state=State.RUNNING, attempt=Judging.attempt + 1)
    .returning(
        Judging.id.label("judging_id"),
        Judging.submission_id,
        Judging.attempt,
        Judging.problem_version,
        Judging.language,
    )
)
_SOURCE = select(Submission.source).where(Submission.id == bindparam("submission_id"))


def _is_attempt_in(state: State) -> ColumnElement[bool]:
    return and_(
        Judging.id == bindparam("judging_id"),
        Judging.attempt == bindparam("held_attempt"),
        Judging.state == state,
    )


_HELD = select(Judging.problem_version).where(_is_attempt_in(State.RUNNING))
_PROGRESS = select(Judging.report_json).where(_is_attempt_in(State.RUNNING))
_REPORTED = select(Judging.id).where(_is_attempt_in(State.DONE))
_UPDATE_HELD = update(Judging).where(_is_attempt_in(State.RUNNING))


def claim(db: Session, request: Claim) -> Job | None:
    now = utc_now()
    connection = db.connection()
    values = {"worker": request.worker, "started_at": now, "lease_ends_at": now + LEASE}
    row = connection.execute(_CLAIM, {"languages": request.languages, **values}).one_or_none()
    job = None
    if row is not None:
        source = connection.execute(_SOURCE, {"submission_id": row.submission_id}).scalar_one()
        job = Job(source=source, **row._asdict())
    db.commit()
    return job


def renew(db: Session, judging_id: int, beat: Heartbeat) -> None:
    held = _held(judging_id, beat.attempt)
    values: dict[str, object] = {"lease_ends_at": utc_now() + LEASE}
    if beat.tests:
        progress = db.connection().scalar(_PROGRESS, held)
        tests = json.loads(progress)["tests"] if progress else []
        # After a gap the positions would be wrong; the report brings every test anyway.
        if 0 <= beat.first_test <= len(tests):
            news = [test.model_dump(mode="json") for test in beat.tests]
            tests[beat.first_test : beat.first_test + len(news)] = news
            values["report_json"] = json.dumps({"tests": tests})
    if not _update_held(db, held, values):
        raise _stale(judging_id, beat.attempt)


def finish(db: Session, site: Site, judging_id: int, final: FinalReport) -> None:
    held = _held(judging_id, final.attempt)
    if version := db.connection().scalar(_HELD, held):
        solved = _is_solved(final.report, site.manifest(version))
        if _update_held(db, held, finished_values(final.report, utc_now()) | {"solved": solved}):
            return
    if not db.connection().scalar(_REPORTED, held):
        raise _stale(judging_id, final.attempt)


def release(db: Session, site: Site, judging_id: int, attempt: int) -> None:
    requeue = _UPDATE_HELD.returning(Judging.language)
    language = db.connection().scalar(requeue, {**_held(judging_id, attempt), **REQUEUED})
    db.commit()
    if language:
        site.waker.wake(language)


def finished_values(report: Report, now: datetime) -> dict[str, object]:
    return {
        "state": State.DONE,
        "finished_at": now,
        "lease_ends_at": None,
        "verdict": report.verdict,
        "score": report.score,
        "cpu_ms": max((test.cpu_ms for test in report.tests), default=None),
        "memory_kib": max((test.memory_kib for test in report.tests), default=None),
        "report_json": report.model_dump_json(),
    }


def _is_solved(report: Report, problem: Problem) -> bool:
    best = problem.root.max_score if problem.scored and not problem.lower_is_better else None
    return report.verdict is Verdict.AC and (best is None or report.score >= best)


def _held(judging_id: int, attempt: int) -> dict[str, object]:
    return {"judging_id": judging_id, "held_attempt": max(-1, min(attempt, _MAX_INTEGER))}


def _update_held(db: Session, held: dict[str, object], values: dict[str, object]) -> bool:
    changed = db.connection().execute(_UPDATE_HELD, held | values).rowcount
    db.commit()
    return changed > 0


def _stale(judging_id: int, attempt: int) -> ConflictError:
    return ConflictError(f"Attempt {attempt} at judging {judging_id} is no longer current.")
