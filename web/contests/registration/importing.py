"""Puts a list of people into a contest, and makes the accounts that they lack."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.access.policy import Policy
from web.accounts.audit import audit
from web.accounts.passwords import Password, generated_password
from web.accounts.people.reading import ListedPerson
from web.accounts.tables import Role, User
from web.accounts.users import add_users, free_usernames, is_username, set_passwords, username_key
from web.contests.changes import invalidate_contest
from web.contests.clock import lock_unfinalised
from web.contests.registration.checking import board_name, check_list
from web.contests.registration.joining import official_participant
from web.contests.tables import Contest, Participant, TeamMember
from web.core.errors import ConflictError
from web.core.names import name_key, plain_words

MAX_MADE_USERNAME_LENGTH = 28


class Slip(NamedTuple):
    name: str
    team: str
    group: str
    username: str
    password: Password | None  # None: they had an account, and keep its password.


def existing_accounts(db: Session, people: Sequence[ListedPerson]) -> dict[ListedPerson, User]:
    """Only a row that gives a username can mean an account that exists."""
    given = {username_key(each.username): each for each in people if each.username}
    found = db.scalars(select(User).where(User.username_key.in_(given)))
    return {given[account.username_key]: account for account in found}


def import_list(
    db: Session, user: User, contest: Contest, people: Sequence[ListedPerson]
) -> list[Slip]:
    """All or nothing."""
    accounts = existing_accounts(db, people)
    passwords = {each: generated_password() for each in people if each not in accounts}
    lock_unfinalised(db, contest)
    check_list(db, contest, people)
    accounts |= _add_accounts(db, passwords)
    participants = _add_participants(db, contest, {each: accounts[each] for each in people})
    db.add_all(
        TeamMember(
            contest_id=contest.id,
            user_id=accounts[each].id,
            is_virtual=False,
            participant_id=participants[name_key(board_name(each))].id,
            is_from_list=each in passwords,
            name=each.display_name,
        )
        for each in people
    )
    text = f"Added {len(people):,} from a list, {len(passwords):,} of them with new accounts."
    audit(db, user, text, contest.id)
    invalidate_contest(db, contest)
    return [
        Slip(p.display_name, p.team, p.identity.section, accounts[p].username, passwords.get(p))
        for p in people
    ]


def reissue_slips(policy: Policy, contest: Contest, who: Participant | None) -> list[Slip]:
    """New passwords for the accounts that this contest's lists made: of one row, or of all."""
    db, user = policy.db, policy.user
    made_here = (TeamMember.contest_id == contest.id, TeamMember.is_from_list)
    query = select(User, Participant, TeamMember.name).join_from(TeamMember, User)
    query = query.join(Participant, Participant.id == TeamMember.participant_id).where(*made_here)
    query = query.where(User.role == Role.USER, policy.resettable_accounts())
    if who:
        query = query.where(Participant.id == who.id)
    found = db.execute(query.order_by(Participant.name_key, User.username_key)).all()
    if not found:
        raise ConflictError(
            "Only accounts that a list made for this contest get slips. "
            "If one has since been given more rights, ask an admin."
        )
    passwords = {account: generated_password() for account, *_ in found}
    set_passwords(db, passwords)
    audit(db, user, f"Made new passwords for {f'“{who.name}”' if who else 'all'}.", contest.id)
    slips = []
    for account, row, name in found:
        team = "" if row.name == name else row.name
        slips.append(Slip(name, team, row.group_name, account.username, passwords[account]))
    return slips


def _add_accounts(db: Session, passwords: dict[ListedPerson, Password]) -> dict[ListedPerson, User]:
    stems = [_username_stem(each) for each in passwords if not each.username]
    free = iter(free_usernames(db, stems, "", reserved=(each.username for each in passwords)))
    named = {each.username or next(free): password for each, password in passwords.items()}
    return dict(zip(passwords, add_users(db, named), strict=True))


def _username_stem(person: ListedPerson) -> str:
    if is_username(login := person.identity.login):
        return login[:MAX_MADE_USERNAME_LENGTH]
    name = person.display_name or person.team
    return plain_words(name, ".", MAX_MADE_USERNAME_LENGTH) or "contestant"


def _add_participants(
    db: Session, contest: Contest, accounts: dict[ListedPerson, User]
) -> dict[str | None, Participant]:
    """Returns all of the contest's, by the key of their name."""
    present = db.scalars(select(Participant).filter_by(contest_id=contest.id))
    participants = {each.name_key: each for each in present}
    for person, account in accounts.items():
        name, group = board_name(person), person.identity.section
        if (key := name_key(name)) not in participants:
            alone = None if person.team else account.username
            participants[key] = official_participant(contest, name, group, alone)
        participants[key].group_name = participants[key].group_name or group
    db.add_all(participants.values())
    db.flush()
    return participants
