"""A judging's life with the workers."""

import json
import logging
from datetime import datetime

from sqlalchemy import bindparam, select, tuple_
from sqlalchemy.orm import Session, aliased

from checkers.outcome import Verdict
from judge.protocol import Claim, FinalReport, Heartbeat, Job
from judge.report import Report
from web.catalog.groups import group_scores
from web.contests.changes import note_submissions
from web.core.site import Site
from web.core.standings.subtasks import subtask_scores
from web.jobs.queue import MAX_ATTEMPTS, Leases, State, Values, done_values
from web.jobs.routing import runs_for_others
from web.runs.tables import StoredTestDetail
from web.submissions.tables import Judging, Submission

_waiting = aliased(Judging)
_LEASES = Leases(
    Judging,
    select(_waiting.id)
    .where(_waiting.state == State.QUEUED, _waiting.language.in_(bindparam("languages")))
    .where(tuple_(_waiting.problem_version, _waiting.language).not_in(bindparam("left")))
    .order_by(_waiting.urgency, _waiting.turn, _waiting.id),
    Judging.id.label("judging_id"),
    Judging.submission_id,
    Judging.language,
    Judging.thorough_version,
)
_WAITING = select(Judging.problem_version, Judging.language).where(Judging.state == State.QUEUED)
_SOURCE = select(Submission.source).where(Submission.id == bindparam("submission_id"))
_SETTING = (
    select(Judging.problem_version, Submission.id, Submission.contest_id, Submission.participant_id)
    .add_columns(Submission.task_id)
    .join(Submission)
    .where(Judging.id == bindparam("judging_id"))
)

log = logging.getLogger(__name__)


def claim(db: Session, site: Site, request: Claim) -> Job | None:
    job, left = None, runs_for_others(db, site, request.worker, _WAITING)
    if row := _LEASES.claim(db, request.worker, languages=request.languages, left=left):
        source = db.connection().execute(_SOURCE, {"submission_id": row.submission_id}).scalar_one()
        fields = row._asdict()
        fields["problem_version"] = fields.pop("thorough_version") or row.problem_version
        job = Job(source=source, **fields)
    db.commit()
    return job


def renew(db: Session, judging_id: int, beat: Heartbeat) -> None:
    progress_json = None
    if beat.tests:
        earlier = _LEASES.progress_json(db, judging_id, beat.attempt)
        tests = json.loads(earlier)["tests"] if earlier else []
        # After a gap the positions would be wrong; the report brings every test anyway.
        if 0 <= beat.first_test <= len(tests):
            news = [test.model_dump(mode="json") for test in beat.tests]
            tests[beat.first_test : beat.first_test + len(news)] = news
            progress_json = json.dumps({"tests": tests})
    _LEASES.renew(db, judging_id, beat.attempt, progress_json)


def finish(db: Session, site: Site, judging_id: int, final: FinalReport) -> None:
    if final.blames_machine and (again := _LEASES.retry(db, judging_id, final.attempt)):
        log.warning("%s: will be tried again. %s", again.name, final.report.message)
        site.waker.wake(again.language)
        return
    values = _finished_values(final.report)
    setting = db.connection().execute(_SETTING, {"judging_id": judging_id}).one_or_none()
    if setting and final.report.groups:
        values["subtasks"] = subtask_scores(site.manifest(setting.problem_version), final.report)
    if setting and setting.task_id:
        values["group_scores"] = group_scores(site.manifest(setting.problem_version), final.report)
    is_new = _LEASES.finish(db, judging_id, final.attempt, values)
    if is_new and setting and setting.participant_id:
        note_submissions(db, [(setting.contest_id, setting.id)])
    if is_new and (exhibit := final.report.exhibit):
        db.add(StoredTestDetail(judging_id=judging_id, exhibit_json=exhibit.model_dump_json()))
    db.commit()


def release(db: Session, site: Site, judging_id: int, attempt: int) -> None:
    if judging := _LEASES.release(db, judging_id, attempt):
        site.waker.wake(judging.language)


def expire(db: Session, now: datetime) -> None:
    _LEASES.expire(db, now, _given_up, _tell_contest)


def _tell_contest(db: Session, judging: Judging) -> None:
    setting = db.connection().execute(_SETTING, {"judging_id": judging.id}).one()
    if setting.participant_id:
        note_submissions(db, [(setting.contest_id, setting.id)])


def _finished_values(report: Report) -> Values:
    return done_values(report.model_dump_json(exclude={"exhibit"})) | {
        "verdict": report.verdict,
        "score": report.score,
        "solved": report.is_solved,
        "cpu_ms": max((test.cpu_ms for test in report.tests), default=None),
        "memory_kib": max((test.memory_kib for test in report.tests), default=None),
    }


def _given_up(worker: str) -> Values:
    cause = f"Judging was interrupted {MAX_ATTEMPTS} times."
    message = f"{cause} The last worker to fall silent was {worker}."
    return _finished_values(Report(verdict=Verdict.JE, message=message, public_message=cause))
