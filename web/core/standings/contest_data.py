"""Everyone in a contest and all that they sent, from which any view of it is worked out."""

from collections.abc import Iterator
from typing import NamedTuple

from web.core.standings.model import (
    Attempt,
    BoardProblem,
    Cell,
    Outcome,
    ParticipantKind,
    Row,
    Rules,
    Team,
)
from web.core.standings.scoring import UNTRIED, score_cell, score_row


class View(NamedTuple):
    is_frozen: bool = False  # Attempts from the freeze on are pending, whatever became of them.
    before_ms: int | None = None  # Later attempts have not happened yet.


class ContestData:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.teams: dict[str, Team] = {}
        self._attempts: dict[tuple[str, str], dict[int, Attempt]] = {}

    def enter(self, team: Team) -> None:
        self.teams[team.id] = team

    def record(self, attempt: Attempt) -> None:
        """Replaces the team's attempt with the same number."""
        of_cell = self._attempts.setdefault((attempt.team_id, attempt.problem_id), {})
        of_cell[attempt.number] = attempt

    def forget(self, attempt: Attempt) -> None:
        self._attempts.get((attempt.team_id, attempt.problem_id), {}).pop(attempt.number, None)

    def attempts(self, team: Team, problem: BoardProblem, view: View) -> list[Attempt]:
        """Those that count, in order, as the view shows them."""
        end_ms = self.rules.duration_ms + team.extra_ms
        if view.before_ms is not None:
            end_ms = min(end_ms, view.before_ms)
        freeze_ms = self.rules.freeze_ms if view.is_frozen else None
        return [
            attempt
            if freeze_ms is None or attempt.at_ms < freeze_ms
            else Attempt(*attempt[:4], Outcome.PENDING)
            for attempt in sorted(self._attempts.get((team.id, problem.id), {}).values())
            if 0 <= attempt.at_ms < end_ms
        ]

    def cell(self, team: Team, problem: BoardProblem, view: View) -> Cell:
        if (team.id, problem.id) not in self._attempts:
            return UNTRIED
        return score_cell(self.rules, problem, self.attempts(team, problem, view))

    def row(self, team: Team, view: View) -> Row:
        cells = tuple(self.cell(team, problem, view) for problem in self.rules.problems)
        return score_row(self.rules, team, cells)

    def rows(self, view: View) -> Iterator[Row]:
        """Of everyone on the board, in no order."""
        return (self.row(each, view) for each in self.teams.values() if is_on_board(each))


def is_on_board(team: Team) -> bool:
    return team.is_ranked and team.kind is not ParticipantKind.VIRTUAL
