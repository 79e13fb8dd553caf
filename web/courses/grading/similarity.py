"""The similarity report on one problem of an assignment. It never touches a mark."""

from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.source import MAX_SOURCE_BYTES
from web.core.similarity import Pair, Program, find_pairs
from web.core.site import Site
from web.courses.grading.gradebook import Gradebook
from web.courses.tables import AssignmentProblem
from web.submissions.sources import stored_text
from web.submissions.tables import Submission

CACHED_REPORTS = 8


class SimilarityReport(NamedTuple):
    compared: int
    pairs: list[Pair]  # Each program's key is its submission's id.


def similarity_report(
    db: Session, site: Site, gradebook: Gradebook, assigned: AssignmentProblem
) -> SimilarityReport:
    """Of each student, the attempt that counts or, while there is none, the latest."""
    names = {}
    for row in gradebook.rows:
        mark = row.marks[assigned.assignment_id].problems[assigned.id]
        if mark.attempts:
            name = f"{row.person.name} ({row.person.user.username})"
            names[(mark.counted or mark.attempts[-1]).attempt.id] = name
    sources = select(Submission.id, Submission.language, Submission.source)
    rows = db.execute(sources.where(Submission.id.in_(names)).order_by(Submission.id))
    programs = tuple((key, names[key], language, digest) for key, language, digest in rows)
    return SimilarityReport(
        len(programs), _pairs(site, programs, assigned.starter, assigned.record.version)
    )


@lru_cache(CACHED_REPORTS)
def _pairs(
    site: Site, programs: tuple[tuple[int, str, str, str], ...], starter: str, version: str
) -> list[Pair]:
    problem, store = site.manifest(version), site.store
    given = [*problem.attachments.values()]
    given += [digest for files in problem.included_files.values() for digest in files.values()]
    small = [digest for digest in given if store.path(digest).stat().st_size <= MAX_SOURCE_BYTES]
    return find_pairs(
        [
            Program(name, language, stored_text(store, at), key)
            for key, name, language, at in programs
        ],
        starter=[starter, *(stored_text(store, digest) for digest in small)],
    )
