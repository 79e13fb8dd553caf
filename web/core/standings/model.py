"""What standings are made from, and what they are. Times count from a team's own start."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

MINUTE_MS = 60_000
ZERO = Decimal(0)

# Each subtask's name and score. Names are comparable only between attempts that have the same ones.
Subtasks = tuple[tuple[str, Decimal], ...]


class Scoring(StrEnum):
    ICPC = "icpc"
    IOI = "ioi"


class Outcome(StrEnum):
    PENDING = "pending"  # Unjudged, or a judge error.
    SOLVED = "solved"
    PENALISED = "penalised"
    FREE = "free"  # Rejected at no cost.


class ParticipantKind(StrEnum):
    OFFICIAL = "official"
    GHOST = "ghost"  # Replayed from another contest's feed.
    VIRTUAL = "virtual"  # On their own clock, afterwards. Only they see their row.


class BoardProblem(NamedTuple):
    id: str
    label: str
    title: str
    max_score: Decimal | None = None
    score_places: int = 2


@dataclass(frozen=True)
class Rules:
    scoring: Scoring
    problems: tuple[BoardProblem, ...]
    duration_ms: int
    freeze_ms: int | None = None
    penalty_minutes: int = 20


class Team(NamedTuple):
    id: str
    name: str
    group: str = ""
    kind: ParticipantKind = ParticipantKind.OFFICIAL
    extra_ms: int = 0
    is_ranked: bool = True  # False once disqualified.


class Attempt(NamedTuple):
    at_ms: int
    number: int  # Unique for its team. It orders attempts made in one millisecond.
    team_id: str
    problem_id: str
    outcome: Outcome
    subtasks: Subtasks = ()


class Cell(NamedTuple):
    """One team on one problem. Under ICPC rules nothing after the first solve is in it."""

    judged: int = 0
    pending: int = 0
    solved_at_ms: int | None = None
    penalties: int = 0
    score: Decimal = ZERO
    scored_at_ms: int | None = None  # When the score last rose.
    pending_since_ms: int | None = None
    latest_ms: int = 0  # Of the last attempt in it.


class Row(NamedTuple):
    team: Team
    cells: tuple[Cell, ...]  # One for each problem.
    solved: int
    penalty_minutes: int
    last_solve_minute: int | None
    score: Decimal
    key: tuple[int | Decimal, ...]  # Less is better, and equal keys share a rank.
