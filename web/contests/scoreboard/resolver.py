"""The steps that the resolver page plays, from the frozen scoreboard to the true one."""

from typing import Any

from web.contests.scoreboard.cache import cell_data, to_json
from web.contests.scoreboard.live import LiveContest
from web.core.standings.contest_data import View
from web.core.standings.history import Step, resolve


def resolver_json(live: LiveContest) -> str:
    frozen, true = live.scoreboard(View(is_frozen=True)), live.scoreboard(View())

    def write() -> str:
        teams = (row.team for row in frozen.board.rows.values())
        # The page must order ties exactly as the steps assume, and cannot fold case as we do.
        by_name = sorted(teams, key=lambda each: (each.name.casefold(), each.id))
        head = {
            "tie_order": [each.id for each in by_name],
            "first_solvers": [column.first_solvers() for column in true.board.columns],
            "steps": [_step_data(step) for step in resolve(live.data)],
        }
        return f'{to_json(head)[:-1]},"board":{frozen.document(live.contest)}}}'

    return true.cached(live.contest, ("reveal", frozen.tag(live.contest)), write)


def _step_data(step: Step) -> dict[str, Any]:
    row, position = step
    if position is None:
        return {"id": row.team.id}
    totals = {"solved": row.solved, "penalty": row.penalty_minutes, "score": row.score}
    cell = cell_data(row.cells[position])
    return {"id": row.team.id, "place": position, "cell": cell, "key": row.key, **totals}
