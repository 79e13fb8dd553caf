"""Finds and lists contests and what they hold."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from sqlalchemy import Row, case, exists, false, func, select
from sqlalchemy.orm import Session

from web.accounts.tables import User
from web.contests.tables import Contest, Participant, TeamMember
from web.core.columns import Base, utc_now
from web.core.errors import NotFoundError
from web.core.names import name_key
from web.core.standings.model import ParticipantKind
from web.submissions.tables import Submission

Table = TypeVar("Table", bound=Base)


class ListedParticipant(NamedTuple):
    participant: Participant
    usernames: list[str]


def find_in(db: Session, contest: Contest, table: type[Table], what: str, **keys: object) -> Table:
    if found := db.scalar(select(table).filter_by(contest_id=contest.id, **keys)):
        return found
    raise NotFoundError(f"The contest has no such {what}.")


def participant_named(db: Session, contest: Contest, name: str) -> int | None:
    ids = select(Participant.id).filter_by(contest_id=contest.id, name_key=name_key(name))
    return db.scalar(ids)


def list_contests(
    db: Session, user: User | None, offset: int, limit: int
) -> Sequence[Row[Contest, int, bool]]:
    """With its size, and whether the user is in it. The next to start come first, the past last."""
    on_board = (Participant.contest_id == Contest.id, Participant.kind != ParticipantKind.VIRTUAL)
    count = select(func.count()).where(*on_board).scalar_subquery()
    is_member = TeamMember.user_id == user.id if user else false()
    is_joined = exists().where(TeamMember.contest_id == Contest.id, is_member)
    soonest = case((Contest.closes_at > utc_now(), Contest.starts_at)).nulls_last()
    query = select(Contest, count, is_joined).order_by(soonest, Contest.ends_at.desc(), Contest.id)
    return db.execute(query.offset(offset).limit(limit)).all()


def list_participants(
    db: Session, contest: Contest, search: str, offset: int, limit: int
) -> list[ListedParticipant]:
    """The official ones, by name."""
    query = select(Participant).filter_by(contest_id=contest.id, kind=ParticipantKind.OFFICIAL)
    if part := name_key(search)[:100]:
        members = select(TeamMember.participant_id).filter_by(contest_id=contest.id).join(User)
        has_member = members.where(User.username_key.contains(part, autoescape=True))
        is_named = Participant.name_key.contains(part, autoescape=True)
        query = query.where(is_named | Participant.id.in_(has_member))
    found = db.scalars(query.order_by(Participant.name_key).offset(offset).limit(limit)).all()
    return with_members(db, found)


def with_members(db: Session, participants: Sequence[Participant]) -> list[ListedParticipant]:
    listed = {each.id: ListedParticipant(each, []) for each in participants}
    members = select(TeamMember.participant_id, User.username).join(User)
    members = members.where(TeamMember.participant_id.in_(listed)).order_by(User.username_key)
    for participant_id, username in db.execute(members):
        listed[participant_id].usernames.append(username)
    return list(listed.values())


def participants_of(db: Session, submissions: Sequence[Submission]) -> dict[int, Participant]:
    ids = {each.participant_id for each in submissions}
    found = db.scalars(select(Participant).where(Participant.id.in_(ids)))
    return {each.id: each for each in found}


def count_participants(db: Session, contest: Contest) -> dict[ParticipantKind, int]:
    counts = select(Participant.kind, func.count()).where(Participant.contest_id == contest.id)
    found = dict(db.execute(counts.group_by(Participant.kind)).all())
    return dict.fromkeys(ParticipantKind, 0) | found
