"""A scoreboard as a CSV file."""

from decimal import Decimal
from itertools import starmap

from web.contests.scoreboard.live import LiveContest
from web.core.spreadsheets.writing import csv_bytes
from web.core.standings.contest_data import View
from web.core.standings.model import MINUTE_MS, Cell, ParticipantKind, Row, Scoring

Value = str | int | Decimal | None


def board_csv(live: LiveContest, view: View) -> bytes:
    scoreboard, rules = live.scoreboard(view), live.data.rules
    is_icpc = rules.scoring is Scoring.ICPC
    problems = rules.problems if live.contest.has_started else ()

    def of_cell(cell: Cell) -> list[Value]:
        minute = None if cell.solved_at_ms is None else cell.solved_at_ms // MINUTE_MS
        score = cell.score if cell.judged else None
        return [minute if is_icpc else score, cell.judged, cell.pending]

    def of_row(rank: int, row: Row) -> list[Value]:
        who = row.team
        return [
            *(rank, who.name, who.group, "yes" if who.kind is ParticipantKind.GHOST else "no"),
            *((row.solved, row.penalty_minutes) if is_icpc else (row.score,)),
            *(value for cell in row.cells[: len(problems)] for value in of_cell(cell)),
        ]

    parts = ("minute" if is_icpc else "score", "tries", "pending")
    header = [
        *("Rank", "Name", "Group", "Ghost"),
        *(("Solved", "Penalty") if is_icpc else ("Score",)),
        *(f"{problem.label} {part}" for problem in problems for part in parts),
    ]
    rows = starmap(of_row, scoreboard.ranking(live.contest))
    return scoreboard.cached(live.contest, "csv", lambda: csv_bytes([header, *rows]))
