"""A contest's settings, people and clarifications as CLICS 2023-06 objects."""

import hashlib
from collections.abc import Container, Iterator, Mapping
from datetime import datetime

from checkers.outcome import Verdict
from judge.protocol import LanguageOffer
from problems.model import Problem
from web.clics.event_log import Data
from web.clics.scoreboard import State
from web.clics.times import absolute, relative
from web.contests.scoreboard.loading import MILLISECOND, outcome_of
from web.contests.tables import Clarification, Contest
from web.core.columns import utc_now
from web.core.standings.board import Board
from web.core.standings.model import BoardProblem, Outcome, Rules, Scoring, Team

REJECTED = "RE"  # A ghost's rejection, or only part of the points under ICPC rules.
UNPENALISED = "SE"  # A ghost's free rejection, where ours for a compile error is not free.

PROPERTIES = {
    "contest": "id name start_time duration scoreboard_freeze_duration scoreboard_type "
    "penalty_time",
    "judgement-types": "id name penalty solved",
    "languages": "id name entry_point_required extensions",
    "problems": "id label name ordinal time_limit test_data_count max_score score_places",
    "groups": "id name",
    "teams": "id label name group_ids hidden",
    "state": "started frozen ended thawed finalized end_of_updates",
    "submissions": "id language_id problem_id team_id time contest_time entry_point files",
    "judgements": "id submission_id judgement_type_id score subtasks start_time "
    "start_contest_time end_time end_contest_time",
    "clarifications": "id from_team_id to_team_id reply_to_id problem_id text time contest_time",
    "awards": "id citation team_ids",
    "scoreboard": "time contest_time state rows",
    "event-feed": "type id data token",
}
_ONLY_UNDER = {
    Scoring.ICPC: {"penalty_time", "penalty"},
    Scoring.IOI: {"max_score", "score_places", "score", "subtasks"},
}


def access_data(contest: Contest) -> Data:
    absent = _ONLY_UNDER[Scoring.IOI if contest.scoring is Scoring.ICPC else Scoring.ICPC]
    endpoints = [
        {"type": kind, "properties": [name for name in names.split() if name not in absent]}
        for kind, names in PROPERTIES.items()
    ]
    return {"capabilities": [], "endpoints": endpoints}


def contest_data(contest: Contest) -> Data:
    """CLICS knows no extra time, so the contest lasts until the last team's end."""
    end, freeze = contest.closes_at, contest.freezes_at
    is_icpc = contest.scoring is Scoring.ICPC
    return {
        "id": contest.slug,
        "name": contest.name,
        "start_time": absolute(contest.starts_at),
        "duration": relative((end - contest.starts_at) // MILLISECOND),
        "scoreboard_freeze_duration": relative((end - freeze) // MILLISECOND) if freeze else None,
        "scoreboard_type": "pass-fail" if is_icpc else "score",
        **({"penalty_time": contest.penalty_minutes} if is_icpc else {}),
    }


def state_of(contest: Contest) -> State:
    now, final, thawed = utc_now(), contest.finalised_at, contest.thawed_at
    times = {
        "started": contest.starts_at,
        "frozen": contest.freezes_at,
        "ended": contest.closes_at,
        "thawed": thawed if contest.freezes_at else None,
        "finalized": final,
        "end_of_updates": final and not contest.awaits_thaw and max(final, thawed or final),
    }
    return {name: time if time and time <= now else None for name, time in times.items()}


def judgement_types(contest: Contest) -> Iterator[Data]:
    types = [(str(each), each.label, outcome_of(contest, each, each == "AC")) for each in Verdict]
    types.append((REJECTED, "Rejected", Outcome.PENALISED))
    if contest.penalises_ce:
        types.append((UNPENALISED, "Rejected with no penalty", Outcome.FREE))
    for type_id, name, outcome in types:
        data = {"id": type_id, "name": name, "solved": outcome is Outcome.SOLVED}
        if contest.scoring is Scoring.ICPC:
            data["penalty"] = outcome is Outcome.PENALISED
        yield data


def language_data(language_id: str, offer: LanguageOffer | None) -> Data:
    return {
        "id": language_id,
        "name": offer.name if offer else language_id,
        "entry_point_required": False,
        "extensions": [each.removeprefix(".") for each in offer.extensions] if offer else [],
    }


def problem_data(rules: Rules, ordinal: int, problem: BoardProblem, manifest: Problem) -> Data:
    data: dict[str, object] = {
        "id": problem.id,
        "label": problem.label,
        "name": problem.title,
        "ordinal": ordinal,
        "test_data_count": len(manifest.tests),
    }
    if manifest.limits.time_ms:
        data["time_limit"] = manifest.limits.time_ms / 1000
    if rules.scoring is Scoring.IOI:
        data["score_places"] = problem.score_places
        if problem.max_score is not None:
            data["max_score"] = problem.max_score
    return data


def group_id(name: str) -> str:
    return hashlib.blake2b(name.encode(), digest_size=8).hexdigest()


def team_data(team: Team) -> Data:
    return {
        "id": team.id,
        "label": team.id,
        "name": team.name,
        "group_ids": [group_id(team.group)] if team.group else [],
        "hidden": not team.is_ranked,
    }


def times_data(contest: Contest, time: datetime, prefix: str = "") -> Data:
    since_start = relative((time - contest.starts_at) // MILLISECOND)
    return {f"{prefix}time": absolute(time), f"{prefix}contest_time": since_start}


def clarifications(
    contest: Contest, clarification: Clarification, asker_id: str | None, problem_id: str | None
) -> Iterator[Data]:
    """`asker_id` is None where the asker is not to be named, and then only a public answer goes."""
    common = {"from_team_id": None, "to_team_id": None, "reply_to_id": None}
    common_data: Data = {**common, "problem_id": problem_id}
    if asker_id:
        asked = {"from_team_id": asker_id, "text": clarification.question}
        times = times_data(contest, clarification.created_at)
        yield {"id": f"q{clarification.id}", **common_data, **asked, **times}
    if clarification.answered_at and (asker_id or clarification.is_public):
        quoted = "".join(f"> {line}\n" for line in clarification.question.splitlines())
        yield {
            "id": f"a{clarification.id}",
            **common_data,
            "to_team_id": None if clarification.is_public else asker_id,
            "reply_to_id": f"q{clarification.id}" if asker_id else None,
            "text": f"{quoted}\n{clarification.answer}"
            if quoted and not asker_id
            else clarification.answer,
            **times_data(contest, clarification.answered_at),
        }


def awards(board: Board) -> Mapping[str, tuple[str, list[str]]]:
    """Each one's citation and teams, by id."""
    scored = [row for row in board.rows.values() if row.solved or row.score]
    best = min((row.key for row in scored), default=None)
    found = {"winner": ("Winner", [row.team.id for row in scored if row.key == best])}
    for problem, column in zip(board.data.rules.problems, board.columns, strict=True):
        citation = f"First to solve {problem.label}"
        found[f"first-to-solve-{problem.id}"] = citation, column.first_solvers()
    return found


def award_data(award_id: str, citation: str, team_ids: list[str], known: Container[str]) -> Data:
    winners = sorted(each for each in team_ids if each in known)
    return {"id": award_id, "citation": citation, "team_ids": winners}
