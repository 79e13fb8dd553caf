"""How a board came to be: an entrant's climb, and the reveal of the freeze."""

from bisect import insort
from collections.abc import Iterator
from typing import NamedTuple

from web.core.standings.contest_data import ContestData, View
from web.core.standings.model import Entrant, Row
from web.core.standings.scoring import UNTRIED, listing_order, score_cell, score_row


class Step(NamedTuple):
    row: Row  # As it is after the step.
    place: int | None  # Of the cell that was opened. None: the row is settled where it stands.


def progress(field: ContestData, entrant: Entrant, view: View) -> list[tuple[int, Row]]:
    """The row at each time that its standing rose."""
    rules, events = field.rules, []
    for place, task in enumerate(rules.tasks):
        attempts = field.attempts(entrant, task, view)
        for count, attempt in enumerate(attempts, 1):
            events.append((attempt.at_ms, place, count, score_cell(rules, task, attempts[:count])))
    cells = [UNTRIED] * len(rules.tasks)
    key, rises = score_row(rules, entrant, tuple(cells)).key, []
    for at_ms, place, _, cell in sorted(events):
        cells[place] = cell
        row = score_row(rules, entrant, tuple(cells))
        if row.key != key:
            key = row.key
            rises.append((at_ms, row))
    return rises


def resolve(field: ContestData) -> Iterator[Step]:
    """From the frozen board to the true one: always the lowest open row, from left to right."""
    final = {row.entrant.id: row for row in field.rows(View())}
    unsettled = sorted(field.rows(View(is_frozen=True)), key=listing_order)
    while unsettled:
        row = unsettled.pop()
        truth = final[row.entrant.id].cells
        place = next((n for n, cell in enumerate(row.cells) if cell != truth[n]), None)
        if place is not None:
            cells = (*row.cells[:place], truth[place], *row.cells[place + 1 :])
            row = score_row(field.rules, row.entrant, cells)
            insort(unsettled, row, key=listing_order)
        yield Step(row, place)
