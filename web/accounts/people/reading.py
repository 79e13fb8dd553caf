"""Reads the people out of a table: bare names, columns, or a Canvas or Moodle export as it is."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from web.accounts.people.identity import Identity, error_in
from web.accounts.users import USERNAME_RULE, is_username
from web.core.errors import UserError
from web.core.names import MAX_NAME_LENGTH, name_key, one_line
from web.core.spreadsheets.columns import Record, find_header, find_records

MAX_PEOPLE = 5000
_COMMON_COLUMNS: dict[str, tuple[str, ...]] = {
    "name": ("name", "names", "full name", "student name", "display name", "sortable name"),
    "student": ("student", "students", "contestant", "participant"),
    "first": (
        *("first name", "given name", "given names", "forename", "first"),
        *("vorname", "prénom", "nombre"),
    ),
    "last": (
        *("last name", "surname", "family name", "last"),
        *("nachname", "nom", "nom de famille", "apellido(s)"),
    ),
    "sis_login": ("sis login id",),
}
# Each kind of list reads only the columns that it has a use for, so that no other can be at fault.
ROSTER_COLUMNS = _COMMON_COLUMNS | {
    "number": (
        *("student id", "student number", "student no", "id number", "matriculation number"),
        *("matrikelnummer", "id-nummer", "numéro d’identification", "número de id"),
    ),
    "id": ("id",),
    "sis_id": ("sis user id", "sis id"),
    "login": ("login", "login id", "netid"),
    "email": (
        *("email", "email address", "mail", "student email"),
        *("e-mail-adresse", "adresse de courriel", "dirección de correo"),
    ),
    "username": ("username",),
    "section": ("section", "sections"),
    "group": ("group", "groups"),
    "role": ("role", "roles"),
}
TEAM_COLUMNS = _COMMON_COLUMNS | {
    "username": ("username", "usernames", "user", "login", "account", "handle"),
    "team": ("team", "teams", "team name"),
    "group": ("group", "school", "class", "institution", "university", "affiliation", "section"),
}
POINTS_ROW = "points possible"
_TEACHING_ROLE = re.compile(
    r"\b(teacher|lecturer|instructor|professor|assistant|ta|tutor|designer|observer|manager)\b"
)
# Canvas's “Student View” has this name, and 40 hexadecimal digits for a login.
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
# How spreadsheets, and our own exports, keep text from being taken for a number or a formula.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([0-9]+|[=+\-@].*)""")
_FENCE = re.compile(r"(```+|~~~+) ?\w*")  # Markdown's, round a list that was copied from a message.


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
    points_row_number: int | None = None  # Canvas's “Points Possible”.
    is_from_canvas: bool = False


def read_people(rows: Sequence[Sequence[str]], columns: Mapping[str, Sequence[str]]) -> PeopleList:
    """The caller checks each `error()` along with its own rules, to report all rows at once."""
    rows = [[] if _FENCE.fullmatch("".join(row).strip()) else row for row in rows]
    records = find_records(rows, columns)
    cells_by_row = {
        record.row_number: defaultdict(str, record.cells)
        for record in (_bare_names(rows) if records is None else records)
    }
    found = PeopleList()
    header_number, _ = find_header(rows, columns) or (1, {})
    for number, row in enumerate(rows[: header_number - 1], 1):
        if title := one_line(" ".join(row)):  # Or a name, if a later one looks like a header.
            found.skipped.append((number, f"“{title[:60]}” is above the header row."))
    for number, cells in cells_by_row.items():
        if POINTS_ROW in (name_key(cells["student"]), name_key(cells["last"])):
            found.points_row_number = number
        found.is_from_canvas |= bool(found.points_row_number or cells["sis_login"])
    for number, cells in cells_by_row.items():
        is_canvas_note = found.is_from_canvas and not any(cells.values())
        if is_canvas_note or number == found.points_row_number:
            continue
        person = _person(number, cells, found.is_from_canvas)
        if cause := _why_skipped(person, cells["role"]):
            found.skipped.append((number, cause))
        else:
            found.people.append(person)
    if not found.people:
        raise UserError("The list has a header row, but nobody beneath it.")
    if len(found.people) > MAX_PEOPLE:
        raise UserError(f"The list has {len(found.people):,} people; the limit is {MAX_PEOPLE:,}.")
    return found


def _bare_names(rows: Sequence[Sequence[str]]) -> list[Record]:
    filled = [(n, [cell for cell in row if name_key(cell)]) for n, row in enumerate(rows, 1)]
    if number := next((n for n, cells in filled if len(cells) > 1), None):
        raise UserError(
            f"Row {number} has several columns, but no header row says what they are. Add one, "
            "such as: Name, Username, Section. Put quotation marks round a name with a comma."
        )
    return [Record(n, {"name": cells[0]}) for n, cells in filled if cells]


def _person(row_number: int, typed: Mapping[str, str], is_from_canvas: bool) -> ListedPerson:
    cells = defaultdict(str, {column: _text(cell) for column, cell in typed.items()})
    whole = cells["name"] or cells["student"]
    parts = _name_parts(whole, cells["first"], cells["last"])
    number = cells["number"] or cells["sis_id"] or ("" if is_from_canvas else cells["id"])
    identity = Identity(
        name=", ".join(reversed(parts)),
        number=_whole(number),
        email=cells["email"].removeprefix("mailto:"),
        login=_whole(cells["sis_login"] or cells["login"]),
        canvas_id=_whole(cells["id"]) if is_from_canvas else "",
        section=cells["section"] or cells["group"],
    )
    display_name = whole if whole and whole not in parts else " ".join(parts)
    return ListedPerson((row_number,), identity, display_name, cells["username"], cells["team"])


def _text(cell: str) -> str:
    text = one_line(cell)
    if kept := _KEPT_AS_TEXT.fullmatch(text):
        return kept[1] or kept[2] or ""
    return "" if name_key(text) in ("-", "n/a", "#n/a") else text


def _whole(text: str) -> str:
    """Data tools write the id 12 as 12.0 in a column that has gaps."""
    return re.sub(r"^([0-9]+)\.0$", r"\1", text)


def _name_parts(whole: str, first: str, last: str) -> list[str]:
    """The given name first. Beside just one part, a column called “Name” may be the other."""
    if whole and bool(first) != bool(last) and (first or last) not in whole:
        return [first or whole, last or whole]
    return [whole] if whole and not (first and last) else [*filter(None, (first, last))]


def _why_skipped(each: ListedPerson, role: str) -> str:
    if _TEACHING_ROLE.search(role.casefold()) and "student" not in role.casefold():
        return f"{each.label} has the role “{one_line(role)}”."
    if each.identity.name_words == ("student", "test") and _TEST_LOGIN.match(each.identity.login):
        return "This is Canvas’s test student."
    return ""
