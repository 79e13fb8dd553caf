"""How the board would look if a rejudge were applied."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.contests.scoreboard.live import LiveContest
from web.contests.scoreboard.loading import outcome_of, subtasks_of
from web.contests.tables import Participant
from web.core.standings.contest_data import ContestData, View
from web.core.standings.model import Attempt, Row
from web.core.standings.scoring import ranked
from web.submissions.rejudge import Comparison


class Move(NamedTuple):
    old_rank: int
    old: Row
    new_rank: int
    new: Row


def moves(db: Session, live: LiveContest, changed: Sequence[Comparison]) -> list[Move]:
    """The rows whose result or rank would change, as they would be ranked."""
    if not changed:
        return []
    data, proposed = live.data, {each.submission.id: each.proposed for each in changed}
    concerned = {each.submission.participant_id for each in changed}
    in_contest = db.scalars(select(Participant).where(Participant.contest_id == live.contest.id))
    old_rows = dict(live.scoreboard(View()).board.rows)
    ids = [each.public_id for each in in_contest if each.id in concerned]
    after = ContestData(data.rules)

    def rejudged(attempt: Attempt) -> Attempt:
        if (judging := proposed.get(attempt.number)) is None:
            return attempt
        outcome = outcome_of(live.contest, judging.verdict, judging.solved)
        return attempt._replace(outcome=outcome, subtasks=subtasks_of(judging))

    for team in (old_rows[each].team for each in ids if each in old_rows):
        after.enter(team)
        for problem in data.rules.problems:
            for attempt in data.attempts(team, problem, View()):
                after.record(rejudged(attempt))
    new_rows = old_rows | {row.team.id: row for row in after.rows(View())}
    old_ranks = {row.team.id: rank for rank, row in ranked(old_rows.values())}
    return [
        Move(old_ranks[row.team.id], old_rows[row.team.id], rank, row)
        for rank, row in ranked(new_rows.values())
        if row.key != old_rows[row.team.id].key or rank != old_ranks[row.team.id]
    ]
