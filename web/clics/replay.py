"""Another contest's event feed, in the terms of `web.core.standings`."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import IO, NamedTuple

from judge.running.points import FULL_SCORE
from web.clics import records
from web.clics.events import Feed, FeedError, read_events
from web.core.names import MAX_NAME_LENGTH, one_line
from web.core.standings.contest_data import ContestData, View
from web.core.standings.model import (
    ZERO,
    Attempt,
    BoardProblem,
    Outcome,
    Row,
    Rules,
    Scoring,
    Subtasks,
    Team,
)
from web.core.standings.scoring import is_full

MAX_CELLS = 5_000_000  # Teams times problems.
NO_START = datetime(2000, 1, 1, tzinfo=UTC)

# The standard's verdicts, for a feed that does not say what they cost.
_USUAL_OUTCOMES = {
    **dict.fromkeys(("AC", "APE"), Outcome.SOLVED),
    **dict.fromkeys(("CE", "CTL", "SE", "CS"), Outcome.FREE),
    **dict.fromkeys(
        (
            *("RE", "WA", "OLE", "PE", "EO", "IO", "NO"),
            *("TLE", "WTL", "ILE", "TCO", "TWA", "TPE", "TEO", "TIO", "TNO"),
            *("RTE", "MLE", "SV", "IF", "RCO", "RWA", "RPE", "REO", "RIO", "RNO"),
        ),
        Outcome.PENALISED,
    ),
}


class Replay(NamedTuple):
    name: str
    starts_at: datetime
    state: records.State
    data: ContestData  # Only the teams of the main scoreboard.
    warnings: list[str]


def read_feed(file: IO[bytes]) -> Replay:
    """Closes the file."""
    feed = read_events(file)
    contest = feed.contest
    if contest is None:
        raise FeedError("This is not a CLICS event feed, or it has no “contest” event.")
    if len(feed.teams.members) * len(feed.problems.members) > MAX_CELLS:
        raise FeedError(f"The feed is too large: teams times problems is over {MAX_CELLS:,}.")
    data = ContestData(_rules(feed, contest))
    for team in _teams(feed, contest.main_scoreboard_group_id):
        data.enter(team)
    starts_at = contest.start_time or feed.state.started
    for attempt in _attempts(feed, data, starts_at):
        data.record(attempt)
    rows = list(data.rows(View()))
    warnings = [*_dangling_references(feed), *_unjudged(rows), *_other_rules(feed, data, rows)]
    name = _name(contest.name, contest.id)
    return Replay(name, starts_at or NO_START, feed.state, data, warnings)


def _teams(feed: Feed, main_group_id: str | None) -> Iterator[Team]:
    teams = list(feed.teams.members.values())
    if main_group_id and teams:
        teams = [team for team in teams if main_group_id in _group_ids(team)]
        if not teams:
            raise FeedError(
                f"No team is in the group “{_name(main_group_id)}”, which the contest names as "
                "its “main_scoreboard_group_id”."
            )
    for team in teams:
        groups = _groups(feed, team)
        shown = [group for group in groups if not group.hidden]
        if not team.hidden and (main_group_id or shown or not groups):
            names = (_name(each.name, each.id) for each in shown if each.id != main_group_id)
            yield Team(team.id, _name(team.display_name, team.name, team.id), next(names, ""))


def _group_ids(team: records.Team) -> list[str]:
    return team.group_ids or ([team.group_id] if team.group_id else [])


def _groups(feed: Feed, team: records.Team) -> list[records.Group]:
    return [group for each in _group_ids(team) if (group := feed.groups.members.get(each))]


def _name(*choices: str) -> str:
    return next(filter(None, (one_line(each[:1000]) for each in choices)), "")[:MAX_NAME_LENGTH]


def _rules(feed: Feed, contest: records.Contest) -> Rules:
    in_order = sorted(feed.problems.members.values(), key=lambda problem: problem.ordinal)
    problems = tuple(
        BoardProblem(
            each.id,
            _name(each.label, each.id),
            _name(each.name, each.id),
            each.max_score,
            each.score_places,
        )
        for each in in_order
    )
    freeze_ms = contest.scoreboard_freeze_duration
    return Rules(
        Scoring.IOI if contest.scoreboard_type == "score" else Scoring.ICPC,
        problems,
        contest.duration,
        contest.duration - freeze_ms if freeze_ms > 0 else None,
        contest.penalty_time,
    )


def _attempts(feed: Feed, data: ContestData, starts_at: datetime | None) -> Iterator[Attempt]:
    problems = {problem.id: problem for problem in data.rules.problems}
    judgements = _last_judgements(feed)
    for number, submission in enumerate(sorted(feed.submissions.members.values(), key=_serial)):
        problem, team_id = problems.get(submission.problem_id), submission.team_id
        if problem is None or team_id is None or team_id not in data.teams:
            continue
        judgement = judgements.get(submission.id)
        outcome = _outcome(feed, judgement) if judgement else Outcome.PENDING
        subtasks: Subtasks = ()
        if judgement and data.rules.scoring is Scoring.IOI:
            subtasks = _subtasks(problem, judgement, outcome)
            is_partial = not is_full(sum((score for _, score in subtasks), ZERO), problem.max_score)
            if outcome is Outcome.SOLVED and problem.max_score and is_partial:
                outcome = Outcome.PENALISED
        at_ms = _contest_time_ms(submission, starts_at, feed.state.removed_intervals)
        yield Attempt(at_ms, number, team_id, problem.id, outcome, subtasks)


def _contest_time_ms(
    submission: records.Submission,
    starts_at: datetime | None,
    removed: list[records.RemovedInterval],
) -> int:
    """An interval may be removed after a submission was sent, which outdates its own figure."""
    time = submission.time
    if not (removed and time and starts_at):
        return submission.contest_time
    pauses = (min(each.end or time, time) - max(each.start, starts_at) for each in removed)
    paused = sum((pause for pause in pauses if pause > timedelta()), timedelta())
    return (time - starts_at - paused) // timedelta(milliseconds=1)


def _serial(submission: records.Submission) -> tuple[int, str]:
    """Orders submissions made in one instant: by number, or else as the feed has them."""
    return (len(submission.id), submission.id) if submission.id.isdecimal() else (0, "")


def _last_judgements(feed: Feed) -> dict[str, records.Judgement]:
    """By submission. A rejudgement counts once it has finished."""
    last: dict[str, records.Judgement] = {}
    for judgement in feed.judgements.members.values():
        is_finished = judgement.judgement_type_id or judgement.simplified_judgement_type_id
        held = last.get(judgement.submission_id, judgement)
        if is_finished and judgement.current and judgement.valid and not _is_older(judgement, held):
            last[judgement.submission_id] = judgement
    return last


def _is_older(one: records.Judgement, other: records.Judgement) -> bool:
    if one.start_time and other.start_time:
        return one.start_time < other.start_time
    start_ms, other_ms = one.start_contest_time, other.start_contest_time
    return start_ms is not None and other_ms is not None and start_ms < other_ms


def _outcome(feed: Feed, judgement: records.Judgement) -> Outcome:
    verdict = judgement.judgement_type_id or judgement.simplified_judgement_type_id or ""
    stated, usual = feed.judgement_types.members.get(verdict), _USUAL_OUTCOMES.get(verdict)
    if verdict == "JE":
        return Outcome.PENDING
    if stated is None:
        if usual is None:
            cause = f"the feed has no judgement type “{_name(verdict)}”."
            raise FeedError(cause, feed.judgements.lines[judgement.id])
        return usual
    if stated.solved:
        return Outcome.SOLVED
    is_free = usual is Outcome.FREE if stated.penalty is None else not stated.penalty
    return Outcome.FREE if is_free else Outcome.PENALISED


def _subtasks(problem: BoardProblem, judgement: records.Judgement, outcome: Outcome) -> Subtasks:
    if judgement.subtasks:
        return tuple((each.name, each.score) for each in judgement.subtasks)
    if judgement.score is not None:
        return (("", judgement.score),)
    return (("", (problem.max_score or FULL_SCORE) if outcome is Outcome.SOLVED else ZERO),)


def _dangling_references(feed: Feed) -> Iterator[str]:
    """What refers to something that the feed never had. Something deleted is no surprise."""
    submissions, judgements = feed.submissions, feed.judgements
    for kind, collection in (("teams", feed.teams), ("problems", feed.problems)):
        if not collection.lines:
            yield f"The feed has no “{kind}” events."
    for what, lines in {
        "Submissions by a team": [
            submissions.lines[each.id]
            for each in submissions.members.values()
            if each.team_id and each.team_id not in feed.teams.lines
        ],
        "Submissions to a problem": [
            submissions.lines[each.id]
            for each in submissions.members.values()
            if each.problem_id not in feed.problems.lines
        ],
        "Judgements of a submission": [
            judgements.lines[each.id]
            for each in judgements.members.values()
            if each.submission_id not in submissions.lines
        ],
    }.items():
        if lines:
            yield (
                f"{what} that the feed lacks were left out: {len(lines):,}, "
                f"the first on line {min(lines)}."
            )


def _unjudged(rows: list[Row]) -> Iterator[str]:
    if count := sum(cell.pending for row in rows for cell in row.cells):
        yield (
            f"Submissions with no verdict count as pending: {count:,}. "
            "A public feed has no verdicts from the freeze until the scoreboard is unfrozen."
        )


def _other_rules(feed: Feed, data: ContestData, rows: list[Row]) -> Iterator[str]:
    """Where the contest's own board may differ from ours."""
    teams = (feed.teams.members[each] for each in data.teams)
    orders = {group.sortorder for team in teams for group in _groups(feed, team)[:1]}
    if len(orders) > 1:
        yield (
            f"The groups' “sortorder” puts these teams on {len(orders):,} separate boards. "
            "Here they are ranked together."
        )
    scores = [row.score for row in rows if row.score]
    if len(set(scores)) < len(scores):
        yield (
            "Teams with equal scores share a rank here. "
            "The contest itself may have put first the one that got there first."
        )
