"""Reads the people out of a table: bare names, columns, or a Canvas or Moodle export as it is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from web.accounts.people.headers import PERSONAL
from web.accounts.people.identity import Identity, error_in
from web.accounts.people.table import PeopleTable
from web.accounts.users import USERNAME_RULE, is_username
from web.core.errors import UserError
from web.core.names import MAX_NAME_LENGTH, name_key, one_line
from web.core.spreadsheets.columns import BadRowsError, Row

MAX_PEOPLE = 5000
_TEACHING_ROLE = re.compile(
    r"\b(teacher|lecturer|instructor|professor|assistant|ta|tutor|designer|observer|manager|coach"
    r"|trainer|dozent)\b"
)
_SUMMARY = re.compile(
    r"(class )?(totals?|average|avg|mean|median|sum|count|maximum|minimum|std\.? ?dev\w*"
    r"|summe|gesamt|durchschnitt|mittelwert|moyenne|promedio)(:.*)?"
)
# Canvas's “Student View” has 40 hexadecimal digits for a login.
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
# How spreadsheets, and our own exports, keep text from being taken for a number or a formula.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([0-9]+|[=+\-@].*)""")


class ListedPerson(NamedTuple):
    row_numbers: tuple[int, ...]  # A student in two sections may have two rows.
    identity: Identity  # Its name has the surname first, if the list keeps the two apart.
    display_name: str  # This has the given name first.
    username: str  # Of an account on this site.
    team: str

    @property
    def row_number(self) -> int:
        return self.row_numbers[0]

    @property
    def label(self) -> str:
        return next(filter(None, (*self.identity[:-1], self.username, self.team)), "")

    def keys(self) -> dict[str, str]:
        own = {"username": self.username.lower()} if self.username else {}
        return self.identity.keys() | own

    def error(self) -> str:
        if self.username and not is_username(self.username):
            return f"The username “{self.username[:64]}” cannot be used. {USERNAME_RULE}"
        if max(len(self.display_name), len(self.team)) > MAX_NAME_LENGTH:
            return f"A name may have {MAX_NAME_LENGTH} characters."
        error = error_in(self.identity)
        return error[1] if error else ""


@dataclass
class PeopleList:
    people: list[ListedPerson] = field(default_factory=list)
    skipped: list[tuple[int, str]] = field(default_factory=list)  # Each row, and why.


def read_people(table: PeopleTable) -> PeopleList:
    """The caller checks each `error()` along with its own rules, to report all rows at once."""
    members = _checked_members(table)
    found, above, grouping = PeopleList(), "", table.grouping
    for number, cells in table.titles:  # Or names, if a later one looks like a header.
        title = one_line(" ".join(cells))[:60]
        found.skipped.append((number, f"“{title}” is above the header row."))
    for row in table.body:
        shared = {meaning: table.cell(row, meaning) for meaning in table.places.keys() - PERSONAL}
        is_empty = not (any(shared.values()) or table.names_someone(row))
        if row == table.points_row or (is_empty and table.is_from_canvas):
            continue
        if cause := _why_not_people(row, is_empty, shared):
            found.skipped.append((row.number, cause))
            continue
        if grouping and table.blanks == "above":
            above = shared[grouping] = shared[grouping] or above
        for own in list(_people_in(row, members, shared.get("members", ""))) or [{}]:
            person = _person(row.number, shared | own)
            if cause := _why_skipped(person, shared.get("role", ""), table.is_from_canvas):
                found.skipped.append((row.number, cause))
            else:
                found.people.append(person)
        if len(found.people) > MAX_PEOPLE:
            raise UserError(f"The list has too many people: the limit is {MAX_PEOPLE:,}.")
    if not found.people:
        raise UserError("The list has a header row, but nobody beneath it.")
    return found


def _checked_members(table: PeopleTable) -> list[dict[str, int]]:
    if not table.places:
        start = (
            "No header names a column that can be read"
            if table.header
            else "There is no header row"
        )
        raise UserError(
            f"{start}. Say what each column is. In a list of names, put quotation marks round a "
            "name with a comma."
        )
    # Such a row's cells may have shifted.
    cause = "It has more cells than the header row. Put quotation marks round text with a comma."
    width = len(table.header)
    if width and (bad := [(n, cause) for n, cells in table.body if any(cells[width:])]):
        raise BadRowsError(bad)
    if table.grouping == "team" and not table.blanks:
        cause = "Some rows have no team, as happens with merged cells. Say what that means."
        raise UserError(cause, field="blanks")
    return table.members()


def _why_not_people(row: Row, is_empty: bool, shared: Mapping[str, str]) -> str:
    first, *rest = filter(None, row.cells)
    is_summary = _SUMMARY.fullmatch(name_key(first)) and not shared.get("team")
    if is_summary and not any(re.match(r"[^=#]*?[^\W\d]", cell) for cell in rest):  # Only figures.
        return f"“{first[:60]}” sums up the other rows."
    return "It has nothing in the columns that are read." if is_empty else ""


def _people_in(row: Row, members: list[dict[str, int]], names: str) -> Iterator[dict[str, str]]:
    """`names` is a cell with several. Commas part them only if nothing else does."""
    for positions in members:
        cells = {meaning: row.cell(position) for meaning, position in positions.items()}
        if any(map(_text, cells.values())):
            yield cells
    for name in re.split(r"[;\n]" if re.search(r"[;\n]", names) else r",| and | & ", names):
        if _text(name):
            yield {"name": name}


def _person(row_number: int, typed: Mapping[str, str]) -> ListedPerson:
    cells = defaultdict(str, {column: _text(cell) for column, cell in typed.items()})
    whole = cells["name"]
    parts = _name_parts(whole, cells["first"], cells["last"])
    identity = Identity(
        name=", ".join(reversed(parts)),
        number=_id(cells["number"]),
        email=cells["email"].removeprefix("mailto:"),
        login=_id(cells["login"]),
        canvas_id=_id(cells["canvas_id"]),
        section=cells["section"],
    )
    display_name = whole if whole and whole not in parts else " ".join(parts)
    username = _id(cells["username"])
    return ListedPerson((row_number,), identity, display_name, username, cells["team"])


def _text(cell: str) -> str:
    text = one_line(cell)
    if kept := _KEPT_AS_TEXT.fullmatch(text):
        return kept[1] or kept[2] or ""
    return "" if name_key(text) in ("-", "n/a", "#n/a") else text


def _id(text: str) -> str:
    """Data tools write the id 12 as 12.0 in a column that has gaps. Brightspace writes #12."""
    return re.sub(r"^([0-9]+)[.,]00?$", r"\1", text.removeprefix("#"))


def _name_parts(whole: str, first: str, last: str) -> list[str]:
    """The given name first. Beside just one part, a column called “Name” may be the other."""
    if whole and bool(first) != bool(last) and (first or last) not in whole:
        return [first or whole, last or whole]
    return [whole] if whole and not (first and last) else [*filter(None, (first, last))]


def _why_skipped(each: ListedPerson, role: str, is_from_canvas: bool) -> str:
    if _TEACHING_ROLE.search(role.casefold()) and "student" not in role.casefold():
        return f"{each.label} has the role “{one_line(role)}”."
    login, has_its_name = each.identity.login, each.identity.name_words == ("student", "test")
    if is_from_canvas and (_TEST_LOGIN.match(login) if login else has_its_name):
        return "This is Canvas’s test student."
    return ""
