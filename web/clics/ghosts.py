"""Another contest's teams, loaded from its feed to act again on one of our boards."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, delete, func, insert, select
from sqlalchemy.orm import Session

from judge.running.points import FULL_SCORE, tidy
from judge.wording import counted
from web.accounts.audit import audit
from web.accounts.tables import User
from web.clics.events import FeedError
from web.clics.replay import Replay
from web.contests.changes import invalidate_contest
from web.contests.clock import lock_unfinalised
from web.contests.problems import LabelledProblem, problems_of
from web.contests.registration.joining import check_capacity
from web.contests.scoreboard.loading import rules_of
from web.contests.tables import Contest, GhostAttempt, Participant
from web.core.confirmation import confirm
from web.core.site import Site
from web.core.standings.contest_data import View
from web.core.standings.model import (
    MINUTE_MS,
    ZERO,
    Attempt,
    BoardProblem,
    Outcome,
    ParticipantKind,
    Rules,
    Scoring,
)
from web.core.standings.scoring import best_subtasks

MAX_GHOST_ATTEMPTS = 500_000
MAX_FEED_DAYS = 24  # An attempt's milliseconds must fit in 31 bits.


class Match(NamedTuple):
    labelled: LabelledProblem
    problem: BoardProblem | None  # The feed's.
    is_by_id: bool = False


class Loaded(NamedTuple):
    name: str
    matches: list[Match]
    left_out: list[BoardProblem]
    warnings: list[str]


class GhostCount(NamedTuple):
    teams: int
    attempts: int


class _GhostResult(NamedTuple):
    attempt: Attempt
    position: int
    score: Decimal


def count_ghosts(db: Session, contest: Contest) -> GhostCount:
    counts = select(func.count(Participant.id.distinct()), func.count(GhostAttempt.id))
    counts = counts.outerjoin_from(Participant, GhostAttempt).where(_is_ghost(contest))
    return GhostCount(*db.execute(counts).one())


def match_problems(
    problems: list[LabelledProblem], theirs: tuple[BoardProblem, ...]
) -> list[Match]:
    """By id where it is a problem's slug. Each of the rest takes its own place, if that is free."""
    by_id = {problem.id.casefold(): problem for problem in theirs}
    named = [by_id.get(each.record.slug.casefold(), by_id.get(each.public_id)) for each in problems]
    spare = {position: problem for position, problem in enumerate(theirs) if problem not in named}
    return [
        Match(labelled, problem or spare.get(position), is_by_id=problem is not None)
        for position, (labelled, problem) in enumerate(zip(problems, named, strict=True))
    ]


def load_ghosts(db: Session, site: Site, user: User, contest: Contest, replay: Replay) -> Loaded:
    """They replace the ghosts that it has."""
    data, problems = replay.data, problems_of(db, contest)
    if not data.teams or not data.rules.problems:
        raise FeedError("The feed has no teams or no problems, so it gives no ghosts.")
    rules = rules_of(contest, problems, site.manifest)
    matches = match_problems(problems, data.rules.problems)
    results = sorted(_ghost_results(replay, rules, matches))
    if len(results) > MAX_GHOST_ATTEMPTS:
        raise FeedError(f"Ghosts can make {MAX_GHOST_ATTEMPTS:,} submissions at most.")
    if results and results[-1].attempt.at_ms > MAX_FEED_DAYS * 24 * 60 * MINUTE_MS:
        raise FeedError(f"Ghosts can come from a contest of {MAX_FEED_DAYS} days at most.")

    lock_unfinalised(db, contest)
    if count := _delete_ghosts(db, contest):
        change = f"The teams of “{replay.name}” would take the place of {counted(count, 'ghost')}."
        confirm(db, "Replace the ghosts?", change, button="Replace them")
    check_capacity(db, contest, len(data.teams), "feed")
    _insert(db, contest, replay, results)
    ghosts = counted(len(data.teams), "ghost")
    audit(db, user, f"Loaded {ghosts} from “{replay.name}”.", contest.id)
    invalidate_contest(db, contest)
    used = [match.problem for match in matches]
    left_out = [problem for problem in data.rules.problems if problem not in used]
    warnings = [*replay.warnings, *_differences(data.rules, rules, results)]
    return Loaded(replay.name, matches, left_out, warnings)


