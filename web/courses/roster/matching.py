"""Which of a course's people each row of a file means. An ambiguous row is an error."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from web.accounts.people.identity import LABELS
from web.accounts.people.reading import ListedPerson
from web.core.spreadsheets.columns import BadRowsError
from web.courses.tables import Enrolment


class Match(NamedTuple):
    listed: ListedPerson
    person: Enrolment | None
    is_by_name: bool = False


class _AmbiguousRowError(Exception):
    pass


def match_rows(rows: Sequence[ListedPerson], people: Sequence[Enrolment]) -> list[Match]:
    """Ids decide. A name does only where no id is shared, and none disagrees."""
    index = _Index(people)
    matches: dict[int, Match] = {}
    rows_of: dict[Enrolment, int] = {}
    bad_rows = []
    for is_by_name in (False, True):
        known = set(rows_of)
        for listed in rows:
            if is_by_name and (
                listed.row_number not in matches or matches[listed.row_number].person
            ):
                continue
            try:
                person = index.by_name(listed, known) if is_by_name else index.by_keys(listed)
                if person and rows_of.setdefault(person, listed.row_number) != listed.row_number:
                    name = person.name
                    raise _AmbiguousRowError(
                        f"It and row {rows_of[person]} both seem to mean {name}."
                    )
                matches[listed.row_number] = Match(listed, person, is_by_name and bool(person))
            except _AmbiguousRowError as error:
                bad_rows.append((listed.row_number, str(error)))
    if bad_rows:
        raise BadRowsError(bad_rows)
    return list(matches.values())


def has_lost_zeros(field: str, known: str, given: str) -> bool:
    """As when a spreadsheet took an id for a number."""
    return field in ("number", "login") and given.isdigit() and known == given.zfill(len(known))


class _Index:
    def __init__(self, people: Sequence[Enrolment]) -> None:
        self._by_key: dict[tuple[str, str], Enrolment] = {}
        self._by_name = defaultdict(list)
        self._by_bare_number = defaultdict(list)
        for person in people:
            keys = person.identity.keys() | {"username": person.user.username_key}
            self._by_key |= dict.fromkeys(keys.items(), person)
            self._by_name[person.identity.name_words].append(person)
            if (number := keys.get("number", "")).isdigit():
                self._by_bare_number[number.lstrip("0")].append(person)

    def by_keys(self, listed: ListedPerson) -> Enrolment | None:
        keys = listed.keys()
        found = {field: self._by_key.get((field, key)) for field, key in keys.items()}
        if "username" in keys:  # The account has another name if that one was taken.
            found["username"] = self._by_key.get(("login", keys["username"])) or found["username"]
        hits = {field: person for field, person in found.items() if person}
        if not hits:
            return self._by_number_with_zeros(listed)
        (field, person), *others = hits.items()
        for other_field, other in others:
            if other != person:
                raise _AmbiguousRowError(
                    f"Its {_label(field)} is that of {person.name}, but its "
                    f"{_label(other_field)} is that of {other.name}."
                )
        differing = _differing(listed, person)
        if differing and listed.identity.name_words != person.identity.name_words and not others:
            raise _AmbiguousRowError(
                f"Its {_label(field)} is that of {person.name}, but neither its name nor "
                f"its {_label(differing[0])} is. Correct the file, or that student."
            )
        return person

    def by_name(self, listed: ListedPerson, known: set[Enrolment]) -> Enrolment | None:
        namesakes = list(self._by_name.get(listed.identity.name_words, ()))
        for text in (listed.identity.login, listed.identity.email):
            # Someone who joined by code may have no more than a username to be known by.
            person = self._by_key.get(("username", text.lower()))
            if person and not person.made_account and person not in namesakes:
                namesakes.append(person)
        found = [each for each in namesakes if each not in known and not _differing(listed, each)]
        if len(found) > 1:
            raise _AmbiguousRowError(
                f"{len(found)} people in the course could be {listed.label}, and no id in the row "
                "tells which."
            )
        return found[0] if found else None

    def _by_number_with_zeros(self, listed: ListedPerson) -> Enrolment | None:
        number = listed.identity.number
        alike = self._by_bare_number.get(number.lstrip("0"), ()) if number.isdigit() else ()
        for person in alike:
            if person.identity.name_words == listed.identity.name_words:
                return person
        if alike:
            other = alike[0]
            raise _AmbiguousRowError(
                f"The student id {number} differs only by leading zeros from {other.number}, "
                f"which is that of {other.name}."
            )
        return None


def _differing(listed: ListedPerson, person: Enrolment) -> list[str]:
    known = person.identity.keys()
    return [
        field
        for field, key in listed.identity.keys().items()
        if known.get(field, key) != key and not has_lost_zeros(field, known[field], key)
    ]


def _label(field: str) -> str:
    return LABELS.get(field, field)
