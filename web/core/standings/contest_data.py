"""Everyone in a contest and all that they sent, from which any view of it is worked out."""

from collections.abc import Iterator
from typing import NamedTuple

from web.core.standings.model import (
    Attempt,
    BoardProblem,
    Cell,
    Entrant,
    Outcome,
    ParticipantKind,
    Row,
    Rules,
)
from web.core.standings.scoring import UNTRIED, score_cell, score_row


class View(NamedTuple):
    is_frozen: bool = False  # Attempts from the freeze on are pending, whatever became of them.
    before_ms: int | None = None  # Later attempts have not happened yet.


class ContestData:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.entrants: dict[str, Entrant] = {}
        self._attempts: dict[tuple[str, str], dict[int, Attempt]] = {}

    def enter(self, entrant: Entrant) -> None:
        self.entrants[entrant.id] = entrant

    def record(self, attempt: Attempt) -> None:
        """Replaces the entrant's attempt with the same number."""
        of_cell = self._attempts.setdefault((attempt.entrant_id, attempt.task_id), {})
        of_cell[attempt.number] = attempt

    def forget(self, attempt: Attempt) -> None:
        self._attempts.get((attempt.entrant_id, attempt.task_id), {}).pop(attempt.number, None)

    def attempts(self, entrant: Entrant, task: BoardProblem, view: View) -> list[Attempt]:
        """Those that count, in order, as the view shows them."""
        end_ms = self.rules.duration_ms + entrant.extra_ms
        if view.before_ms is not None:
            end_ms = min(end_ms, view.before_ms)
        freeze_ms = self.rules.freeze_ms if view.is_frozen else None
        return [
            attempt
            if freeze_ms is None or attempt.at_ms < freeze_ms
            else Attempt(*attempt[:4], Outcome.PENDING)
            for attempt in sorted(self._attempts.get((entrant.id, task.id), {}).values())
            if 0 <= attempt.at_ms < end_ms
        ]

    def cell(self, entrant: Entrant, task: BoardProblem, view: View) -> Cell:
        if (entrant.id, task.id) not in self._attempts:
            return UNTRIED
        return score_cell(self.rules, task, self.attempts(entrant, task, view))

    def row(self, entrant: Entrant, view: View) -> Row:
        cells = tuple(self.cell(entrant, task, view) for task in self.rules.tasks)
        return score_row(self.rules, entrant, cells)

    def rows(self, view: View) -> Iterator[Row]:
        """Of everyone on the board, in no order."""
        return (self.row(each, view) for each in self.entrants.values() if is_on_board(each))


def is_on_board(entrant: Entrant) -> bool:
    return entrant.is_ranked and entrant.kind is not ParticipantKind.VIRTUAL
