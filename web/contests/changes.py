"""Tells the boards in memory, on every server, what to read again.

Raising a contest's revision locks its row until the commit, so revisions appear in order. Call
these last in a transaction: whoever holds that lock must wait for no other.
"""

import mmap
import os
from collections.abc import Iterable
from itertools import groupby

from sqlalchemy import bindparam, event, insert, update
from sqlalchemy.orm import Session

from web.contests.freeze import confirm_publishing
from web.contests.tables import BoardChange, Contest, new_generation

_RAISE_REVISION = (
    update(Contest)
    .where(Contest.id == bindparam("contest"))
    .values(revision=Contest.revision + 1)
    .returning(Contest.revision)
)
_ADD_CHANGE = insert(BoardChange)
_CHANGED = "changed a contest"

_last_commit = mmap.mmap(-1, 8)  # A server's processes are forked, and so share it.


def last_local_commit() -> bytes:
    """Changes whenever this server has changed a contest, so that it need not wait to learn it."""
    return _last_commit[:]


def invalidate_submissions(db: Session, changed: Iterable[tuple[int | None, int]]) -> None:
    """Takes pairs of a contest's id, if there is one, and a submission's."""
    in_contests = sorted((contest_id, each) for contest_id, each in changed if contest_id)
    for contest_id, pairs in groupby(in_contests, key=lambda pair: pair[0]):
        _log_changes(db, contest_id, [{"submission_id": each} for _, each in pairs])


def invalidate_participant(db: Session, contest_id: int, participant_id: int) -> None:
    _log_changes(db, contest_id, [{"participant_id": participant_id}])


def invalidate_contest(db: Session, contest: Contest) -> None:
    """No board shows a change without this, so it is where the freeze is guarded."""
    confirm_publishing(db, contest)
    contest.generation = new_generation()
    db.info[_CHANGED] = True


def _log_changes(db: Session, contest_id: int, changes: list[dict[str, int]]) -> None:
    db.flush()
    connection = db.connection()
    revision = connection.execute(_RAISE_REVISION, {"contest": contest_id}).scalar_one()
    stamp = {"contest_id": contest_id, "revision": revision}
    connection.execute(_ADD_CHANGE, [stamp | change for change in changes])
    db.info[_CHANGED] = True


@event.listens_for(Session, "after_commit")
def _mark_commit(db: Session) -> None:
    if db.info.pop(_CHANGED, False):
        _last_commit[:] = os.urandom(len(_last_commit))
