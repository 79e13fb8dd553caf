"""Reads a coach's list of contestants."""

from collections.abc import Sequence
from typing import NamedTuple

from web.accounts.users import USERNAME_RULE, is_username, username_key
from web.core.errors import UserError
from web.core.names import MAX_NAME_LENGTH, name_key, one_line
from web.core.spreadsheets.columns import Record, RowFaultsError, find_records

MAX_LISTED = 5000
_HEADERS = {
    "name": ("name", "names", "full name", "display name", "student", "contestant", "participant"),
    "first": ("first name", "given name", "forename"),
    "last": ("last name", "surname", "family name"),
    "username": ("username", "usernames", "user", "login", "account", "handle"),
    "team": ("team", "teams", "team name"),
    "group": ("group", "school", "class", "institution", "university", "affiliation", "section"),
}


class ListedPerson(NamedTuple):
    """One account. It has a name, a username or a team, and perhaps all three."""

    row_number: int
    name: str
    username: str
    team: str
    group: str

    @property
    def row_name(self) -> str:
        return self.team or self.name or self.username


def read_list(rows: Sequence[Sequence[str]], team_size: int) -> list[ListedPerson]:
    records = find_records(rows, _HEADERS)
    listed = [_listed(each) for each in (_bare_names(rows) if records is None else records)]
    if not listed:
        raise UserError("The list has a header row, but nobody beneath it.")
    if len(listed) > MAX_LISTED:
        raise UserError(f"A list may have {MAX_LISTED:,} people. Send it in parts.")
    if faults := _faults(listed, team_size):
        raise RowFaultsError(faults)
    return listed


def _bare_names(rows: Sequence[Sequence[str]]) -> list[Record]:
    filled = [(n, [cell for cell in row if name_key(cell)]) for n, row in enumerate(rows, 1)]
    if number := next((n for n, cells in filled if len(cells) > 1), None):
        raise UserError(
            f"Row {number} has several columns, and no header row says what they are. Add one, "
            "from: name, username, team, group. Put quotation marks round a name with a comma."
        )
    blank = dict.fromkeys(_HEADERS, "")
    return [Record(n, blank | {"name": cells[0]}) for n, cells in filled if cells]


def _listed(record: Record) -> ListedPerson:
    cells = {key: one_line(cell) for key, cell in record.cells.items()}
    name = cells["name"] or f"{cells['first']} {cells['last']}".strip()
    return ListedPerson(record.row_number, name, cells["username"], cells["team"], cells["group"])


def _faults(listed: list[ListedPerson], team_size: int) -> list[tuple[int, str]]:
    faults = []
    by_username: dict[str, ListedPerson] = {}
    by_row_name: dict[str, list[ListedPerson]] = {}
    for each in listed:
        mates = by_row_name.setdefault(name_key(each.row_name), [])
        first = by_username.setdefault(username_key(each.username), each) if each.username else each
        if not name_key(each.row_name):
            cause = "It has no name, username or team."
        elif max(map(len, (each.name, each.team, each.group))) > MAX_NAME_LENGTH:
            cause = f"A name may have {MAX_NAME_LENGTH} characters."
        elif each.username and not is_username(each.username):
            cause = f"The username “{each.username[:64]}” cannot be used. {USERNAME_RULE}"
        elif first is not each:
            cause = f"The username {each.username} is in row {first.row_number} too."
        else:
            cause = _clash(each, mates, team_size)
            if len(mates) < team_size:
                mates.append(each)
        if cause:
            faults.append((each.row_number, cause))
    return faults


def _clash(one: ListedPerson, mates: list[ListedPerson], team_size: int) -> str:
    for mate in mates:
        is_same_person = name_key(one.name) == name_key(mate.name) and not one.username
        if not (one.team and mate.team) or is_same_person:
            return f"“{one.name or one.row_name}” is in row {mate.row_number} too. Tell them apart."
        if one.group and mate.group and one.group != mate.group:
            return f"Row {mate.row_number} puts “{one.team}” in another group."
    if len(mates) >= team_size:
        return f"“{one.team}” has too many members: the contest’s team size is {team_size}."
    return ""
