"""What a course asks of a list of people: that ids, or else names, tell them apart."""

from web.accounts.people.identity import LABELS
from web.accounts.people.reading import ListedPerson, PeopleList, read_people
from web.accounts.people.table import PeopleTable
from web.core.spreadsheets.columns import BadRowsError


def read_roster(table: PeopleTable) -> PeopleList:
    """Raises `BadRowsError` with every row that is at fault."""
    roster = read_people(table)
    goes_by_keys = any(each.keys() for each in roster.people)
    causes = {each.row_number: _error(each, goes_by_keys) for each in roster.people}
    roster.people = _distinct(roster.people, causes)
    return roster


def read_gradebook_rows(table: PeopleTable) -> PeopleList:
    """A row that cannot be a student's is left out. Raises `BadRowsError` if two could be one's."""
    found = read_people(table)
    causes = {each.row_number: _error(each, goes_by_keys=False) for each in found.people}
    found.skipped += [(number, cause) for number, cause in causes.items() if cause]
    found.people = _distinct([each for each in found.people if not causes[each.row_number]], causes)
    return found


def _distinct(listed: list[ListedPerson], causes: dict[int, str]) -> list[ListedPerson]:
    """`causes` says what else is wrong with each row, if anything."""
    bad_rows, students = [], dict[int, ListedPerson]()
    first_rows: dict[tuple[str, str], int] = {}
    for each in listed:
        keys = [*each.keys().items()] or [("name", " ".join(each.identity.name_words))]
        shared = next((key for key in keys if key in first_rows), None)
        if cause := causes[each.row_number]:
            bad_rows.append((each.row_number, cause))
        elif shared is None:
            students[each.row_number] = each
            first_rows |= dict.fromkeys(keys, each.row_number)
        elif merged := _merged(first := students[first_rows[shared]], each):
            students[first.row_number] = merged
        else:
            what = LABELS.get(shared[0], shared[0])
            advice = "but differs otherwise" if each.keys() else "so add a column of ids"
            bad_rows.append(
                (each.row_number, f"Row {first.row_number} has this {what} too, {advice}.")
            )
    if bad_rows:
        raise BadRowsError(bad_rows)
    return list(students.values())


def _error(each: ListedPerson, goes_by_keys: bool) -> str:
    if not each.label:
        return "It has no name, student id, email address or username."
    if goes_by_keys and not each.keys():
        return f"“{each.label[:60]}” has no student id, email address or username, as others do."
    return each.error()


def _merged(first: ListedPerson, again: ListedPerson) -> ListedPerson | None:
    if not first.keys() or first.keys() != again.keys():
        return None
    if first.identity.name_words != again.identity.name_words:
        return None
    sections = dict.fromkeys(filter(None, first.identity.section.split("; ")))
    section = "; ".join(filter(None, sections | {again.identity.section: None}))
    identity = first.identity._replace(section=section)
    return first._replace(row_numbers=first.row_numbers + again.row_numbers, identity=identity)
