"""What a contest asks of a list of people: names that differ, and teams that fit."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.accounts.people.reading import ListedPerson
from web.accounts.tables import User
from web.accounts.users import username_key
from web.contests.registration.joining import check_capacity
from web.contests.tables import Contest, Participant, TeamMember
from web.core.names import MAX_NAME_LENGTH, name_key
from web.core.spreadsheets.columns import BadRowsError


def board_name(person: ListedPerson) -> str:
    return person.team or person.display_name or person.username


def check_list(db: Session, contest: Contest, people: Sequence[ListedPerson]) -> None:
    """Raises `BadRowsError` with every row that is at fault."""
    teams = _Teams(db, contest)
    count_before = len(teams.members)
    if bad_rows := [(each.row_number, cause) for each in people if (cause := teams.add(each))]:
        raise BadRowsError(bad_rows)
    check_capacity(db, contest, len(teams.members) - count_before)


class _Member(NamedTuple):
    where: str  # How a message names the place where they are.
    name_key: str
    takes_teammates: bool = True
    group: str = ""


class _Teams:
    """Who is in the contest already, and in the rows so far."""

    def __init__(self, db: Session, contest: Contest) -> None:
        self.team_size = contest.team_size
        self.members: defaultdict[str | None, list[_Member]] = defaultdict(list)
        self.usernames: dict[str, _Member] = {}
        query = select(Participant.name_key, TeamMember.name, User.username_key)
        query = query.join_from(Participant, TeamMember).join(User)
        official = (TeamMember.contest_id == contest.id, ~TeamMember.is_virtual)
        for team, name, username in db.execute(query.where(*official)):
            self.usernames[username] = _Member("this contest already", name_key(name))
            self.members[team].append(self.usernames[username])

    def add(self, person: ListedPerson) -> str:
        """Returns why they cannot be added, if so."""
        name, team, group = person.display_name, person.team, person.identity.section
        if not name_key(board_name(person)):
            return "It has no name, username or team."
        if len(group) > MAX_NAME_LENGTH:
            return f"A group’s name may have {MAX_NAME_LENGTH} characters."
        if cause := person.error():
            return cause
        new = _Member(f"row {person.row_number} too", name_key(name), bool(team), group)
        first = self.usernames.setdefault(username_key(person.username), new)
        if person.username and first is not new:
            return f"The username {person.username} is in {first.where}."
        teammates = self.members[name_key(board_name(person))]
        for other in teammates:
            is_same_person = new.name_key == other.name_key and not person.username
            if is_same_person or not (team and other.takes_teammates):
                return f"“{name or board_name(person)}” is in {other.where}."
            if group and other.group not in ("", group):
                return f"“{team}” is in {other.where}, but in another group."
        if len(teammates) >= self.team_size:
            return f"“{team}” has too many members: the team size is {self.team_size}."
        teammates.append(new)
        return ""
