"""Which problems there are, who may see them, and how they get a new version."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, select, true, update
from sqlalchemy.orm import Session

from problems.model import Problem
from problems.store import FileStore
from web.accounts.tables import User
from web.catalog.tables import Listing, ProblemVersion
from web.database import upsert
from web.refusals import NotFoundError


def visible_to(viewer: User | None) -> ColumnElement[bool]:
    """Every query that shows a problem, or something about one, has this condition."""
    return true() if viewer and viewer.is_staff else Listing.published == true()


def list_problems(db: Session, viewer: User | None) -> Sequence[Listing]:
    return db.scalars(select(Listing).where(visible_to(viewer)).order_by(Listing.id)).all()


def find_problem(db: Session, viewer: User | None, slug: str) -> Listing:
    listing = db.scalar(select(Listing).where(Listing.slug == slug, visible_to(viewer)))
    if listing is None:
        raise NotFoundError(f"There is no such problem: {slug[:64]}.")
    return listing


def save_problem(db: Session, store: FileStore, problem: Problem, *, published: bool) -> Listing:
    """Makes this the current version of the problem with its slug, which may be a new one."""
    version = store.add_problem(problem)
    values = {"title": problem.title, "version": version, "published": published}
    listing = db.scalars(
        upsert(db, Listing)
        .values(slug=problem.slug, **values)
        .on_conflict_do_update(index_elements=[Listing.slug], set_=values)
        .returning(Listing)
        .execution_options(populate_existing=True)
    ).one()
    _record_version(db, listing.id, version)
    db.commit()
    return listing


def update_bundled(db: Session, store: FileStore, problem: Problem) -> None:
    """Adds the problem, or follows the bundle as long as staff have made no version of it."""
    version = store.add_problem(problem)
    values = {"title": problem.title, "version": version, "bundled_version": version}
    changed_id = db.scalar(
        update(Listing)
        .where(Listing.slug == problem.slug, Listing.version == Listing.bundled_version)
        .values(**values)
        .returning(Listing.id)
    ) or db.scalar(
        upsert(db, Listing)
        .values(slug=problem.slug, published=True, **values)
        .on_conflict_do_nothing()
        .returning(Listing.id)
    )
    if changed_id:
        _record_version(db, changed_id, version)
    db.commit()


def _record_version(db: Session, problem_id: int, version: str) -> None:
    db.execute(
        upsert(db, ProblemVersion)
        .values(problem_id=problem_id, version=version)
        .on_conflict_do_nothing()
    )
