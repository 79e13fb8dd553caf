"""People joining a contest by themselves: alone, as a team, or virtually."""

import hmac
from typing import Annotated

from pydantic import BaseModel
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from web.access.activity import Purpose
from web.access.policy import Policy
from web.accounts.passwords import normalised_code, random_code
from web.accounts.tables import User
from web.contests.changes import invalidate_participant
from web.contests.clock import lock
from web.contests.lists import participant_named
from web.contests.participation import Participation, participation_in
from web.contests.problems import problems_of
from web.contests.tables import CLICS_ID, Contest, Participant, TeamMember
from web.core.columns import utc_now
from web.core.errors import ConflictError, ForbiddenError, UserError
from web.core.fields import name_of
from web.core.names import name_key
from web.core.rate_limits import RateLimit
from web.core.standings.model import ParticipantKind

MAX_PARTICIPANTS = 20_000
WRONG_CODES = RateLimit("wrong contest codes", 20, minutes=5)

GroupName = Annotated[str, name_of(what="the group’s name", is_needed=False)]


class JoinRequest(BaseModel):
    code: str = ""
    team_name: Annotated[str, name_of(what="the team’s name", is_needed=False)] = ""
    team_code: str = ""
    group: GroupName = ""


def join(db: Session, contest: Contest, user: User, request: JoinRequest) -> Participant:
    """Joining again changes nothing. A team's code stands for the invitation code too."""
    lock(db, contest)
    participation = participation_in(db, contest, user)
    if participation.official:
        return participation.official
    if contest.is_over:
        raise ConflictError("The contest is over. You can still take it virtually.")
    if request.team_code:
        participant = _team_with_room(db, contest, user, request.team_code)
    else:
        _admit(db, participation, user, request.code)
        participant = _new_team(db, contest, user, request.team_name, request.group)
    return _add_member(db, user, participant)


def start_virtual(policy: Policy, contest: Contest, request: JoinRequest) -> Participant:
    db, user = policy.db, policy.user
    lock(db, contest)
    participation = participation_in(db, contest, user)
    if participation.virtual:
        raise ConflictError("You have already taken this contest virtually.")
    if not contest.is_over:
        raise ConflictError("A contest can be taken virtually once it is over.")
    _admit(db, participation, user, request.code)
    for each in problems_of(db, contest):  # Now, as nobody gets a second run.
        if cause := policy.refusal(each.record.id, Purpose.VIRTUAL):
            raise ConflictError(f"Problem {each.label} would not take your submissions. {cause}")
    participant = Participant(
        contest_id=contest.id, kind=ParticipantKind.VIRTUAL, name=user.username, starts_at=utc_now()
    )
    return _add_member(db, user, participant)


def official_participant(contest: Contest, name: str, group: str, alone: str | None) -> Participant:
    """`alone` is the username of someone who competes as an individual."""
    return Participant(
        contest_id=contest.id,
        kind=ParticipantKind.OFFICIAL,
        handle=alone if alone and CLICS_ID.fullmatch(alone) else None,
        name=name,
        name_key=name_key(name),
        group_name=group,
        team_code=new_team_code(),
    )


def new_team_code() -> str:
    return random_code(3)


def check_capacity(db: Session, contest: Contest, more: int, field: str | None = None) -> None:
    on_board = (Participant.contest_id == contest.id, Participant.kind != ParticipantKind.VIRTUAL)
    if (db.scalar(select(func.count()).where(*on_board)) or 0) + more > MAX_PARTICIPANTS:
        raise ConflictError(f"A contest holds {MAX_PARTICIPANTS:,} teams at most.", field=field)


def _new_team(db: Session, contest: Contest, user: User, name: str, group: str) -> Participant:
    if name and contest.team_size == 1:
        raise UserError("This contest is for individuals, not teams.", field="team_name")
    check_capacity(db, contest, 1)
    is_named = bool(name_key(name))
    name = name if is_named else user.username
    if participant_named(db, contest, name):
        if is_named:
            raise ConflictError(f"The name “{name}” is taken in this contest.", field="team_name")
        name = f"{name} (user {user.id})"  # Another's choice of name must not keep them out.
    return official_participant(contest, name, group, None if is_named else user.username)


def _add_member(db: Session, user: User, participant: Participant) -> Participant:
    db.add(participant)
    db.flush()
    db.add(
        TeamMember(
            contest_id=participant.contest_id,
            user_id=user.id,
            is_virtual=participant.kind is ParticipantKind.VIRTUAL,
            participant_id=participant.id,
        )
    )
    invalidate_participant(db, participant.contest_id, participant.id)
    return participant


def _admit(db: Session, participation: Participation, user: User, code: str) -> None:
    if participation.is_admitted:
        return
    WRONG_CODES.check(db, user.id)
    if not code.strip():
        raise ForbiddenError("This contest needs its invitation code.", field="code")
    expected = participation.contest.invitation_code
    if not hmac.compare_digest(normalised_code(code).encode(), expected.encode()):
        raise _wrong_code(db, user, "That is not this contest’s invitation code.", "code")


def _team_with_room(db: Session, contest: Contest, user: User, team_code: str) -> Participant:
    if contest.team_size == 1:
        raise UserError("This contest is for individuals, not teams.", field="team_code")
    WRONG_CODES.check(db, user.id)
    teams = select(Participant).filter_by(contest_id=contest.id)
    team = db.scalar(teams.filter_by(team_code=normalised_code(team_code)))
    if team is None:
        raise _wrong_code(db, user, "No team in this contest has that code.", "team_code")
    size = db.scalar(select(func.count()).where(TeamMember.participant_id == team.id)) or 0
    if size >= contest.team_size:
        raise ConflictError(f"“{team.name}” is full: it has {size} members.", field="team_code")
    return team


def _wrong_code(db: Session, user: User, cause: str, field: str) -> ForbiddenError:
    WRONG_CODES.spend_now(db, user.id)
    return ForbiddenError(cause, field=field)
