"""Judging again, on the problem's current version. Earlier results are kept."""

from collections import Counter

from sqlalchemy import ColumnElement, insert, select, true, update
from sqlalchemy.orm import Session

from web.catalog.tables import Listing
from web.site import Site
from web.submissions.tables import Judging, Submission
from web.workers.leasing import CANCELLED, UNFINISHED


def rejudge_submission(db: Session, site: Site, submission: Submission) -> None:
    _rejudge(db, site, submission.problem_id, Submission.id == submission.id)


def rejudge_problem(db: Session, site: Site, listing: Listing) -> int:
    """Returns how many submissions were queued."""
    return _rejudge(db, site, listing.id, true())


def _rejudge(db: Session, site: Site, problem_id: int, chosen: ColumnElement[bool]) -> int:
    connection = db.connection()
    # Rejudges of one problem take turns here, so they cannot deadlock on its submissions.
    version = connection.scalar(
        select(Listing.version).where(Listing.id == problem_id).with_for_update(key_share=True)
    )
    of_problem = Submission.problem_id == problem_id
    next_number = Submission.judging_count + 1
    moved = connection.execute(
        update(Submission)
        .where(of_problem, chosen)
        .values(judging_count=next_number, current_judging=next_number)
        .returning(Submission.id, Submission.current_judging, Submission.language)
    ).all()
    overtaken = select(Submission.id).where(
        Submission.id == Judging.submission_id,
        Submission.current_judging > Judging.number,
        of_problem,
        chosen,
    )
    connection.execute(
        update(Judging).where(Judging.state.in_(UNFINISHED), overtaken.exists()).values(CANCELLED)
    )
    if moved:
        connection.execute(
            insert(Judging).values(problem_version=version),
            [
                {"submission_id": submission_id, "number": number, "language": language}
                for submission_id, number, language in sorted(moved)
            ],
        )
    db.commit()
    for language, count in Counter(row.language for row in moved).items():
        site.waker.wake(language, count)
    return len(moved)
