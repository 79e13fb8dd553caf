"""A board as the page receives it: whole, or only the rows that changed since a tag.

A tag is a hash of what is shown and of nothing else, so it cannot betray a hidden verdict.
"""

import hashlib
import json
from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import copy
from datetime import timedelta
from decimal import Decimal
from itertools import takewhile
from typing import Any, TypeVar

from web.contests.phases import phase_of
from web.contests.tables import Contest
from web.core.columns import utc_now
from web.core.standings.board import Board
from web.core.standings.contest_data import ContestData, View
from web.core.standings.model import MINUTE_MS, Cell, Row
from web.core.standings.scoring import UNTRIED, ranked

REMEMBERED_TAGS = 256
MAX_CACHED_ANSWERS = 64

Value = TypeVar("Value")


def _plain_number(number: Decimal) -> int | float:
    return int(number) if number == number.to_integral_value() else float(number)


to_json = json.JSONEncoder(separators=(",", ":"), default=_plain_number).encode


def row_data(row: Row) -> dict[str, Any]:
    team = row.team
    return {
        "id": team.id,
        "name": team.name,
        "group": team.group,
        "kind": team.kind,
        "key": row.key,
        "solved": row.solved,
        "penalty": row.penalty_minutes,
        "score": row.score,
        "cells": [cell_data(cell) for cell in row.cells],
    }


def cell_data(cell: Cell) -> tuple[int, int, int | None, Decimal, int | None] | None:
    if cell == UNTRIED:
        return None
    solved_at, scored_at = _minute(cell.solved_at_ms), _minute(cell.scored_at_ms)
    return cell.judged, cell.pending, solved_at, cell.score, scored_at


def _minute(ms: int | None) -> int | None:
    return None if ms is None else ms // MINUTE_MS


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=12).digest())


def _phase(contest: Contest) -> str:
    if contest.is_over:
        return "over"
    return "running" if contest.has_started else "upcoming"


def _is_past_freeze(contest: Contest, view: View) -> bool:
    if contest.freezes_at is None or contest.freezes_at > utc_now():
        return False
    freeze = contest.freezes_at - contest.starts_at
    return view.before_ms is None or timedelta(milliseconds=view.before_ms) >= freeze


class ScoreboardCache:
    def __init__(self, data: ContestData, view: View) -> None:
        self.board = Board(data, view)
        self._changes = self._rows_digest = 0
        # The latest changed is last. A row that has left the board stays, with no text.
        self._rows: dict[str, tuple[int, str]] = {}
        self._changes_at_tag: dict[str, int] = {}
        self._cache: dict[Hashable, Any] = {}
        self._cached_at: object = None
        self._row_caches: dict[str, dict[Hashable, Any]] = {}
        for team_id in self.board.rows:
            self._write_row(team_id)

    def refresh(self, team_id: str, *problem_ids: str) -> None:
        if self.board.refresh(team_id, *problem_ids):
            self._write_row(team_id)

    def moved(self, view: View, differing: Mapping[str, Iterable[str]]) -> "ScoreboardCache":
        """The scoreboard of a view that differs only in these teams' cells for these problems."""
        clone = copy(self)
        clone.board, clone._rows = self.board.copy(view), self._rows.copy()
        clone._changes_at_tag = self._changes_at_tag.copy()
        clone._cache, clone._cached_at, clone._row_caches = {}, None, {}
        for team_id, problem_ids in differing.items():
            clone.refresh(team_id, *problem_ids)
        return clone

    def cached(self, contest: Contest, name: Hashable, make: Callable[[], Value]) -> Value:
        """Makes a thing once for as long as the board and the contest's phase stay the same."""
        now = utc_now()
        times = (contest.starts_at, contest.freezes_at, contest.ends_at, contest.closes_at)
        state = (self._changes, [time is not None and time <= now for time in times])
        if state != self._cached_at or len(self._cache) > MAX_CACHED_ANSWERS:
            self._cache, self._cached_at = {}, state
        if name not in self._cache:
            self._cache[name] = make()
        value: Value = self._cache[name]
        return value

    def cached_for_row(self, row: Row, name: Hashable, make: Callable[[Row], Value]) -> Value:
        """Makes a thing once for as long as this row of the board stays the same."""
        cache = self._row_caches.setdefault(row.team.id, {})
        if name not in cache:
            cache[name] = make(row)
        value: Value = cache[name]
        return value

    def tag(self, contest: Contest) -> str:
        return self.cached(contest, "tag", lambda: self._new_tag(contest))

    def ranking(self, contest: Contest) -> list[tuple[int, Row]]:
        return self.cached(contest, "ranking", lambda: ranked(self.board.rows.values()))

    def document(self, contest: Contest, since_tag: str = "") -> str:
        self.tag(contest)  # So that the present one is known.
        since = self._changes_at_tag.get(since_tag)
        return self.cached(contest, ("document", since), lambda: self._document(contest, since))

    def _document(self, contest: Contest, since: int | None) -> str:
        if since is None:
            changed = sorted(self._rows.items())  # The order of changes is no part of a board.
        else:
            latest = takewhile(lambda item: item[1][0] > since, reversed(self._rows.items()))
            changed = sorted(latest)
        rows = ",".join(text for _, (_, text) in changed if text)
        gone = [] if since is None else [who for who, (_, text) in changed if not text]
        head = {"tag": self.tag(contest), "is_whole": since is None, "gone": gone}
        return f'{to_json(head | self._head(contest))[:-1]},"rows":[{rows}]}}'

    def _write_row(self, team_id: str) -> None:
        row = self.board.rows.get(team_id)
        text = to_json(row_data(row)) if row else ""
        _, old_text = self._rows.pop(team_id, (0, ""))
        for each in filter(None, (old_text, text)):
            self._rows_digest ^= _digest(each)
        self._row_caches.pop(team_id, None)
        self._changes += 1
        self._rows[team_id] = self._changes, text

    def _new_tag(self, contest: Contest) -> str:
        tag = f"{_digest(to_json(self._head(contest))) ^ self._rows_digest:024x}"
        self._changes_at_tag.pop(tag, None)
        self._changes_at_tag[tag] = self._changes
        if len(self._changes_at_tag) > REMEMBERED_TAGS:
            del self._changes_at_tag[next(iter(self._changes_at_tag))]
        return tag

    def _head(self, contest: Contest) -> dict[str, Any]:
        board = self.board
        rules, view = board.data.rules, board.view
        problems = [
            {
                "label": problem.label,
                "title": problem.title,
                "max_score": problem.max_score,
                "attempts": column.attempts,
                "pending": column.pending,
                "tried_by": column.tried_by,
                "solved_by": column.solved_by,
                "score_sum": column.score_sum,
                "first_minute": _minute(column.first_solve_ms),
                "first_solvers": column.first_solvers(),
            }
            for problem, column in zip(rules.problems, board.columns, strict=True)
        ]
        hides_results = view.is_frozen and _is_past_freeze(contest, view)
        return {
            "rules": rules.scoring,
            "phase": _phase(contest),
            "phase_name": phase_of(contest),
            "start": contest.starts_at.isoformat(),
            "duration_ms": rules.duration_ms,
            "freeze_ms": rules.freeze_ms,
            "is_frozen": hides_results,
            "is_thawed": contest.thawed_at is not None,
            "problems": problems if contest.has_started else [],
        }
