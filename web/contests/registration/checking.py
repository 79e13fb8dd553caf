"""What a contest asks of a list of people: names that differ, and teams that fit."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.accounts.people.reading import ListedPerson
from web.accounts.tables import User
from web.accounts.users import username_key
from web.contests.registration.joining import check_capacity
from web.contests.tables import Contest, Participant, TeamMember
from web.core.names import MAX_NAME_LENGTH, name_key
from web.core.spreadsheets.columns import RowFaultsError


def board_name(person: ListedPerson) -> str:
    return person.team or person.display_name or person.username


def check_list(db: Session, contest: Contest, people: Sequence[ListedPerson]) -> None:
    """Raises `RowFaultsError` with every row that is at fault."""
    registered, earlier = _Registered(db, contest), _EarlierRows(contest.team_size)
    causes = [(each.row_number, earlier.fault(each) or registered.fault(each)) for each in people]
    if faults := [(number, cause) for number, cause in causes if cause]:
        raise RowFaultsError(faults)
    check_capacity(db, contest, len(earlier.by_board_name.keys() - registered.ids.keys()))


class _EarlierRows:
    def __init__(self, team_size: int) -> None:
        self.team_size = team_size
        self.by_username: dict[str, ListedPerson] = {}
        self.by_board_name: dict[str, list[ListedPerson]] = {}

    def fault(self, person: ListedPerson) -> str:
        if not name_key(board_name(person)):
            return "It has no name, username or team."
        if len(person.identity.section) > MAX_NAME_LENGTH:
            return f"A group’s name may have {MAX_NAME_LENGTH} characters."
        if cause := person.fault():
            return cause
        first = self.by_username.setdefault(username_key(person.username), person)
        if person.username and first is not person:
            return f"The username {person.username} is in row {first.row_number} too."
        teammates = self.by_board_name.setdefault(name_key(board_name(person)), [])
        name, group = person.display_name, person.identity.section
        for other in teammates:
            is_same_person = name_key(name) == name_key(other.display_name) and not person.username
            if not (person.team and other.team) or is_same_person:
                name = name or board_name(person)
                return f"“{name}” is in row {other.row_number} too. Tell them apart."
            if group and other.identity.section not in ("", group):
                return f"Row {other.row_number} puts “{person.team}” in another group."
        if len(teammates) >= self.team_size:
            return f"“{person.team}” has too many members: the team size is {self.team_size}."
        teammates.append(person)
        return ""


class _Registered:
    """Who is in the contest already."""

    def __init__(self, db: Session, contest: Contest) -> None:
        self.team_size = contest.team_size
        ids = select(Participant.name_key, Participant.id).filter_by(contest_id=contest.id)
        self.ids = {key: participant_id for key, participant_id in db.execute(ids) if key}
        official = (TeamMember.contest_id == contest.id, ~TeamMember.is_virtual)
        query = select(TeamMember, User.username_key).join(User).where(*official)
        members = db.execute(query).all()
        self.usernames = {username for _, username in members}
        self.sizes = Counter(member.participant_id for member, _ in members)
        self.names = {(member.participant_id, name_key(member.name)) for member, _ in members}

    def fault(self, person: ListedPerson) -> str:
        team_id = self.ids.get(name_key(board_name(person)))
        if username_key(person.username) in self.usernames:
            return f"{person.username} is in this contest already."
        if team_id is None:
            return ""
        if not (person.team and (person.display_name or person.username)):
            return f"“{board_name(person)}” is in this contest already."
        if not person.username and (team_id, name_key(person.display_name)) in self.names:
            return f"“{person.display_name}” is in this contest already."
        self.sizes[team_id] += 1
        is_full = self.sizes[team_id] > self.team_size
        return f"“{person.team}” is in this contest, and full." if is_full else ""
