"""A chore's life with the workers."""

from datetime import datetime

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session, aliased

from judge.protocol import ChoreClaim, ChoreJob, ChoreReport, FinalChoreReport, Heartbeat
from judge.queue import CHORES
from problems.model import Problem
from web.authoring import changes
from web.authoring.tables import Change, Outcome, ProblemJob
from web.authoring.versions import report_of
from web.core.errors import UserError
from web.core.site import Site
from web.jobs.queue import MAX_ATTEMPTS, Leases, State, Values, done_values
from web.jobs.routing import chores_suiting

_waiting, _running = aliased(ProblemJob), aliased(ProblemJob)
# A machine does one of each kind at a time, so that no edit waits for a long bench.
_kinds_in_hand = select(_running.kind).where(
    _running.state == State.RUNNING, _running.worker == bindparam("claimant")
)
_LEASES = Leases(
    ProblemJob,
    select(_waiting.id)
    .where(_waiting.state == State.QUEUED, _waiting.kind.not_in(_kinds_in_hand))
    .where(_waiting.problem_version.in_(bindparam("suited", expanding=True)))
    .order_by(_waiting.id),
    ProblemJob.id.label("chore_id"),
    ProblemJob.kind,
)


def claim(db: Session, site: Site, request: ChoreClaim) -> ChoreJob | None:
    waiting = db.scalars(
        select(ProblemJob.problem_version).where(ProblemJob.state == State.QUEUED)
    ).all()
    suited = chores_suiting(db, site, request.worker, waiting)
    row = _LEASES.claim(db, request.worker, claimant=request.worker, suited=suited)
    db.commit()
    return ChoreJob(**row._asdict()) if row else None


def renew(db: Session, chore_id: int, beat: Heartbeat) -> None:
    _LEASES.renew(db, chore_id, beat.attempt, ChoreReport(step=beat.step).model_dump_json())


def finish(db: Session, site: Site, chore_id: int, final: FinalChoreReport) -> None:
    report = final.report
    prepared = _uploaded_problem(site, report.prepared) if report.prepared else None
    if _LEASES.finish(db, chore_id, final.attempt, done_values(report.model_dump_json())):
        change = db.scalar(select(Change).where(Change.chore_id == chore_id))
        if change and prepared:
            changes.apply(db, site, change, prepared)
        elif change:
            change.outcome, change.cause = Outcome.REFUSED, report.failure
    db.commit()
    site.waker.wake(CHORES)


def release(db: Session, chore_id: int, attempt: int) -> None:
    """The sweep wakes a worker for it. Sooner, the stopping machine's next slot would take it."""
    _LEASES.release(db, chore_id, attempt)


def expire(db: Session, now: datetime) -> None:
    _LEASES.expire(db, now, _given_up)
    # A report settles its change in the same transaction, so these are the ones given up.
    stranded = select(Change.id, ProblemJob).join(ProblemJob, ProblemJob.id == Change.chore_id)
    stranded = stranded.where(Change.outcome == Outcome.WAITING, ProblemJob.state == State.DONE)
    for change_id, job in db.execute(stranded).all():
        refuse = update(Change).where(Change.id == change_id, Change.chore_id == job.id)
        db.execute(refuse.values(outcome=Outcome.REFUSED, cause=report_of(job).failure))
        db.commit()


def _uploaded_problem(site: Site, version: str) -> Problem:
    if version in site.store and (problem := site.manifest(version)).is_prepared:
        digests = (digest for test in problem.tests for digest in (test.input, test.answer))
        if all(digest in site.store for digest in digests if digest):
            return problem
    raise UserError("The prepared problem is incomplete, or its files were not uploaded.")


def _given_up(worker: str) -> Values:
    cause = f"The work was interrupted {MAX_ATTEMPTS} times, the last time on {worker}."
    return done_values(ChoreReport(failure=cause).model_dump_json())
