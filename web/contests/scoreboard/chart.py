"""The chart of the leaders' progress, and a viewer's own row."""

from datetime import timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from web.contests.participation import Participation
from web.contests.scoreboard.cache import row_data, to_json
from web.contests.scoreboard.live import LiveContest
from web.core.columns import utc_now
from web.core.standings.contest_data import ContestData, View
from web.core.standings.history import progress
from web.core.standings.model import MINUTE_MS, Scoring, Team

CHARTED_LEADERS = 8


def virtual_minute(participation: Participation) -> int | None:
    """Of the viewer's virtual run, while it lasts."""
    if not (participation.virtual and participation.is_competing):
        return None
    return (utc_now() - participation.starts_at) // timedelta(minutes=1)


def own_standing(
    live: LiveContest, participation: Participation, minute: int | None
) -> dict[str, Any]:
    """With the viewer's true verdicts, so it is for them alone."""
    who = participation.participant
    team = live.data.teams.get(who.public_id) if who else None
    row, climb = None, []
    if team and team.is_ranked:
        view = View(before_ms=None if minute is None else minute * MINUTE_MS)
        row, climb = row_data(live.data.row(team, view)), _progress_data(live.data, team, view)
    return {"row": row, "climb": climb, "virtual_minute": virtual_minute(participation)}


def chart_json(live: LiveContest, view: View, group: str) -> str:
    scoreboard = live.scoreboard(view)

    def draw() -> str:
        rows = (row for _, row in scoreboard.ranking(live.contest) if row.solved or row.score)
        teams = (row.team for row in rows if group in ("", row.team.group))
        leaders = [
            {"id": each.id, "name": each.name, "climb": _progress_data(live.data, each, view)}
            for each in islice(teams, CHARTED_LEADERS)
        ]
        return to_json({"leaders": leaders})

    return scoreboard.cached(live.contest, ("chart", group), draw)


def _progress_data(data: ContestData, team: Team, view: View) -> list[tuple[int, int | Decimal]]:
    is_icpc = data.rules.scoring is Scoring.ICPC
    rises = progress(data, team, view)
    return [(at_ms, row.solved if is_icpc else row.score) for at_ms, row in rises]
