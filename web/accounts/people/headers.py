"""What the columns of a list of people can be, and the headers that people give them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from web.core.spreadsheets.columns import header_key

# If a table has several headers with one meaning, the one that comes first here is read.
_HEADERS = {
    "name": (
        *("name", "names", "full name", "student name", "display name", "sortable name"),
        *("student", "students", "contestant", "participant", "name and surname"),
        *("vollständiger name", "nom complet", "nombre completo", "姓名", "фио"),
    ),
    "first": (
        *("first name", "given name", "given names", "forename", "first"),
        *("vorname", "prénom", "nombre", "имя"),
    ),
    "last": (
        *("last name", "surname", "family name", "last"),
        *("nachname", "familienname", "nom", "nom de famille", "apellido(s)", "фамилия"),
    ),
    "number": (
        *("student id", "student number", "student no", "student id number", "id number"),
        *("matriculation number", "matriculation no", "registration number", "roll number"),
        *("roll no", "matrikelnummer", "matrikelnr", "matr nr", "id-nummer", "学号"),
        *("numéro d’identification", "numéro étudiant", "número de id", "orgdefinedid"),
        *("sis user id", "sis id", "id"),
    ),
    "login": ("sis login id", "login", "login id", "netid"),
    "email": (
        *("email", "email address", "mail", "student email"),
        *("e-mail-adresse", "adresse de courriel", "dirección de correo"),
    ),
    "username": ("username", "usernames"),
    "section": ("section", "sections", "group", "groups", "gruppe", "gruppen"),
    "role": ("role", "roles", "rolle", "rollen"),
    "team": ("team", "teams", "team name", "name of the team", "name of your team"),
    "members": ("members", "team members", "member names", "names of the members"),
}
_CANVAS_HEADERS = ("sisuserid", "sisloginid")
_ASKING = re.compile(r"(?i)^\W*(what is )?your |\(.*\)")  # As in Google Forms.
_MEMBER = re.compile(
    r"(?i)\b(team ?)?(member|player|contestant|participant|student|mitglied|captain|leader)"
    r"(?![a-z])(['’]s)?|\b(of|the)\b|[0-9]+(st|nd|rd|th)?"
)
PERSONAL = ("name", "first", "last", "username", "login")  # A team's row has these for each member.


class ListKind(NamedTuple):
    """It reads only the columns that it has a use for, so that no other can be at fault."""

    labels: Mapping[str, str]  # By meaning.
    headers: Mapping[str, Sequence[str]] = _HEADERS

    @property
    def meanings(self) -> dict[str, str]:
        """By the key of a header, in order of preference."""
        return {header_key(h): meaning for meaning, own in self.headers.items() for h in own}


_NAMES = {"name": "Full name", "first": "First name", "last": "Last name"}
_SHARED = {"username": "Username on this site", "login": "Login elsewhere", "role": "Role"}
ROSTER = ListKind(
    _NAMES
    | {"number": "Student id", "canvas_id": "Canvas id", "email": "Email", "section": "Section"}
    | _SHARED
)
TEAM_LIST = ListKind(
    _NAMES | {"team": "Team", "members": "Several members", "section": "Group"} | _SHARED,
    _HEADERS
    | {
        "username": (*_HEADERS["username"], "user", "account", "handle"),
        "section": (
            *("group", "school", "class", "institution", "university", "affiliation"),
            *_HEADERS["section"][:2],
        ),
    },
)


def plain_header(header: str) -> str:
    return header_key(_ASKING.sub("", header)) or header_key(header)


def has_canvas_headers(header: Sequence[str]) -> bool:
    return any(header_key(cell) in _CANVAS_HEADERS for cell in header)


def guess_meanings(header: Sequence[str], kind: ListKind, is_from_canvas: bool) -> dict[int, str]:
    """By position. Only the columns of a team's members can have the same meaning."""
    known = kind.meanings | ({"id": "canvas_id"} if is_from_canvas else {})
    ranks = {key: rank for rank, key in enumerate(known)}
    keys = [key if (key := header_key(cell)) in known else plain_header(cell) for cell in header]
    best: dict[str, str] = {}
    for key in sorted(ranks.keys() & keys, key=ranks.__getitem__):
        best.setdefault(known[key], key)
    found: dict[int, str] = {}
    for position, (cell, key) in enumerate(zip(header, keys, strict=True)):
        meaning = known.get(key, "")
        if "team" in kind.labels and not meaning and _MEMBER.search(cell):
            rest = plain_header(_MEMBER.sub("", cell).strip(" .:#-"))
            if (own := known.get(rest or "name")) in PERSONAL and re.search(r"[^\W\d]", cell):
                found[position] = own
        elif meaning in kind.labels and best[meaning] == key:
            may_repeat = meaning in PERSONAL and "team" in best and "team" in kind.labels
            if may_repeat or meaning not in found.values():
                found[position] = meaning
    return found
