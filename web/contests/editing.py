"""Making, changing and deleting contests."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime, timedelta
from itertools import count

from sqlalchemy import delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from web.accounts.audit import Deed
from web.accounts.passwords import made_up_code
from web.accounts.tables import User
from web.catalog.feedback import Level
from web.catalog.tables import Listing
from web.contests import tables
from web.contests.changes import note_everything
from web.contests.clock import MAX_DURATION, lock_unfinalised, set_closing_time
from web.contests.problems import MAX_PROBLEMS, slots_of
from web.contests.tables import Admission, Contest, ContestProblem, Member, Participant, Practice
from web.core.errors import ConflictError, RefusalError
from web.core.names import checked_name, plain_words
from web.core.site import Site
from web.core.standings.model import Kind, Scoring
from web.stats.audit_log import record
from web.submissions.tables import Submission

SLUG_RULE = "Up to 36 letters, digits, - and _, starting with a letter or digit."
MAX_TEAM_SIZE = 10
MAX_PENALTY_MINUTES = 1440
MAX_SCORE_PLACES = 6
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)

_SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,35}")
_NOT_COLUMNS = ("problems", "score_places")


@dataclass(frozen=True)
class Plan:
    """What a coach decides. Refusals name these fields as the form and the API do."""

    slug: str
    name: str
    scoring: Scoring
    starts_at: datetime
    ends_at: datetime
    problems: Sequence[str]  # Slugs, in order.
    freezes_at: datetime | None = None
    zone: str = "UTC"
    penalty_minutes: int = 20
    penalises_ce: bool = False
    score_places: int = 2
    admission: Admission = Admission.OPEN
    team_size: int = 1
    practice: Practice = Practice.AFTER_END
    feedback: Level = Level.VERDICT


def plan_of(db: Session, contest: Contest) -> Plan:
    slots = slots_of(db, contest)
    return Plan(
        problems=[slot.listing.slug for slot in slots],
        score_places=slots[0].score_places,
        **{name: getattr(contest, name) for name in _column_names()},
    )


def create_contest(db: Session, site: Site, user: User, plan: Plan) -> Contest:
    """With no slug, it gets one from its name."""
    plan, listings = _checked(db, site, replace(plan, slug=plan.slug or _free_slug(db, plan.name)))
    contest = Contest(closes_at=plan.ends_at, invitation_code=made_up_code(2))
    _apply(contest, plan)
    db.add(contest)
    try:
        db.flush()
    except IntegrityError:
        db.rollback()
        raise ConflictError(f"Another contest has the address {plan.slug}.", field="slug") from None
    _line_up(db, contest, plan, listings)
    record(db, user, f"Created the contest “{contest.name}”.", contest.id)
    db.commit()
    return contest


def change_contest(db: Session, site: Site, user: User, contest: Contest, plan: Plan) -> None:
    plan, listings = _checked(db, site, replace(plan, slug=contest.slug))
    lock_unfinalised(db, contest)
    old = plan_of(db, contest)
    if plan.starts_at != old.starts_at and _has_entries(db, contest):
        raise ConflictError(
            "Contestants have submitted, so the start must stay. To run it again, clone it.",
            field="start",
        )
    sizes = select(func.count()).where(Member.contest_id == contest.id, ~Member.is_virtual)
    largest = max(db.scalars(sizes.group_by(Member.participant_id)), default=1)
    if plan.team_size < largest:
        raise ConflictError(f"A team already has {largest} members.", field="team_size")
    _apply(contest, plan)
    set_closing_time(db, contest)
    db.execute(delete(ContestProblem).where(ContestProblem.contest_id == contest.id))
    _line_up(db, contest, plan, listings)
    if changes := _differences(old, plan):
        record(db, user, f"Changed {changes}.", contest.id)
    db.commit()


def delete_contest(db: Session, user: User, contest: Contest) -> None:
    if db.scalar(select(Submission.id).where(Submission.contest_id == contest.id).limit(1)):
        raise ConflictError("This contest has submissions, so it cannot be deleted.")
    note_everything(db, contest)
    own = select(Participant.id).where(Participant.contest_id == contest.id)
    db.execute(delete(tables.GhostAttempt).where(tables.GhostAttempt.participant_id.in_(own)))
    for table in (tables.Notice, tables.BoardChange, Member, Participant, ContestProblem):
        db.execute(delete(table).where(table.contest_id == contest.id))
    db.execute(update(Deed).where(Deed.contest_id == contest.id).values(contest_id=None))
    db.delete(contest)
    record(db, user, f"Deleted the contest “{contest.name}”.")
    db.commit()


def _free_slug(db: Session, name: str) -> str:
    stem = plain_words(name, "-", 30) or "contest"
    taken = set(db.scalars(select(Contest.slug).where(Contest.slug.startswith(stem))))
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if slug not in taken)


def _column_names() -> list[str]:
    return [each.name for each in fields(Plan) if each.name not in _NOT_COLUMNS]


def _apply(contest: Contest, plan: Plan) -> None:
    for name in _column_names():
        setattr(contest, name, getattr(plan, name))


def _line_up(db: Session, contest: Contest, plan: Plan, listings: list[Listing]) -> None:
    db.add_all(
        ContestProblem(
            contest_id=contest.id, problem_id=each.id, position=n, score_places=plan.score_places
        )
        for n, each in enumerate(listings)
    )
    note_everything(db, contest)


def _has_entries(db: Session, contest: Contest) -> bool:
    entries = select(Submission.id).join(Participant).where(Participant.kind == Kind.OFFICIAL)
    return db.scalar(entries.where(Submission.contest_id == contest.id).limit(1)) is not None


def _differences(old: Plan, new: Plan) -> str:
    def said(value: object) -> str:
        if isinstance(value, datetime):
            return f"{value:%Y-%m-%d %H:%M} UTC"
        return ", ".join(value) if isinstance(value, list) else str(value)

    return "; ".join(
        f"{each.name.replace('_', ' ')} from “{said(before)}” to “{said(after)}”"
        for each in fields(Plan)
        if (before := getattr(old, each.name)) != (after := getattr(new, each.name))
    )


def _checked(db: Session, site: Site, plan: Plan) -> tuple[Plan, list[Listing]]:
    name = checked_name(plan.name, "the contest’s name", "name")
    if not _SLUG.fullmatch(plan.slug):
        raise RefusalError(f"That address cannot be used. {SLUG_RULE}", field="slug")
    _check_times(plan)
    return replace(plan, name=name, problems=list(plan.problems)), _listings(db, site, plan)


def _check_times(plan: Plan) -> None:
    times = {"start": plan.starts_at, "end": plan.ends_at, "freeze": plan.freezes_at}
    for field, time in times.items():
        if time and not EARLIEST <= time < LATEST:
            raise RefusalError(f"The {field} must be in the years 1970 to 2999.", field=field)
    if plan.ends_at <= plan.starts_at:
        raise RefusalError("The end must come after the start.", field="end")
    if plan.ends_at - plan.starts_at > MAX_DURATION:
        days = MAX_DURATION // timedelta(days=1)
        raise RefusalError(f"A contest lasts {days:,} days at most.", field="end")
    if plan.freezes_at and not plan.starts_at <= plan.freezes_at <= plan.ends_at:
        raise RefusalError("The freeze must be between the start and the end.", field="freeze")


def _listings(db: Session, site: Site, plan: Plan) -> list[Listing]:
    if not 1 <= len(plan.problems) <= MAX_PROBLEMS:
        raise RefusalError(f"Choose from 1 to {MAX_PROBLEMS} problems.", field="problems")
    chosen = db.scalars(select(Listing).where(Listing.slug.in_(plan.problems)))
    found = {each.slug: each for each in chosen}
    for slug in plan.problems:
        if slug not in found:
            raise RefusalError(f"There is no such problem: {slug[:64]}.", field="problems")
        if plan.problems.count(slug) > 1:
            raise RefusalError(f"{found[slug].title} is chosen twice.", field="problems")
        if plan.scoring is Scoring.IOI and site.manifest(found[slug].version).lower_is_better:
            raise RefusalError(
                f"In {found[slug].title} a lower score is better, and IOI rules add scores up.",
                field="problems",
            )
    return [found[slug] for slug in plan.problems]
