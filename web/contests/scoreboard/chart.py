"""What is shown around the board: the chart, the reveal, a viewer's own row and the export."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from web.contests.participation import Participation
from web.contests.scoreboard.cache import cell_data, row_data, to_json
from web.contests.scoreboard.live import LiveContest
from web.core.columns import utc_now
from web.core.spreadsheets.writing import csv_bytes
from web.core.standings.contest_data import ContestData, View
from web.core.standings.history import Step, progress, resolve
from web.core.standings.model import MINUTE_MS, Cell, Entrant, ParticipantKind, Row, Scoring

CHARTED_LEADERS = 8

Value = str | int | Decimal | None


def virtual_minute(participation: Participation) -> int | None:
    """Of the viewer's virtual run, while it lasts."""
    if not (participation.virtual and participation.is_competing):
        return None
    return (utc_now() - participation.starts_at) // timedelta(minutes=1)


def own_standing(
    live: LiveContest, participation: Participation, minute: int | None
) -> dict[str, Any]:
    """With the viewer's true verdicts, so it is for them alone."""
    entrant = (
        live.field.entrants.get(participation.participant.public_id)
        if participation.participant
        else None
    )
    if entrant is None or not entrant.is_ranked:
        return {"row": None, "climb": [], "virtual_minute": virtual_minute(participation)}
    view = View(before_ms=None if minute is None else minute * MINUTE_MS)
    return {
        "row": row_data(live.field.row(entrant, view)),
        "climb": _climb_data(live.field, entrant, view),
        "virtual_minute": virtual_minute(participation),
    }


def chart_json(live: LiveContest, view: View, group: str) -> str:
    scoreboard = live.scoreboard(view)

    def draw() -> str:
        rows = (row for _, row in scoreboard.ranking(live.contest) if row.solved or row.score)
        entrants = (row.entrant for row in rows if group in ("", row.entrant.group))
        leaders = [
            {"id": each.id, "name": each.name, "climb": _climb_data(live.field, each, view)}
            for each in islice(entrants, CHARTED_LEADERS)
        ]
        return to_json({"leaders": leaders})

    return scoreboard.kept(live.contest, ("chart", group), draw)


def reveal_json(live: LiveContest) -> str:
    """The frozen board, and the steps from it to the true one."""
    contest, frozen, true = (
        live.contest,
        live.scoreboard(View(is_frozen=True)),
        live.scoreboard(View()),
    )

    def tell() -> str:
        entrants = (row.entrant for row in frozen.board.rows.values())
        # The page must order ties exactly as the steps assume, and cannot fold case as we do.
        by_name = sorted(entrants, key=lambda each: (each.name.casefold(), each.id))
        story = {
            "tie_order": [each.id for each in by_name],
            "first_solvers": [column.first_solvers() for column in true.board.columns],
            "steps": [_step_data(step) for step in resolve(live.field)],
        }
        return f'{to_json(story)[:-1]},"board":{frozen.document(contest)}}}'

    return true.kept(contest, ("reveal", frozen.tag(contest)), tell)


def board_csv(live: LiveContest, view: View) -> bytes:
    scoreboard, rules = live.scoreboard(view), live.field.rules
    is_icpc = rules.scoring is Scoring.ICPC
    tasks = rules.tasks if live.contest.has_started else ()

    def of_cell(cell: Cell) -> list[Value]:
        minute = None if cell.solved_at_ms is None else cell.solved_at_ms // MINUTE_MS
        score = cell.score if cell.judged else None
        return [minute if is_icpc else score, cell.judged, cell.pending]

    def of_row(rank: int, row: Row) -> list[Value]:
        who = row.entrant
        return [
            *(rank, who.name, who.group, "yes" if who.kind is ParticipantKind.GHOST else "no"),
            *((row.solved, row.penalty_minutes) if is_icpc else (row.score,)),
            *(value for cell in row.cells[: len(tasks)] for value in of_cell(cell)),
        ]

    def lines() -> Iterator[list[Value]]:
        parts = ("minute" if is_icpc else "score", "tries", "pending")
        yield [
            *("Rank", "Name", "Group", "Ghost"),
            *(("Solved", "Penalty") if is_icpc else ("Score",)),
            *(f"{task.label} {part}" for task in tasks for part in parts),
        ]
        yield from (of_row(rank, row) for rank, row in scoreboard.ranking(live.contest))

    return scoreboard.kept(live.contest, "csv", lambda: csv_bytes(lines()))


def _climb_data(
    field: ContestData, entrant: Entrant, view: View
) -> list[tuple[int, int | Decimal]]:
    is_icpc = field.rules.scoring is Scoring.ICPC
    rises = progress(field, entrant, view)
    return [(at_ms, row.solved if is_icpc else row.score) for at_ms, row in rises]


def _step_data(step: Step) -> dict[str, Any]:
    row, place = step
    if place is None:
        return {"id": row.entrant.id}
    totals = {"solved": row.solved, "penalty": row.penalty_minutes, "score": row.score}
    cell = cell_data(row.cells[place])
    return {"id": row.entrant.id, "place": place, "cell": cell, "key": row.key, **totals}
