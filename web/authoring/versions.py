"""A problem's versions, and the checker bench's run on each. Callers commit."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session, undefer

from judge.protocol import ChoreKind, ChoreReport
from problems.model import Problem
from problems.store import FileStore
from web.accounts.tables import User
from web.authoring.tables import Chore
from web.catalog.problems import Provenance, replace_version
from web.catalog.tables import Listing, ProblemVersion
from web.core.errors import ConflictError, NotFoundError
from web.jobs.queue import CANCELLED, UNFINISHED, State


@dataclass(frozen=True)
class Bench:
    chore: Chore | None  # None: it was never asked for.
    report: ChoreReport

    @property
    def state(self) -> str:
        """One of "unrun", "queued", "running", "passed" and "failed"."""
        if self.chore is None:
            return "unrun"
        if self.chore.state is not State.DONE:
            return self.chore.state
        return "passed" if self.report.verification and self.report.verification.ok else "failed"


def make_current(
    db: Session, store: FileStore, problem: Problem, replaces: str | None, provenance: Provenance
) -> ProblemVersion | None:
    """Queues the bench too. Returns None, having done nothing, unless `replaces` was current."""
    row = replace_version(db, store, problem, replaces, provenance)
    if row is None:
        return None
    if replaces != row.version:
        outdated = (Chore.kind == ChoreKind.BENCH, Chore.problem_version == replaces)
        db.execute(update(Chore).where(*outdated, Chore.state.in_(UNFINISHED)).values(CANCELLED))
    if find_bench(db, row.version).chore is None:
        queue_bench(db, row.version)
    return row


def restore(db: Session, store: FileStore, listing: Listing, number: int, seen: str) -> None:
    """`seen` is the version that was current on the page where this was asked for."""
    problem = store.read_problem(find_version(db, listing, number).version)
    if not make_current(db, store, problem, seen, Provenance()):
        raise ConflictError("The problem has changed since that page was loaded. Look again first.")


def find_version(db: Session, listing: Listing, number: int) -> ProblemVersion:
    chosen = (ProblemVersion.problem_id == listing.id, ProblemVersion.number == number)
    row = db.scalar(select(ProblemVersion).where(*chosen))
    if row is None:
        raise NotFoundError("The problem has no such version.")
    return row


def current_version(db: Session, listing: Listing) -> ProblemVersion:
    return db.get_one(ProblemVersion, (listing.id, listing.version))


def list_versions(
    db: Session, listing: Listing, offset: int, limit: int
) -> Sequence[tuple[ProblemVersion, str | None]]:
    """The newest first, each with its author's name."""
    return db.execute(
        select(ProblemVersion, User.username)
        .outerjoin(User, User.id == ProblemVersion.author_id)
        .where(ProblemVersion.problem_id == listing.id)
        .order_by(ProblemVersion.number.desc())
        .offset(offset)
        .limit(limit)
    ).all()


def queue_bench(db: Session, version: str) -> None:
    chore = find_bench(db, version).chore
    if chore is None or chore.state is State.DONE:
        db.add(Chore(kind=ChoreKind.BENCH, problem_version=version))


def find_bench(db: Session, version: str) -> Bench:
    latest = select(func.max(Chore.id)).where(
        Chore.kind == ChoreKind.BENCH,
        Chore.problem_version == version,
        Chore.state != State.CANCELLED,
    )
    query = select(Chore).where(Chore.id == latest.scalar_subquery())
    chore = db.scalar(query.options(undefer(Chore.report_json)))
    return Bench(chore, report_of(chore))


def report_of(chore: Chore | None) -> ChoreReport:
    return ChoreReport.model_validate_json((chore and chore.report_json) or "{}")