def remove_ghosts(db: Session, user: User, contest: Contest) -> None:
    lock_unfinalised(db, contest)
    if count := _delete_ghosts(db, contest):
        audit(db, user, f"Removed {counted(count, 'ghost')}.", contest.id)
        invalidate_contest(db, contest)


def _ghost_results(replay: Replay, rules: Rules, matches: list[Match]) -> Iterator[_GhostResult]:
    data = replay.data
    for position, (ours, (_, theirs, _)) in enumerate(zip(rules.problems, matches, strict=True)):
        if theirs is None:
            continue
        full = ours.max_score or FULL_SCORE
        for team in data.teams.values():
            attempts = data.attempts(team, theirs, View())
            # A ghost keeps no subtasks, so each score is the best of them so far.
            totals = {each.number: sum(best, ZERO) for each, best in best_subtasks(attempts)}
            for attempt in attempts:
                if data.rules.scoring is Scoring.IOI:
                    score = _scaled(totals.get(attempt.number, ZERO), theirs, ours)
                else:
                    score = full if attempt.outcome is Outcome.SOLVED else ZERO
                yield _GhostResult(attempt, position, score)


def _scaled(score: Decimal, theirs: BoardProblem, ours: BoardProblem) -> Decimal:
    if ours.max_score and theirs.max_score:
        score = min(score * ours.max_score / theirs.max_score, ours.max_score)
    return tidy(max(score, ZERO))


def _insert(db: Session, contest: Contest, replay: Replay, results: list[_GhostResult]) -> None:
    teams, connection = replay.data.teams, db.connection()
    connection.execute(
        insert(Participant).values(contest_id=contest.id, kind=ParticipantKind.GHOST),
        [{"name": each.name, "group_name": each.group} for each in teams.values()],
    )
    in_order = db.scalars(select(Participant.id).where(_is_ghost(contest)).order_by(Participant.id))
    row_ids = dict(zip(teams, in_order, strict=True))
    if results:
        connection.execute(
            insert(GhostAttempt),
            [
                {
                    "participant_id": row_ids[attempt.team_id],
                    "position": position,
                    "at_ms": attempt.at_ms,
                    "outcome": attempt.outcome,
                    "score": score,
                }
                for attempt, position, score in results
            ],
        )


def _differences(theirs: Rules, ours: Rules, results: list[_GhostResult]) -> Iterator[str]:
    if late := sum(result.attempt.at_ms >= ours.duration_ms for result in results):
        yield (
            f"That contest lasted {theirs.duration_ms // MINUTE_MS:,} minutes and this one lasts "
            f"{ours.duration_ms // MINUTE_MS:,}. Submissions too late to count here: {late:,}."
        )
    if theirs.scoring is not ours.scoring:
        yield f"That contest had other rules. Its teams are ranked by {ours.scoring.name} rules."
    elif ours.scoring is Scoring.ICPC and theirs.penalty_minutes != ours.penalty_minutes:
        yield (
            f"A rejection cost {theirs.penalty_minutes:,} minutes there. "
            f"Here it costs ghosts {ours.penalty_minutes:,}, like everyone."
        )


def _delete_ghosts(db: Session, contest: Contest) -> int:
    ghosts, connection = select(Participant.id).where(_is_ghost(contest)), db.connection()
    connection.execute(delete(GhostAttempt).where(GhostAttempt.participant_id.in_(ghosts)))
    return connection.execute(delete(Participant).where(_is_ghost(contest))).rowcount


def _is_ghost(contest: Contest) -> ColumnElement[bool]:
    return and_(Participant.contest_id == contest.id, Participant.kind == ParticipantKind.GHOST)
