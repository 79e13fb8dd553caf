"""Made-up contests for a new site, so that there is something to watch at once."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from itertools import product
from random import Random

from sqlalchemy import exists, func, or_, select
from sqlalchemy.orm import Session

from problems.bundled import BUNDLED_NAMES
from web.accounts.tables import User
from web.catalog.feedback import FeedbackLevel
from web.catalog.tables import ProblemRecord
from web.contests.editing import ContestConfig, add_contest
from web.contests.tables import Contest, GhostAttempt, Participant, Practice, announcement
from web.core.columns import utc_now
from web.core.errors import ConflictError
from web.core.standings.model import MINUTE_MS, Outcome, ParticipantKind, Scoring
from web.submissions.tables import Submission

SLUG = "demo"
FINISHED_SLUG = "demo-finished"
LENGTH_MINUTES = 120
ALREADY_RUN_MINUTES = 40
GHOSTS = 96

_TRAITS = "Greedy Lazy Recursive Binary Sorted Dynamic Nested Hashed Balanced Sparse Cyclic Atomic"
_ANIMALS = "Otters Herons Badgers Geckos Puffins Llamas Wombats Narwhals Lemurs Yaks Newts Ibises"
_GROUPS = ("North", "South", "East", "West")
# For each problem: the earliest and the likeliest minute of a solve, and the share who solve it.
# The last is first solved just before the newcomer arrives, so the top of the board is moving.
_DIFFICULTY = ((3, 20, 0.95), (12, 42, 0.75), (34, 41, 0.5))
_MINUTE = timedelta(minutes=1)


def has_demo(db: Session) -> bool:
    return bool(db.scalar(select(exists().where(Contest.slug == SLUG, Contest.is_demo))))


def add_demo(db: Session) -> None:
    """Does nothing unless the site is as its first start left it."""
    if _is_in_use(db):
        return
    now = utc_now().replace(microsecond=0)
    try:
        finished = _add_contest(db, FINISHED_SLUG, "Yesterday’s round", now - timedelta(days=1), 50)
        finished.thawed_at = finished.finalised_at = finished.ends_at
        _announce(db, finished, "Replay the reveal, or take the round virtually.")
        start = now - ALREADY_RUN_MINUTES * _MINUTE
        running = _add_contest(db, SLUG, "Practice round", start, LENGTH_MINUTES - 20)
        _announce(db, running, "Join in: your own solutions are really judged.")
        db.commit()
    except ConflictError:  # Another server started at the same moment.
        db.rollback()


def _is_in_use(db: Session) -> bool:
    is_changed = ProblemRecord.version.is_distinct_from(ProblemRecord.bundled_version)
    signs = (
        select(func.count(User.id)).scalar_subquery() > 1,
        exists().where(is_changed | ~ProblemRecord.published),
        select(Submission.id).exists(),
        select(Contest.id).exists(),
    )
    return bool(db.scalar(select(or_(*signs))))


def _add_contest(db: Session, slug: str, name: str, start: datetime, freeze_minute: int) -> Contest:
    config = ContestConfig(
        slug=slug,
        name=name,
        scoring=Scoring.ICPC,
        starts_at=start,
        ends_at=start + LENGTH_MINUTES * _MINUTE,
        freezes_at=start + freeze_minute * _MINUTE,
        problems=list(BUNDLED_NAMES),
        practice=Practice.ALWAYS,
        feedback=FeedbackLevel.FULL,
    )
    records = {each.slug: each for each in db.scalars(select(ProblemRecord))}
    contest = add_contest(db, config, [records[each] for each in config.problems])
    contest.is_demo = True
    _add_ghosts(db, contest, Random(slug))
    return contest


def _add_ghosts(db: Session, contest: Contest, chance: Random) -> None:
    names = chance.sample(list(map(" ".join, product(_TRAITS.split(), _ANIMALS.split()))), GHOSTS)
    ghost_of = partial(Participant, contest_id=contest.id, kind=ParticipantKind.GHOST)
    ghosts = [ghost_of(name=name, group_name=chance.choice(_GROUPS)) for name in names]
    db.add_all(ghosts)
    db.flush()
    for ghost in ghosts:
        db.add_all(_attempts(ghost, chance))


def _attempts(ghost: Participant, chance: Random) -> Iterator[GhostAttempt]:
    slowness = chance.random()
    for position, (earliest, likeliest, share) in enumerate(_DIFFICULTY):
        last = chance.triangular(earliest, likeliest + 15 + 90 * slowness, likeliest)
        solves = chance.random() < share * (1.5 - slowness)
        tries = [(last, Outcome.SOLVED if solves else Outcome.PENALISED)]
        for _ in range(chance.choice((0, 0, 1, 1, 2, 3))):
            tries.append((last * chance.uniform(0.75, 0.99), Outcome.PENALISED))
        for minute, outcome in tries:
            if minute < LENGTH_MINUTES:
                yield GhostAttempt(
                    participant_id=ghost.id,
                    position=position,
                    at_ms=int(minute * MINUTE_MS),
                    outcome=outcome,
                    score=Decimal(100 if outcome is Outcome.SOLVED else 0),
                )


def _announce(db: Session, contest: Contest, advice: str) -> None:
    text = f"The teams of this demo are made up. {advice}"
    db.add(announcement(contest, text, contest.starts_at))
