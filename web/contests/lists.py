"""The lists on contests' pages."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import case, exists, false, func, select
from sqlalchemy.orm import Session

from web.accounts.tables import User
from web.contests.tables import Contest, Participant, TeamMember
from web.core.columns import utc_now
from web.core.names import name_key
from web.core.standings.model import ParticipantKind
from web.submissions.tables import Submission


class ListedContest(NamedTuple):
    contest: Contest
    participant_count: int
    is_joined: bool


class ListedParticipant(NamedTuple):
    participant: Participant
    usernames: list[str]


def list_contests(db: Session, user: User | None, offset: int, limit: int) -> list[ListedContest]:
    """Those not over come first, by their start; then the rest, the latest first."""
    on_board = (Participant.contest_id == Contest.id, Participant.kind != ParticipantKind.VIRTUAL)
    count = select(func.count()).where(*on_board).scalar_subquery()
    is_member = TeamMember.user_id == user.id if user else false()
    is_joined = exists().where(TeamMember.contest_id == Contest.id, is_member)
    soonest = case((Contest.closes_at > utc_now(), Contest.starts_at)).nulls_last()
    query = select(Contest, count, is_joined).order_by(soonest, Contest.ends_at.desc(), Contest.id)
    return [ListedContest(*row) for row in db.execute(query.offset(offset).limit(limit))]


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
    members = (
        select(TeamMember.participant_id, User.username).join(User).order_by(User.username_key)
    )
    for participant_id, username in db.execute(
        members.where(TeamMember.participant_id.in_(listed))
    ):
        listed[participant_id].usernames.append(username)
    return list(listed.values())


def participants_of(db: Session, submissions: Sequence[Submission]) -> dict[int, Participant]:
    ids = {each.participant_id for each in submissions}
    return {
        each.id: each for each in db.scalars(select(Participant).where(Participant.id.in_(ids)))
    }


def count_participants(db: Session, contest: Contest) -> dict[ParticipantKind, int]:
    counts = select(Participant.kind, func.count()).where(Participant.contest_id == contest.id)
    found = dict(db.execute(counts.group_by(Participant.kind)).all())
    return dict.fromkeys(ParticipantKind, 0) | found
