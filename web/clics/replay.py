"""Another contest's event feed, in the terms of `web.core.standings`."""

from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import IO, NamedTuple

from web.clics import records
from web.clics.events import Feed, FeedError, read_events
from web.core.names import MAX_NAME_LENGTH, one_line
from web.core.standings.contest_data import ContestData, View
from web.core.standings.model import (
    ZERO,
    Attempt,
    BoardProblem,
    Entrant,
    Outcome,
    Rules,
    Scoring,
    Subtasks,
)
from web.core.standings.scoring import is_full

MAX_CELLS = 5_000_000  # Teams times problems.
FULL_SCORE = Decimal(100)  # Of a problem that states none.
NO_START = datetime(2000, 1, 1, tzinfo=UTC)

# The standard's verdicts, for a feed that does not say what they cost.
_USUAL_OUTCOMES = {
    **dict.fromkeys(("AC", "APE"), Outcome.SOLVED),
    **dict.fromkeys(("CE", "CTL", "SE", "CS"), Outcome.FREE),
    **dict.fromkeys(
        ("RE", "WA", "TLE", "RTE", "OLE", "MLE", "PE", "NO", "WTL", "ILE", "SV"), Outcome.PENALISED
    ),
}


class Replay(NamedTuple):
    name: str
    starts_at: datetime
    state: records.State
    field: ContestData  # Without the hidden teams.
    warnings: list[str]


def read_feed(file: IO[bytes]) -> Replay:
    """Closes the file."""
    feed = read_events(file)
    contest = feed.contest
    if contest is None:
        raise FeedError("This is not a CLICS event feed, or it has no “contest” event.")
    if len(feed.teams.members) * len(feed.problems.members) > MAX_CELLS:
        raise FeedError(f"The feed is too large: teams times problems is over {MAX_CELLS:,}.")
    field = ContestData(_rules(feed, contest))
    for team in feed.teams.members.values():
        groups = [group for each in team.group_ids if (group := feed.groups.members.get(each))]
        shown = [group for group in groups if not group.hidden]
        if not team.hidden and (shown or not groups):
            name = _name(team.display_name, team.name, team.id)
            field.enter(Entrant(team.id, name, _name(shown[0].name, shown[0].id) if shown else ""))
    for attempt in _attempts(feed, field):
        field.record(attempt)
    starts_at = contest.start_time or feed.state.started or NO_START
    warnings = [*_strays(feed), *_unjudged(field)]
    return Replay(_name(contest.name, contest.id), starts_at, feed.state, field, warnings)


def _name(*choices: str) -> str:
    return next(filter(None, (one_line(each[:1000]) for each in choices)), "")[:MAX_NAME_LENGTH]


def _rules(feed: Feed, contest: records.Contest) -> Rules:
    problems = sorted(feed.problems.members.values(), key=lambda problem: problem.ordinal)
    tasks = tuple(
        BoardProblem(
            each.id,
            _name(each.label, each.id),
            _name(each.name, each.id),
            each.max_score,
            each.score_places,
        )
        for each in problems
    )
    freeze_ms = contest.scoreboard_freeze_duration
    return Rules(
        Scoring.IOI if contest.scoreboard_type == "score" else Scoring.ICPC,
        tasks,
        contest.duration,
        contest.duration - freeze_ms if freeze_ms > 0 else None,
        contest.penalty_time,
    )


def _attempts(feed: Feed, field: ContestData) -> Iterator[Attempt]:
    tasks = {task.id: task for task in field.rules.tasks}
    judgements = _last_judgements(feed)
    for number, submission in enumerate(sorted(feed.submissions.members.values(), key=_serial)):
        task, team_id = tasks.get(submission.problem_id), submission.team_id
        if task is None or team_id is None or team_id not in field.entrants:
            continue
        judgement = judgements.get(submission.id)
        outcome = _outcome(feed, judgement) if judgement else Outcome.PENDING
        subtasks: Subtasks = ()
        if judgement and field.rules.scoring is Scoring.IOI:
            subtasks = _subtasks(task, judgement, outcome)
            is_partial = not is_full(sum((score for _, score in subtasks), ZERO), task.max_score)
            if outcome is Outcome.SOLVED and task.max_score and is_partial:
                outcome = Outcome.PENALISED
        yield Attempt(submission.contest_time, number, team_id, task.id, outcome, subtasks)


def _serial(submission: records.Submission) -> tuple[int, str]:
    """Orders submissions made in one instant: by number, or else as the feed has them."""
    return (len(submission.id), submission.id) if submission.id.isdecimal() else (0, "")


def _last_judgements(feed: Feed) -> dict[str, records.Judgement]:
    """By submission. A rejudgement counts once it has finished."""
    last: dict[str, records.Judgement] = {}
    for judgement in feed.judgements.members.values():
        if judgement.judgement_type_id and judgement.current and judgement.valid:
            held = last.get(judgement.submission_id, judgement)
            start, held_start = judgement.start_contest_time, held.start_contest_time
            if start is None or held_start is None or start >= held_start:
                last[judgement.submission_id] = judgement
    return last


def _outcome(feed: Feed, judgement: records.Judgement) -> Outcome:
    verdict = judgement.judgement_type_id or ""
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


def _subtasks(task: BoardProblem, judgement: records.Judgement, outcome: Outcome) -> Subtasks:
    if judgement.subtasks:
        return tuple((each.name, each.score) for each in judgement.subtasks)
    if judgement.score is not None:
        return (("", judgement.score),)
    return (("", (task.max_score or FULL_SCORE) if outcome is Outcome.SOLVED else ZERO),)


def _strays(feed: Feed) -> Iterator[str]:
    """What refers to something that the feed never had. Something deleted is no surprise."""
    submissions, judgements = feed.submissions, feed.judgements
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


def _unjudged(field: ContestData) -> Iterator[str]:
    if count := sum(cell.pending for row in field.rows(View()) for cell in row.cells):
        yield (
            f"Submissions with no verdict count as pending: {count:,}. "
            "A public feed has no verdicts from the freeze until the board is unfrozen."
        )
