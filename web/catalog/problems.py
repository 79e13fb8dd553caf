"""Which problems there are, who may see them, and how they get a new version."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, func, select, true, update
from sqlalchemy.orm import Session

from problems.model import Problem
from problems.store import FileStore
from web.accounts.tables import User
from web.catalog.tables import ProblemRecord, ProblemVersion
from web.contests.activity import is_held_back, is_in_contest_open_to
from web.contests.changes import note_problem
from web.core.columns import utc_now
from web.core.database import upsert
from web.core.errors import NotFoundError
from web.courses.activity import is_held_for_assignment, is_in_assignment_open_to


@dataclass(frozen=True)
class Provenance:
    """Where a version came from."""

    origin: str = ""
    author_id: int | None = None
    warnings: Sequence[str] = ()


def visible_to(viewer: User | None) -> ColumnElement[bool]:
    """Every query that shows a problem, or something about one, has this condition."""
    if viewer and viewer.is_staff:
        return true()
    return and_(ProblemRecord.published, ~is_held_back(), ~is_held_for_assignment())


def list_problems(db: Session, viewer: User | None) -> Sequence[ProblemRecord]:
    return db.scalars(
        select(ProblemRecord).where(visible_to(viewer)).order_by(ProblemRecord.id)
    ).all()


def find_problem(db: Session, viewer: User | None, slug: str) -> ProblemRecord:
    """One that the viewer may practise."""
    return _find(db, slug, visible_to(viewer))


def find_readable_problem(db: Session, viewer: User | None, slug: str) -> ProblemRecord:
    """One whose statement the viewer may read somewhere."""
    elsewhere = is_in_contest_open_to(viewer) | is_in_assignment_open_to(viewer)
    return _find(db, slug, visible_to(viewer) | elsewhere)


def _find(db: Session, slug: str, condition: ColumnElement[bool]) -> ProblemRecord:
    record = db.scalar(select(ProblemRecord).where(ProblemRecord.slug == slug, condition))
    if record is None:
        raise NotFoundError(f"There is no such problem: {slug[:64]}.")
    return record


def replace_version(
    db: Session, store: FileStore, problem: Problem, replaces: str | None, provenance: Provenance
) -> ProblemVersion | None:
    """Makes this the current version if `replaces` still is, or adds a draft if that is None.

    Otherwise it does nothing and returns None. The caller commits.
    """
    version = store.add_problem(problem)
    values = {"title": problem.title, "version": version, "changed_at": utc_now()}
    if replaces is None:
        add = upsert(db, ProblemRecord).values(slug=problem.slug, published=False, **values)
        problem_id = db.scalar(add.on_conflict_do_nothing().returning(ProblemRecord.id))
    else:
        change = update(ProblemRecord).where(
            ProblemRecord.slug == problem.slug, ProblemRecord.version == replaces
        )
        problem_id = db.scalar(change.values(**values).returning(ProblemRecord.id))
    if problem_id is None:
        return None
    note_problem(db, problem_id)
    return _record_version(db, problem_id, version, provenance)


def set_published(db: Session, problem_id: int, published: bool) -> None:
    """The caller commits."""
    db.execute(
        update(ProblemRecord).where(ProblemRecord.id == problem_id).values(published=published)
    )


def update_bundled(db: Session, store: FileStore, problem: Problem) -> None:
    """Adds the problem, or follows the bundle as long as staff have made no version of it."""
    version = store.add_problem(problem)
    values = {"title": problem.title, "version": version, "bundled_version": version}
    changed_id = db.scalar(
        update(ProblemRecord)
        .where(
            ProblemRecord.slug == problem.slug,
            ProblemRecord.version == ProblemRecord.bundled_version,
        )
        .values(**values)
        .returning(ProblemRecord.id)
    ) or db.scalar(
        upsert(db, ProblemRecord)
        .values(slug=problem.slug, published=True, **values)
        .on_conflict_do_nothing()
        .returning(ProblemRecord.id)
    )
    if changed_id:
        _record_version(db, changed_id, version, Provenance("Came with Adjudge"))
    db.commit()


def _record_version(
    db: Session, problem_id: int, version: str, provenance: Provenance
) -> ProblemVersion:
    """The caller has just written the problem's row, so no one else is numbering its versions."""
    row = db.get(ProblemVersion, (problem_id, version))
    if row is None:
        count = select(func.count()).where(ProblemVersion.problem_id == problem_id)
        row = ProblemVersion(
            problem_id=problem_id,
            version=version,
            number=db.scalars(count).one() + 1,
            origin=provenance.origin,
            author_id=provenance.author_id,
            warnings=list(provenance.warnings),
        )
        db.add(row)
    return row
