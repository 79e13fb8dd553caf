"""Each contest's ledgers, one for staff and one for the public, brought up to date when read."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from sqlalchemy import Engine, select
from sqlalchemy.orm import Session

from problems.model import Problem
from web.clics import objects
from web.clics.event_log import Data, EventLog
from web.clics.results import Results
from web.clics.scoreboard import state_data
from web.contests.problems import LabelledProblem
from web.contests.scoreboard.live import LiveContests
from web.contests.tables import Clarification, Contest, Participant, Registration
from web.core.database import open_session
from web.core.errors import RateLimitError

CACHED_PUBLICATIONS = 16
MAX_STREAMS = 4  # For staff, and as many for the public. Each holds one of the server's threads.
RETRY_STREAM_AFTER_S = 10


class Publication:
    def __init__(self, publisher: "Publisher", slug: str, sees_all: bool) -> None:
        self._publisher, self._slug, self._sees_all = publisher, slug, sees_all
        self._lock = threading.Lock()
        self._log = EventLog()
        self._results: Results | None = None
        self._edition: tuple[str, bool] | None = None
        self.is_finished = False  # No event is to come.

    @contextmanager
    def open(self) -> Iterator[EventLog]:
        with self._lock:
            self._update()
            yield self._log

    def _update(self) -> None:
        log, publisher = self._log, self._publisher
        with publisher.contests.open(self._slug) as live:
            contest, problems, rules = live.contest, live.problems, live.field.rules
            scoreboard = live.scoreboard(live.view(sees_all=self._sees_all))
            awards = scoreboard.kept(contest, "awards", lambda: objects.awards(scoreboard.board))
        edition, state = (contest.edition, contest.has_started), objects.state_of(contest)
        shown = problems if self._sees_all or contest.has_started else []
        with open_session(publisher.engine) as db:
            if self._results and edition == self._edition:
                self._results.catch_up(db, contest)
            else:
                self._results = None  # If this fails halfway, the next reader starts it again.
                log.put("contest", 0, objects.contest_data(contest))
                log.replace("judgement-types", objects.judgement_types(contest))
                manifests = (publisher.manifest(each.record.version) for each in shown)
                listed = enumerate(zip(rules.tasks, manifests, strict=False))
                log.replace("problems", (objects.problem_data(rules, n, *p) for n, p in listed))
                self._results = Results(db, log, contest, problems, sees_all=self._sees_all)
                self._edition = edition
            teams = self._results.teams
            log.replace("clarifications", self._clarifications(db, contest, shown))
        given = awards.items() if contest.has_started else ()
        log.replace("awards", (objects.award_data(name, *each, teams) for name, each in given))
        log.put("state", 0, state_data(state))
        self.is_finished = state["end_of_updates"] is not None

    def _clarifications(
        self, db: Session, contest: Contest, shown: list[LabelledProblem]
    ) -> Iterator[Data]:
        if not self._sees_all and contest.admission is not Registration.OPEN:
            return
        query = select(Clarification, Participant).outerjoin(Participant).order_by(Clarification.id)
        query = query.where(Clarification.contest_id == contest.id)
        problem_ids = {each.record.id: each.public_id for each in shown}
        for notice, asker in db.execute(
            query if self._sees_all else query.where(Clarification.is_public)
        ):
            if notice.problem_id and not shown:
                continue
            is_named = self._sees_all and asker and self._log.text("teams", asker.public_id)
            asker_id = asker.public_id if is_named else None
            problem_id = problem_ids.get(notice.problem_id or 0)
            yield from objects.clarifications(contest, notice, asker_id, problem_id)


class Publisher:
    def __init__(
        self, engine: Engine, contests: LiveContests, manifest: Callable[[str], Problem]
    ) -> None:
        self.engine, self.contests, self.manifest = engine, contests, manifest
        self.publication = lru_cache(CACHED_PUBLICATIONS)(self._new_publication)
        self._streams = {each: threading.BoundedSemaphore(MAX_STREAMS) for each in (True, False)}

    def start_stream(self, is_staff: bool) -> Callable[[], None]:
        """Returns what ends it."""
        if not self._streams[is_staff].acquire(blocking=False):
            raise RateLimitError(
                f"The server streams {MAX_STREAMS} feeds at a time to "
                f"{'staff' if is_staff else 'the public'}, and all are taken. "
                "Poll with stream=false and since_token instead.",
                RETRY_STREAM_AFTER_S,
            )
        return self._streams[is_staff].release

    def _new_publication(self, slug: str, sees_all: bool) -> Publication:
        with self.contests.open(slug):  # A wrong address must not push a real contest out.
            return Publication(self, slug, sees_all)
