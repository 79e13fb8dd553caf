"""Contests held in memory, catching up with SQL as they are asked for."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import inf

from sqlalchemy import Engine, bindparam, select
from sqlalchemy.orm import Session

from problems.model import Problem
from web.contests.changes import last_local_commit
from web.contests.problems import problems_of
from web.contests.scoreboard.cache import ScoreboardCache
from web.contests.scoreboard.loading import MILLISECOND, Reader, rules_of
from web.contests.tables import Contest
from web.core.columns import utc_now
from web.core.database import open_session
from web.core.errors import NotFoundError
from web.core.standings.contest_data import ContestData, View
from web.core.standings.model import MINUTE_MS, Attempt

TRUSTED_FOR_S = 0.5  # How long another server's change may go unseen.
CACHED_CONTESTS = 32
CACHED_PAST_SCOREBOARDS = 8

_CONTEST = select(Contest).where(Contest.slug == bindparam("slug"))


class LiveContest:
    """One generation of a contest. Use it only inside `LiveContests.open`."""

    def __init__(self, db: Session, contest: Contest, manifest: Callable[[str], Problem]) -> None:
        self.contest = contest
        self.problems = problems_of(db, contest)
        self.data = ContestData(rules_of(contest, self.problems, manifest))
        self._reader = Reader(contest, self.problems)
        self._scoreboards: dict[View, ScoreboardCache] = {}
        self._cells_by_minute: defaultdict[int, set[tuple[str, str]]] = defaultdict(set)
        self._read(db, None)
        self._future_attempts = sorted(self._reader.ghost_attempts(db), reverse=True)

    @property
    def elapsed_ms(self) -> int:
        return (utc_now() - self.contest.starts_at) // MILLISECOND

    def view(self, *, sees_all: bool, frozen: bool = False, minute: int | None = None) -> View:
        """`frozen` asks for the board as the public had it during the contest."""
        contest = self.contest
        must_freeze = contest.awaits_thaw and not sees_all
        is_frozen = must_freeze or (frozen and contest.freezes_at is not None)
        length_ms = (contest.closes_at - contest.starts_at) // MILLISECOND
        if minute is None or minute * MINUTE_MS >= min(length_ms, self.elapsed_ms):
            return View(is_frozen)
        return View(is_frozen, minute * MINUTE_MS)

    def scoreboard(self, view: View) -> ScoreboardCache:
        scoreboard = self._scoreboards.pop(view, None) or self._new_scoreboard(view)
        self._scoreboards[view] = scoreboard  # The most recently used is last.
        past = [each for each in self._scoreboards if each.before_ms is not None]
        if len(past) > CACHED_PAST_SCOREBOARDS:
            del self._scoreboards[past[0]]
        return scoreboard

    def catch_up(self, db: Session, contest: Contest) -> None:
        if contest.revision != self.contest.revision:
            self._read(db, self.contest.revision)
            self.contest = contest

    def replay_ghosts(self) -> None:
        """Ghosts act as the clock reaches their times."""
        while self._future_attempts and self._future_attempts[-1].at_ms <= self.elapsed_ms:
            attempt = self._future_attempts.pop()
            self.data.record(attempt)
            self._refresh(attempt)

    def _new_scoreboard(self, view: View) -> ScoreboardCache:
        """One step of the time slider costs only the attempts that it passes."""
        alike = [each for each in self._scoreboards if each.is_frozen == view.is_frozen]
        if view.before_ms is None or not alike:
            return ScoreboardCache(self.data, view)
        wanted_ms, now_ms = view.before_ms, min(self.elapsed_ms, self.data.rules.duration_ms)
        nearest = min(alike, key=lambda each: abs(_cut_ms(each, now_ms) - wanted_ms))
        from_ms, to_ms = sorted((wanted_ms, _cut_ms(nearest, inf)))
        differing = defaultdict(set)
        for minute, cells in self._cells_by_minute.items():
            if from_ms - MINUTE_MS < minute * MINUTE_MS < to_ms:
                for team_id, problem_id in cells:
                    differing[team_id].add(problem_id)
        return self._scoreboards[nearest].moved(view, differing)

    def _read(self, db: Session, after_revision: int | None) -> None:
        teams, attempts = self._reader.read(db, after_revision)
        for team in teams:
            self.data.enter(team)
            for scoreboard in self._scoreboards.values():
                scoreboard.refresh(team.id)
        for attempt, row in attempts:
            (self.data.forget if row.is_ignored else self.data.record)(attempt)
            self._refresh(attempt)

    def _refresh(self, attempt: Attempt) -> None:
        self._cells_by_minute[attempt.at_ms // MINUTE_MS].add((attempt.team_id, attempt.problem_id))
        for view, scoreboard in self._scoreboards.items():
            if attempt.at_ms < _cut_ms(view, inf):
                scoreboard.refresh(attempt.team_id, attempt.problem_id)


def _cut_ms(view: View, of_the_present: float) -> float:
    return of_the_present if view.before_ms is None else view.before_ms


class _CacheEntry:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.live: LiveContest | None = None
        self.trusted_until_s = 0.0
        self.local_commit = b""


class LiveContests:
    def __init__(self, engine: Engine, manifest: Callable[[str], Problem]) -> None:
        self._engine, self._manifest = engine, manifest
        self._entry = lru_cache(CACHED_CONTESTS)(self._new_entry)

    @contextmanager
    def open(self, slug: str) -> Iterator[LiveContest]:
        """Holds the contest's lock. While nothing changes, most calls run no query."""
        entry = self._entry(slug)
        with entry.lock:
            now_s, local_commit = time.monotonic(), last_local_commit()
            is_trusted = now_s < entry.trusted_until_s and local_commit == entry.local_commit
            if entry.live is None or not is_trusted:
                entry.live = self._read(slug, entry.live)
                entry.trusted_until_s, entry.local_commit = now_s + TRUSTED_FOR_S, local_commit
            entry.live.replay_ghosts()
            yield entry.live

    def _read(self, slug: str, live: LiveContest | None) -> LiveContest:
        with open_session(self._engine) as db:
            contest = find_contest(db, slug)
            if live is None or live.contest.generation != contest.generation:
                return LiveContest(db, contest, self._manifest)
            live.catch_up(db, contest)
            return live

    def _new_entry(self, slug: str) -> _CacheEntry:
        with open_session(self._engine) as db:
            find_contest(db, slug)  # A wrong address must not push a real contest out.
        return _CacheEntry()


def find_contest(db: Session, slug: str) -> Contest:
    contest = db.scalar(_CONTEST, {"slug": slug})
    if contest is None:
        raise NotFoundError(f"There is no such contest: {slug[:64]}.")
    return contest
