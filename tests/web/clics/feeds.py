"""Small event feeds, written by hand."""

import io
import json

from web.clics.replay import read_feed
from web.core.standings.contest_data import View
from web.core.standings.scoring import ranked


def event(kind, object_id=None, **data):
    return {"type": kind, "id": object_id, "data": {"id": object_id, **data}}


def deletion(kind, object_id):
    return {"type": kind, "id": object_id, "data": None}


def contest(**changes):
    data = {"id": "old", "name": "Old cup", "start_time": "2025-03-01T10:00:00.000+01"}
    return {"type": "contest", "id": None, "data": {**data, "duration": "5:00:00", **changes}}


def setting(teams="xy", problems="ab", **changes):
    """Teams and problems are named by their ids."""
    return [
        contest(**changes),
        event("judgement-types", "AC", solved=True, penalty=False),
        event("judgement-types", "WA", solved=False, penalty=True),
        event("judgement-types", "CE", solved=False, penalty=False),
        *(event("problems", each, label=each, ordinal=n) for n, each in enumerate(problems)),
        *(event("teams", each, name=each) for each in teams),
    ]


def judgement(judgement_id, number, verdict, **more):
    return event(
        "judgements", judgement_id, submission_id=number, judgement_type_id=verdict, **more
    )


def tried(team, problem, time, verdict, **more):
    """A submission, whose id is `team-time`, and its judgement of the same id."""
    number = f"{team}-{time}"
    time = time if isinstance(time, str) else f"{time // 60}:{time % 60:02}:00.000"
    sent = event("submissions", number, team_id=team, problem_id=problem, contest_time=time)
    return [sent, judgement(number, number, verdict, **more)] if verdict else [sent]


def flat(parts):
    return [each for part in parts for each in (part if isinstance(part, list) else [part])]


def text_of(*parts):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in flat(parts))


def replay_of(feed):
    return read_feed(io.BytesIO(feed if isinstance(feed, bytes) else feed.encode()))


def standings_of(feed):
    rows = ranked(replay_of(feed).data.rows(View()))
    return [(rank, row.team.name, row.solved, row.penalty_minutes) for rank, row in rows]
