"""Ranked rows as a CLICS 2023-06 scoreboard."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from web.clics.times import absolute, relative
from web.core.standings.model import MINUTE_MS, BoardProblem, Cell, Row, Rules, Scoring
from web.core.standings.scoring import ranked

State = Mapping[str, datetime | None]


def scoreboard(
    rules: Rules, rows: Iterable[Row], starts_at: datetime, state: State, *, has_problems: bool
) -> dict[str, Any]:
    listed = ranked(rows)
    last_ms = max((latest_ms(row) for _, row in listed), default=0)
    rows_data = [{"rank": rank, **row_data(rules, row, has_problems)} for rank, row in listed]
    return {**head_data(starts_at, state, last_ms), "rows": rows_data}


def head_data(starts_at: datetime, state: State, last_ms: int) -> dict[str, Any]:
    """Its time is that of the last thing that it shows, so equal boards are equal documents."""
    time = max([starts_at + timedelta(milliseconds=last_ms), *filter(None, state.values())])
    return {
        "time": absolute(time),
        "contest_time": relative((time - starts_at) // timedelta(milliseconds=1)),
        "state": state_data(state),
    }


def latest_ms(row: Row) -> int:
    return max((cell.latest_ms for cell in row.cells), default=0)


def row_data(rules: Rules, row: Row, has_problems: bool) -> dict[str, Any]:
    """All but its rank, which depends on the other rows."""
    cells = zip(rules.problems, row.cells, strict=True)
    return {
        "team_id": row.team.id,
        "team_name": row.team.name,
        "score": _total(rules, row),
        "problems": [_cell(rules, problem, cell) for problem, cell in cells if has_problems],
    }


def state_data(state: State) -> dict[str, str | None]:
    return {name: absolute(time) if time else None for name, time in state.items()}


def _total(rules: Rules, row: Row) -> dict[str, Any]:
    if rules.scoring is Scoring.ICPC:
        last = row.last_solve_minute
        return {"num_solved": row.solved, "total_time": row.penalty_minutes, "time": last}
    rises = (cell.scored_at_ms // MINUTE_MS for cell in row.cells if cell.scored_at_ms is not None)
    return {"score": row.score, "time": max(rises, default=None)}


def _cell(rules: Rules, problem: BoardProblem, cell: Cell) -> dict[str, Any]:
    data: dict[str, Any] = {
        "problem_id": problem.id,
        "num_judged": cell.judged,
        "num_pending": cell.pending,
    }
    if rules.scoring is Scoring.ICPC:
        data["solved"], at_ms = cell.solved_at_ms is not None, cell.solved_at_ms
    else:
        data["score"], at_ms = cell.score, cell.scored_at_ms
    if at_ms is not None:
        data["time"] = at_ms // MINUTE_MS
    return data
