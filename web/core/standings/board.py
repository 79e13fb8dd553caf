"""One view of a contest, kept up to date a row at a time. It always equals a new one."""

from bisect import bisect_left, insort
from copy import copy
from itertools import takewhile

from web.core.standings.contest_data import ContestData, View, is_on_board
from web.core.standings.model import ZERO, Cell, Row
from web.core.standings.scoring import UNTRIED, score_row


class Column:
    """One problem's totals."""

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

    def copy(self) -> "Column":
        clone = copy(self)
        clone._solves, clone._waits = self._solves.copy(), self._waits.copy()
        return clone

    def replace(self, team_id: str, old: Cell, new: Cell) -> None:
        self.attempts += new.judged + new.pending - old.judged - old.pending
        self.pending += new.pending - old.pending
        self.tried_by += (new != UNTRIED) - (old != UNTRIED)
        self.score_sum += new.score - old.score
        _move(self._solves, team_id, old.solved_at_ms, new.solved_at_ms)
        _move(self._waits, team_id, old.pending_since_ms, new.pending_since_ms)


def _move(times: list[tuple[int, str]], who: str, old_ms: int | None, new_ms: int | None) -> None:
    if old_ms is not None:
        del times[bisect_left(times, (old_ms, who))]
    if new_ms is not None:
        insort(times, (new_ms, who))


class Board:
    def __init__(self, data: ContestData, view: View) -> None:
        self.data, self.view = data, view
        self.rows: dict[str, Row] = {}
        self.columns = [Column() for _ in data.rules.problems]
        for row in data.rows(view):
            self._replace(row.team.id, row)

    def copy(self, view: View) -> "Board":
        """A copy, in which the caller must refresh every cell that differs in the new view."""
        clone = copy(self)
        clone.view, clone.rows = view, self.rows.copy()
        clone.columns = [column.copy() for column in self.columns]
        return clone

    def refresh(self, team_id: str, *problem_ids: str) -> bool:
        """After a change to a team, or to these cells of theirs. Returns whether it shows."""
        data, view = self.data, self.view
        team, old = data.teams[team_id], self.rows.get(team_id)
        if not is_on_board(team):
            return self._replace(team_id, None)
        if old is None or not problem_ids:
            return self._replace(team_id, data.row(team, view))
        cells = tuple(
            data.cell(team, problem, view) if problem.id in problem_ids else cell
            for problem, cell in zip(data.rules.problems, old.cells, strict=True)
        )
        return self._replace(team_id, score_row(data.rules, team, cells))

    def _replace(self, team_id: str, new: Row | None) -> bool:
        old = self.rows.get(team_id)
        if new == old:
            return False
        for position, column in enumerate(self.columns):
            before, after = (row.cells[position] if row else UNTRIED for row in (old, new))
            if before is not after:
                column.replace(team_id, before, after)
        if new:
            self.rows[team_id] = new
        else:
            del self.rows[team_id]
        return True
