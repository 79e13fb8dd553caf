"""Reads the students out of a table: a plain list, or a Canvas or Moodle export as it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from web.accounts.users import USERNAME_RULE, is_username
from web.core.errors import UserError
from web.core.names import name_key, one_line
from web.core.spreadsheets.columns import Record, RowFaultsError, find_records
from web.courses.roster.identity import LABELS, Identity, fault_in
from web.courses.roster.people import MAX_PEOPLE

HEADERS = {
    "name": ("name", "names", "full name", "student name", "display name", "sortable name"),
    "student": ("student", "students"),
    "first": (
        *("first name", "given name", "given names", "forename", "first"),
        *("vorname", "prénom", "nombre"),
    ),
    "last": (
        *("last name", "surname", "family name", "last"),
        *("nachname", "nom", "nom de famille", "apellido(s)"),
    ),
    "number": (
        *("student id", "student number", "student no", "id number", "matriculation number"),
        *("matrikelnummer", "id-nummer", "numéro d’identification", "número de id"),
    ),
    "id": ("id",),
    "sis_id": ("sis user id", "sis id"),
    "sis_login": ("sis login id",),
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
POINTS_ROW = "points possible"
_TEACHING_ROLE = re.compile(
    r"\b(teacher|lecturer|instructor|professor|assistant|ta|tutor|designer|observer|manager)\b"
)
# Canvas's “Student View” has this name, and 40 hexadecimal digits for a login.
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
# How spreadsheets, and our own exports, keep text from being taken for a number or a formula.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([0-9]+|[=+\-@].*)""")


class RosterRow(NamedTuple):
    row_numbers: tuple[int, ...]  # A student in two sections may have two rows.
    identity: Identity
    username: str  # Of an account on this site.

    @property
    def row_number(self) -> int:
        return self.row_numbers[0]

    @property
    def label(self) -> str:
        return next(filter(None, (*self.identity[:-1], self.username)), "")

    def keys(self) -> dict[str, str]:
        own = {"username": self.username.lower()} if self.username else {}
        return self.identity.keys() | own


@dataclass
class Roster:
    students: list[RosterRow] = field(default_factory=list)
    skipped: list[tuple[int, str]] = field(default_factory=list)  # Each row, and why.
    points_row_number: int | None = None  # Canvas's “Points Possible”.
    is_from_canvas: bool = False


def read_roster(rows: Sequence[Sequence[str]]) -> Roster:
    """Raises `RowFaultsError` with every row that is at fault."""
    records = find_records(rows, HEADERS)
    if records is None:
        raise UserError(
            "No header row says what the columns are. Add one, from: Name (or First name and "
            "Last name), Student ID, Email, Username, Section."
        )
    roster, listed = Roster(), []
    for record in records:
        if POINTS_ROW in (name_key(record.cells[name]) for name in ("student", "last")):
            roster.points_row_number = record.row_number
    roster.is_from_canvas = roster.points_row_number is not None or any(
        record.cells["sis_login"] for record in records
    )
    for record in records:
        each = _listed(record, roster.is_from_canvas)
        is_canvas_note = roster.is_from_canvas and not any(record.cells.values())
        if is_canvas_note or record.row_number == roster.points_row_number:
            continue
        if cause := _why_no_student(each, record.cells["role"]):
            roster.skipped.append((record.row_number, cause))
        else:
            listed.append(each)
    if not listed:
        raise UserError("The file has a header row, but no student beneath it.")
    if len(listed) > MAX_PEOPLE:
        raise UserError(f"The file has {len(listed):,} students; the limit is {MAX_PEOPLE:,}.")
    roster.students = _checked(listed)
    return roster


def _listed(record: Record, is_from_canvas: bool) -> RosterRow:
    cells = {name: _text(cell) for name, cell in record.cells.items()}
    number = cells["number"] or cells["sis_id"] or ("" if is_from_canvas else cells["id"])
    identity = Identity(
        name=_name(cells["name"] or cells["student"], cells["first"], cells["last"]),
        number=_whole(number),
        email=cells["email"].removeprefix("mailto:"),
        login=_whole(cells["sis_login"] or cells["login"]),
        canvas_id=_whole(cells["id"]) if is_from_canvas else "",
        section=cells["section"] or cells["group"],
    )
    return RosterRow((record.row_number,), identity, cells["username"])


def _text(cell: str) -> str:
    text = one_line(cell)
    if kept := _KEPT_AS_TEXT.fullmatch(text):
        return kept[1] or kept[2] or ""
    return "" if name_key(text) in ("-", "n/a", "#n/a") else text


def _whole(text: str) -> str:
    """Data tools write the id 12 as 12.0 in a column that has gaps."""
    return re.sub(r"^([0-9]+)\.0$", r"\1", text)


def _name(whole: str, first: str, last: str) -> str:
    """Beside just one of the parts, a column called “Name” may be the other part."""
    if whole and bool(first) != bool(last) and (first or last) not in whole:
        first, last = first or whole, last or whole
    elif whole and not (first and last):
        return whole
    return ", ".join(filter(None, (last, first)))


def _why_no_student(each: RosterRow, role: str) -> str:
    if _TEACHING_ROLE.search(role.casefold()) and "student" not in role.casefold():
        return f"{each.label} has the role “{one_line(role)}”."
    if each.identity.name_words == ("student", "test") and _TEST_LOGIN.match(each.identity.login):
        return "This is Canvas’s test student."
    return ""


def _checked(listed: list[RosterRow]) -> list[RosterRow]:
    goes_by_keys = any(each.keys() for each in listed)
    faults, students = [], dict[int, RosterRow]()
    first_rows: dict[tuple[str, str], int] = {}
    for each in listed:
        keys = [*each.keys().items()] or [("name", " ".join(each.identity.name_words))]
        shared = next((key for key in keys if key in first_rows), None)
        if cause := _fault(each, goes_by_keys):
            faults.append((each.row_number, cause))
        elif shared is None:
            students[each.row_number] = each
            first_rows |= dict.fromkeys(keys, each.row_number)
        elif merged := _merged(first := students[first_rows[shared]], each):
            students[first.row_number] = merged
        else:
            what = LABELS.get(shared[0], shared[0])
            advice = "but differs otherwise" if goes_by_keys else "so add a column of ids"
            faults.append(
                (each.row_number, f"Row {first.row_number} has this {what} too, {advice}.")
            )
    if faults:
        raise RowFaultsError(faults)
    return list(students.values())


def _fault(each: RosterRow, goes_by_keys: bool) -> str:
    if not each.label:
        return "It has no name, student id, email address or username."
    if goes_by_keys and not each.keys():
        return f"“{each.label[:60]}” has no student id, email address or username, as others do."
    if each.username and not is_username(each.username):
        return f"The username “{each.username[:64]}” cannot be used. {USERNAME_RULE}"
    fault = fault_in(each.identity)
    return fault[1] if fault else ""


def _merged(first: RosterRow, again: RosterRow) -> RosterRow | None:
    if not first.keys() or first.keys() != again.keys():
        return None
    if first.identity.name_words != again.identity.name_words:
        return None
    sections = dict.fromkeys(filter(None, first.identity.section.split("; ")))
    section = "; ".join(filter(None, sections | {again.identity.section: None}))
    identity = first.identity._replace(section=section)
    return RosterRow(first.row_numbers + again.row_numbers, identity, first.username)
