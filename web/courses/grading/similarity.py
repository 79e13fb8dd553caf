"""The similarity report on one problem of an assignment. It never touches a mark."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy.orm import Session

from judge.hand_ins.names import code_among
from judge.source import MAX_SOURCE_BYTES
from web.core.similarity import Pair, Program, find_pairs, starter_texts
from web.core.site import Site
from web.courses.export.hand_ins import hand_ins_of
from web.courses.grading.gradebook import Gradebook
from web.courses.tables import AssignmentProblem
from web.submissions.sources import manifest_of, stored_text
from web.submissions.tables import Submission

CACHED_REPORTS = 8

_Files = tuple[tuple[str, str], ...]  # Paths and digests.


class SimilarityReport(NamedTuple):
    compared: int
    pairs: list[Pair]  # Each program's key is its submission's id.


def similarity_report(
    db: Session, site: Site, gradebook: Gradebook, assigned: AssignmentProblem
) -> SimilarityReport:
    programs = tuple(
        (each.id, f"{person.name} ({person.user.username})", each.language, _code(site, each))
        for person, each in hand_ins_of(db, gradebook, assigned)
    )
    return SimilarityReport(
        len(programs), _pairs(site, programs, assigned.starter, assigned.record.version)
    )


def _code(site: Site, submission: Submission) -> _Files:
    return tuple(code_among(manifest_of(site.store, submission).files).items())


@lru_cache(CACHED_REPORTS)
def _pairs(
    site: Site, programs: tuple[tuple[int, str, str, _Files], ...], starter: str, version: str
) -> list[Pair]:
    problem, store = site.manifest(version), site.store

    def texts(files: Iterable[tuple[str, str]]) -> dict[str, str]:
        small = (each for each in files if store.path(each[1]).stat().st_size <= MAX_SOURCE_BYTES)
        return {path: stored_text(store, digest) for path, digest in small}

    given = [problem.attachments, code_among(problem.starter), *problem.included_files.values()]
    given += [problem.visible_files]
    return find_pairs(
        [Program.of_files(name, language, texts(at), key) for key, name, language, at in programs],
        starter=[starter, *(text for each in given for text in starter_texts(texts(each.items())))],
    )
