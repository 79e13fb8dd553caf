"""The rules themselves."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal

from web.core.standings.model import (
    MINUTE_MS,
    ZERO,
    Attempt,
    BoardProblem,
    Cell,
    Outcome,
    Row,
    Rules,
    Scoring,
    Team,
)

UNTRIED = Cell()


def score_cell(rules: Rules, problem: BoardProblem, attempts: Sequence[Attempt]) -> Cell:
    """Takes the attempts that count, in order, with the hidden ones already made pending."""
    if not attempts:
        return UNTRIED
    return _icpc_cell(attempts) if rules.scoring is Scoring.ICPC else _ioi_cell(problem, attempts)


def score_row(rules: Rules, team: Team, cells: tuple[Cell, ...]) -> Row:
    minutes = [cell.solved_at_ms // MINUTE_MS for cell in cells if cell.solved_at_ms is not None]
    last = max(minutes, default=None)
    if rules.scoring is Scoring.IOI:
        score = sum((cell.score for cell in cells), ZERO)
        return Row(team, cells, len(minutes), 0, last, score, (-score,))
    penalties = sum(cell.penalties for cell in cells if cell.solved_at_ms is not None)
    total = sum(minutes) + penalties * rules.penalty_minutes
    return Row(team, cells, len(minutes), total, last, ZERO, (-len(minutes), total, last or 0))


def ranked(rows: Iterable[Row]) -> list[tuple[int, Row]]:
    """Best first. Ties share a rank, and are listed by name."""
    ordered = sorted(rows, key=listing_order)
    first_with_key: dict[object, int] = {}
    return [(first_with_key.setdefault(row.key, n), row) for n, row in enumerate(ordered, 1)]


def listing_order(row: Row) -> tuple[tuple[int | Decimal, ...], str, str]:
    return row.key, row.team.name.casefold(), row.team.id


def _icpc_cell(attempts: Sequence[Attempt]) -> Cell:
    judged = pending = penalties = 0
    solved_at_ms = pending_since_ms = None
    for attempt in attempts:
        if attempt.outcome is Outcome.PENDING:
            pending_since_ms = pending_since_ms if pending else attempt.at_ms
            pending += 1
            continue
        judged += 1
        if attempt.outcome is Outcome.SOLVED:
            solved_at_ms = attempt.at_ms
            break
        penalties += attempt.outcome is Outcome.PENALISED
    return Cell(
        judged, pending, solved_at_ms, penalties, ZERO, None, pending_since_ms, attempt.at_ms
    )


def best_subtasks(attempts: Iterable[Attempt]) -> Iterator[tuple[Attempt, list[Decimal]]]:
    """Each judged attempt, with the best score so far in each of its subtasks."""
    # A problem's subtasks may be redrawn in mid-contest. The old and the new must not add up.
    best_by_division: dict[tuple[str, ...], list[Decimal]] = {}
    for attempt in attempts:
        if attempt.outcome is not Outcome.PENDING:
            names = tuple(name for name, _ in attempt.subtasks)
            scores = [each for _, each in attempt.subtasks]
            best_by_division[names] = list(map(max, best_by_division.get(names, scores), scores))
            yield attempt, best_by_division[names]


def _ioi_cell(problem: BoardProblem, attempts: Sequence[Attempt]) -> Cell:
    step = Decimal(1).scaleb(-problem.score_places)
    waiting = [attempt.at_ms for attempt in attempts if attempt.outcome is Outcome.PENDING]
    score, scored_at_ms, solved_at_ms = ZERO, None, None
    for attempt, best in best_subtasks(attempts):
        total = sum((each.quantize(step, ROUND_HALF_UP) for each in best), ZERO)
        if total > score:
            score, scored_at_ms = total, attempt.at_ms
        has_all_points = bool(problem.max_score) and is_full(sum(best, ZERO), problem.max_score)
        if solved_at_ms is None and (has_all_points or attempt.outcome is Outcome.SOLVED):
            solved_at_ms = attempt.at_ms
    return Cell(
        judged=len(attempts) - len(waiting),
        pending=len(waiting),
        solved_at_ms=solved_at_ms,
        score=score,
        scored_at_ms=scored_at_ms,
        pending_since_ms=min(waiting, default=None),
        latest_ms=attempts[-1].at_ms,
    )


def is_full(score: Decimal, max_score: Decimal | None) -> bool:
    # Subtasks' scores are stored to six places, so three thirds fall a little short.
    return max_score is not None and score >= max_score - Decimal("1e-4")
