"""How a board came to be: a team's progress, and the resolver's steps."""

from bisect import insort
from collections.abc import Iterator
from typing import NamedTuple

from web.core.standings.contest_data import ContestData, View
from web.core.standings.model import Row, Team
from web.core.standings.scoring import UNTRIED, listing_order, score_cell, score_row


class Step(NamedTuple):
    row: Row  # As it is after the step.
    position: int | None  # Of the cell that was opened. None: the row is settled where it stands.


def progress(data: ContestData, team: Team, view: View) -> list[tuple[int, Row]]:
    """The row at each time that its standing rose."""
    rules, events = data.rules, []
    for position, problem in enumerate(rules.problems):
        attempts = data.attempts(team, problem, view)
        for count, attempt in enumerate(attempts, 1):
            cell = score_cell(rules, problem, attempts[:count])
            events.append((attempt.at_ms, position, count, cell))
    cells = [UNTRIED] * len(rules.problems)
    key, rises = score_row(rules, team, tuple(cells)).key, []
    for at_ms, position, _, cell in sorted(events):
        cells[position] = cell
        row = score_row(rules, team, tuple(cells))
        if row.key != key:
            key = row.key
            rises.append((at_ms, row))
    return rises


def resolve(data: ContestData) -> Iterator[Step]:
    """From the frozen board to the true one: always the lowest open row, from left to right."""
    final = {row.team.id: row for row in data.rows(View())}
    unsettled = sorted(data.rows(View(is_frozen=True)), key=listing_order)
    while unsettled:
        row = unsettled.pop()
        truth = final[row.team.id].cells
        position = next((n for n, cell in enumerate(row.cells) if cell != truth[n]), None)
        if position is not None:
            cells = (*row.cells[:position], truth[position], *row.cells[position + 1 :])
            row = score_row(data.rules, row.team, cells)
            insort(unsettled, row, key=listing_order)
        yield Step(row, position)
