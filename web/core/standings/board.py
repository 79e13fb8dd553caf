"""One view of a field, kept up to date a row at a time. It always equals a new one."""

from bisect import bisect_left, insort
from copy import copy
from itertools import takewhile

from web.core.standings.contest_data import ContestData, View, is_on_board
from web.core.standings.model import ZERO, Cell, Row
from web.core.standings.scoring import UNTRIED, score_row


class Column:
    """One task's totals."""

    def __init__(self) -> None:
        self.attempts = self.pending = self.tried_by = 0
        self.score_sum = ZERO
        self._solves: list[tuple[int, str]] = []
        self._waits: list[tuple[int, str]] = []

    @property
    def solved_by(self) -> int:
        return len(self._solves)

    @property
    def first_solve_ms(self) -> int | None:
        return self._solves[0][0] if self._solves else None

    def first_solvers(self) -> list[str]:
        """Nobody, while an earlier attempt of someone else's may yet be accepted."""
        first_ms = self.first_solve_ms
        if first_ms is None:
            return []
        firsts = [who for _, who in takewhile(lambda solve: solve[0] == first_ms, self._solves)]
        earlier = takewhile(lambda wait: wait[0] < first_ms, self._waits)
        return firsts if all(who in firsts for _, who in earlier) else []

    def twin(self) -> "Column":
        twin = copy(self)
        twin._solves, twin._waits = self._solves.copy(), self._waits.copy()
        return twin

    def replace(self, entrant_id: str, old: Cell, new: Cell) -> None:
        self.attempts += new.judged + new.pending - old.judged - old.pending
        self.pending += new.pending - old.pending
        self.tried_by += (new != UNTRIED) - (old != UNTRIED)
        self.score_sum += new.score - old.score
        _move(self._solves, entrant_id, old.solved_at_ms, new.solved_at_ms)
        _move(self._waits, entrant_id, old.pending_since_ms, new.pending_since_ms)


def _move(times: list[tuple[int, str]], who: str, old_ms: int | None, new_ms: int | None) -> None:
    if old_ms is not None:
        del times[bisect_left(times, (old_ms, who))]
    if new_ms is not None:
        insort(times, (new_ms, who))


class Board:
    def __init__(self, field: ContestData, view: View) -> None:
        self.field, self.view = field, view
        self.rows: dict[str, Row] = {}
        self.columns = [Column() for _ in field.rules.tasks]
        for row in field.rows(view):
            self._replace(row.entrant.id, row)

    def twin(self, view: View) -> "Board":
        """A copy, in which the caller must refresh every cell that differs in the new view."""
        twin = copy(self)
        twin.view, twin.rows = view, self.rows.copy()
        twin.columns = [column.twin() for column in self.columns]
        return twin

    def refresh(self, entrant_id: str, *task_ids: str) -> bool:
        """After a change to an entrant, or to these cells of theirs. Returns whether it shows."""
        field, view = self.field, self.view
        entrant, old = field.entrants[entrant_id], self.rows.get(entrant_id)
        if not is_on_board(entrant):
            return self._replace(entrant_id, None)
        if old is None or not task_ids:
            return self._replace(entrant_id, field.row(entrant, view))
        cells = tuple(
            field.cell(entrant, task, view) if task.id in task_ids else cell
            for task, cell in zip(field.rules.tasks, old.cells, strict=True)
        )
        return self._replace(entrant_id, score_row(field.rules, entrant, cells))

    def _replace(self, entrant_id: str, new: Row | None) -> bool:
        old = self.rows.get(entrant_id)
        if new == old:
            return False
        for place, column in enumerate(self.columns):
            before, after = (row.cells[place] if row else UNTRIED for row in (old, new))
            if before is not after:
                column.replace(entrant_id, before, after)
        if new:
            self.rows[entrant_id] = new
        else:
            del self.rows[entrant_id]
        return True
