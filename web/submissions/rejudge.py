"""Judging again, on the problem's current version. Earlier results are kept.

A rejudge counts at once. A `Rejudging` is a preview: it counts only when it is applied.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Row, and_, exists, insert, select, update
from sqlalchemy.orm import Session, aliased

from checkers.outcome import Verdict
from web.accounts.tables import User
from web.catalog.groups import store_running_all_tests
from web.catalog.tables import ProblemRecord
from web.contests.changes import note_submissions
from web.contests.tables import Contest
from web.core.errors import ConflictError
from web.core.site import Site
from web.courses.tables import CourseRole
from web.jobs.queue import CANCELLED, UNFINISHED, State
from web.submissions.tables import IS_CURRENT, Decision, Judging, Priority, Rejudging, Submission

MAX_RETRIED = 10_000

_Queued = Sequence[Row[int, int | None, int, int, str, int | None]]
IS_FINAL = and_(
    Submission.participant_id.is_not(None),
    exists().where(
        Contest.id == Submission.contest_id,
        Contest.finalised_at.is_not(None),
        Contest.closes_at > Submission.created_at,
    ),
)


class Comparison(NamedTuple):
    submission: Submission
    current: Judging
    proposed: Judging
    record: ProblemRecord
    author: User

    @property
    def differs(self) -> bool:
        old, new = (
            (each.verdict, each.score, each.solved, each.subtasks)
            for each in (self.current, self.proposed)
        )
        return self.proposed.state is State.DONE and old != new


def may_rejudge(user: User, submission: Submission, judging: Judging) -> bool:
    """Staff outside a course cannot change its marks. A judge error has none yet."""
    if submission.task is None or judging.verdict is Verdict.JE:
        return user.is_staff
    course_id = submission.task.assignment.course_id
    own = (each for each in user.enrolments if each.course_id == course_id and each.teaches)
    return user.is_admin or (
        user.is_staff and any(each.part is CourseRole.LECTURER for each in own)
    )


def rejudge_submission(db: Session, site: Site, submission: Submission) -> None:
    chosen = Submission.id == submission.id
    if db.scalar(select(Submission.id).where(chosen, IS_FINAL)):
        raise ConflictError("Its contest's results are final. Reopen the contest first.")
    _rejudge(db, site, chosen)


def rejudge_problem(db: Session, site: Site, record: ProblemRecord) -> int:
    """Returns how many were queued. Courses' marks and contests' final results are left alone."""
    chosen = and_(Submission.problem_id == record.id, Submission.task_id.is_(None))
    return _rejudge(db, site, chosen)


def rejudge_errors(db: Session, site: Site) -> int:
    failed = select(Submission.id).join(Judging, IS_CURRENT).where(Judging.verdict == Verdict.JE)
    ids = db.scalars(failed.where(~Submission.is_ignored).limit(MAX_RETRIED)).all()
    return _rejudge(db, site, Submission.id.in_(ids))


def start_rejudging(
    db: Session, site: Site, rejudging: Rejudging, chosen: ColumnElement[bool]
) -> None:
    """`chosen` is a condition on `Submission`."""
    versions = _take_turn(db, chosen)
    db.add(rejudging)
    db.flush()
    queued = _queue(db, site, versions, chosen, rejudging.id)
    if not queued:
        db.rollback()
        raise ConflictError("No submission matches, so there is nothing to rejudge.")
    _commit_and_wake(db, site, queued)


def comparisons(db: Session, rejudging: Rejudging) -> list[Comparison]:
    """Of an open one. It leaves out what has been rejudged again since."""
    current, proposed = aliased(Judging), aliased(Judging)
    of_submission = current.submission_id == Submission.id
    rows = db.execute(
        select(Submission, current, proposed, ProblemRecord, User)
        .join_from(proposed, Submission)
        .join(current, and_(of_submission, current.number == Submission.current_judging))
        .join(ProblemRecord, ProblemRecord.id == Submission.problem_id)
        .join(User, User.id == Submission.user_id)
        .where(proposed.rejudging_id == rejudging.id, proposed.number > current.number)
        .order_by(Submission.id)
    )
    return [Comparison(*row) for row in rows]


def apply_rejudging(db: Session, rejudging: Rejudging) -> None:
    """The caller commits."""
    own = select(Judging.submission_id).where(Judging.rejudging_id == rejudging.id)
    chosen = Submission.id.in_(own)
    _take_turn(db, chosen)
    _decide(db, rejudging, Decision.APPLIED)
    if db.scalar(own.where(Judging.state.in_(UNFINISHED)).limit(1)):
        db.rollback()
        raise ConflictError("Some submissions are still being judged. Apply it when they are done.")
    proposed = (
        own.with_only_columns(Judging.number)
        .where(Judging.submission_id == Submission.id, Judging.state == State.DONE)
        .scalar_subquery()
    )
    moved = db.connection().execute(
        update(Submission)
        .where(chosen, Submission.current_judging < proposed, ~IS_FINAL)
        .values(current_judging=proposed)
        .returning(Submission.contest_id, Submission.id)
    )
    changed = [(contest_id, submission_id) for contest_id, submission_id in moved]
    _cancel_overtaken(db, chosen)
    note_submissions(db, changed)


def cancel_rejudging(db: Session, rejudging: Rejudging) -> None:
    """The caller commits."""
    _decide(db, rejudging, Decision.CANCELLED)
    unfinished = (Judging.rejudging_id == rejudging.id, Judging.state.in_(UNFINISHED))
    db.connection().execute(update(Judging).where(*unfinished).values(CANCELLED))


def _rejudge(db: Session, site: Site, chosen: ColumnElement[bool]) -> int:
    queued = _queue(db, site, _take_turn(db, chosen), chosen, rejudging_id=None)
    _cancel_overtaken(db, chosen)
    note_submissions(db, ((row.contest_id, row.id) for row in queued))
    _commit_and_wake(db, site, queued)
    return len(queued)


def _take_turn(db: Session, chosen: ColumnElement[bool]) -> dict[int, str]:
    """Locks the problems, so that rejudges cannot deadlock. Returns their versions by id."""
    is_concerned = ProblemRecord.id.in_(select(Submission.problem_id).where(chosen))
    problems = (
        select(ProblemRecord.id, ProblemRecord.version)
        .where(is_concerned)
        .order_by(ProblemRecord.id)
    )
    return dict(db.execute(problems.with_for_update(key_share=True)).all())


def _queue(
    db: Session,
    site: Site,
    versions: dict[int, str],
    chosen: ColumnElement[bool],
    rejudging_id: int | None,
) -> _Queued:
    number = Submission.judging_count + 1
    pointer = {} if rejudging_id else {"current_judging": number}
    kept = (Submission.contest_id, Submission.problem_id, Submission.judging_count)
    connection = db.connection()
    queued = connection.execute(
        update(Submission)
        .where(chosen, Submission.problem_id.in_(versions), ~IS_FINAL)
        .values(judging_count=number, **pointer)
        .returning(Submission.id, *kept, Submission.language, Submission.task_id)
    ).all()
    thorough = {
        problem_id: store_running_all_tests(site.store, site.manifest(versions[problem_id]))
        for problem_id in {row.problem_id for row in queued if row.task_id}
    }
    if queued:
        connection.execute(
            insert(Judging).values(urgency=Priority.REJUDGE, rejudging_id=rejudging_id),
            [
                {
                    "submission_id": row.id,
                    "number": row.judging_count,
                    "language": row.language,
                    "problem_version": versions[row.problem_id],
                    "thorough_version": thorough[row.problem_id] if row.task_id else None,
                }
                for row in sorted(queued)
            ],
        )
    return queued


def _cancel_overtaken(db: Session, chosen: ColumnElement[bool]) -> None:
    older = aliased(Judging)
    overtaken = (
        select(older.id)
        .join(Submission)
        .where(older.state.in_(UNFINISHED), older.number < Submission.current_judging, chosen)
    )
    is_overtaken = (Judging.state.in_(UNFINISHED), Judging.id.in_(overtaken))
    db.connection().execute(update(Judging).where(*is_overtaken).values(CANCELLED))


def _decide(db: Session, rejudging: Rejudging, decision: Decision) -> None:
    is_open = (Rejudging.id == rejudging.id, Rejudging.decision == Decision.OPEN)
    change = update(Rejudging).where(*is_open).values(decision=decision)
    if not db.connection().execute(change).rowcount:
        raise ConflictError("This rejudge has been applied or cancelled already.")


def _commit_and_wake(db: Session, site: Site, queued: _Queued) -> None:
    db.commit()
    for language, count in Counter(row.language for row in queued).items():
        site.waker.wake(language, count)
