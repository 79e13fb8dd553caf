"""Puts a list of people into a contest, and makes the accounts that they lack."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from web.access.policy import Policy
from web.accounts.audit import audit
from web.accounts.passwords import made_up_password
from web.accounts.tables import Role, Token, User
from web.accounts.users import WRONG_PASSWORDS, username_key
from web.contests.changes import note_everything
from web.contests.clock import lock_unfinalised
from web.contests.registration.joining import check_room, official_row
from web.contests.registration.people_list import ListedPerson
from web.contests.tables import Contest, Participant, TeamMember
from web.core.errors import ConflictError
from web.core.names import name_key, plain_words
from web.core.spreadsheets.columns import RowFaultsError

MAX_MADE_USERNAME_LENGTH = 28


class Slip(NamedTuple):
    name: str
    team: str
    group: str
    username: str
    password: str | None  # None: they had an account, and keep its password.


class _Entries:
    """Who is in the contest already."""

    def __init__(self, db: Session, contest: Contest) -> None:
        named = (Participant.contest_id == contest.id, Participant.name_key.is_not(None))
        self.rows = {each.name_key: each for each in db.scalars(select(Participant).where(*named))}
        official = (TeamMember.contest_id == contest.id, ~TeamMember.is_virtual)
        members = db.execute(
            select(TeamMember, User.username_key).join(User).where(*official)
        ).all()
        self.usernames = {username for _, username in members}
        self.sizes = Counter(member.participant_id for member, _ in members)
        self.names = {(member.participant_id, name_key(member.name)) for member, _ in members}

    def fault(self, one: ListedPerson, team_size: int) -> str:
        row = self.rows.get(name_key(one.row_name))
        if username_key(one.username) in self.usernames:
            return f"{one.username} is in this contest already."
        if row is None:
            return ""
        if not (one.team and (one.name or one.username)):
            return f"“{one.row_name}” is in this contest already."
        if not one.username and (row.id, name_key(one.name)) in self.names:
            return f"“{one.name}” is in this contest already."
        self.sizes[row.id] += 1
        is_full = self.sizes[row.id] > team_size
        return f"“{one.team}” is in this contest, and full." if is_full else ""


def enrol(db: Session, user: User, contest: Contest, listed: Sequence[ListedPerson]) -> list[Slip]:
    """All or nothing. Only a row that gives a username can mean an account that exists."""
    passwords = [made_up_password() for _ in listed]  # Before any lock is held.
    lock_unfinalised(db, contest)
    entries = _Entries(db, contest)
    causes = [(each.row_number, entries.fault(each, contest.team_size)) for each in listed]
    if faults := [fault for fault in causes if fault[1]]:
        raise RowFaultsError(faults)
    check_room(db, contest, len({name_key(each.row_name) for each in listed} - set(entries.rows)))

    accounts = _accounts(db, listed, [hashed for _, hashed in passwords])
    are_new = [account.id is None for account in accounts]
    rows = [_row(contest, entries, *pair) for pair in zip(listed, accounts, strict=True)]
    db.add_all([*accounts, *rows])
    try:
        db.flush()
    except IntegrityError:
        raise ConflictError("One of the usernames has just been taken. Send it again.") from None
    db.add_all(
        TeamMember(
            contest_id=contest.id,
            user_id=account.id,
            is_virtual=False,
            participant_id=row.id,
            is_from_list=is_new,
            name=one.name,
        )
        for one, account, row, is_new in zip(listed, accounts, rows, are_new, strict=True)
    )
    deed = f"Entered {len(listed):,} from a list, {sum(are_new):,} of them with new accounts."
    audit(db, user, deed, contest.id)
    note_everything(db, contest)
    return [
        Slip(one.name, one.team, one.group, account.username, password if is_new else None)
        for one, account, (password, _), is_new in zip(
            listed, accounts, passwords, are_new, strict=True
        )
    ]


def reissue(policy: Policy, contest: Contest, who: Participant | None) -> list[Slip]:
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
    slips = []
    for account, row, name in found:
        password, account.password_hash = made_up_password()
        team = "" if row.name == name else row.name
        slips.append(Slip(name, team, row.group_name, account.username, password))
    db.execute(delete(Token).where(Token.user_id.in_(query.with_only_columns(User.id))))
    WRONG_PASSWORDS.forgive(db, *(account.username_key for account, *_ in found))
    audit(db, user, f"Made new passwords for {f'“{who.name}”' if who else 'all'}.", contest.id)
    return slips


def _row(contest: Contest, entries: _Entries, one: ListedPerson, account: User) -> Participant:
    key = name_key(one.row_name)
    if key not in entries.rows:
        alone = None if one.team else account.username
        entries.rows[key] = official_row(contest, one.row_name, one.group, alone)
    row = entries.rows[key]
    row.group_name = row.group_name or one.group
    return row


def _accounts(db: Session, listed: Sequence[ListedPerson], hashes: Sequence[str]) -> list[User]:
    given = {username_key(each.username) for each in listed if each.username}
    found = db.scalars(select(User).where(User.username_key.in_(given)))
    known = {each.username_key: each for each in found}
    taken = given | set(db.scalars(select(User.username_key)))
    numbers: dict[str, count[int]] = {}

    def new_username(name: str) -> str:
        username = stem = _stem(name)
        while username in taken:
            username = f"{stem}{next(numbers.setdefault(stem, count(2)))}"
        taken.add(username)
        return username

    def account(one: ListedPerson, password_hash: str) -> User:
        username = one.username or new_username(one.name or one.team)
        key = username_key(username)
        return known.get(key) or User(
            username=username, username_key=key, password_hash=password_hash, role=Role.USER
        )

    return [account(*pair) for pair in zip(listed, hashes, strict=True)]


def _stem(name: str) -> str:
    return plain_words(name, ".", MAX_MADE_USERNAME_LENGTH) or "contestant"
