"""A contest whose verdicts a test controls."""

from datetime import timedelta

from sqlalchemy import select

from web.contests import editing
from web.contests.changes import invalidate_submissions
from web.contests.registration import joining
from web.contests.scoreboard.live import find_contest
from web.contests.tables import Participant
from web.core.columns import utc_now
from web.core.standings.contest_data import View
from web.core.standings.model import Scoring
from web.core.standings.scoring import ranked
from web.submissions.tables import Submission

MINUTE = timedelta(minutes=1)


class Hosted:
    def __init__(self, web, staff, slug="cup", minute=60, length=300, freeze=None, **changes):
        """It is now at `minute`. `length` and `freeze` are minutes from the start too."""
        self.web, self.slug = web, slug
        start = utc_now() - minute * MINUTE
        fields = {
            "slug": slug,
            "name": f"The {slug}",
            "scoring": Scoring.ICPC,
            "starts_at": start,
            "ends_at": start + length * MINUTE,
            "freezes_at": None if freeze is None else start + freeze * MINUTE,
            "problems": ["sum"],
        }
        with web.db() as db:
            editing.create_contest(
                db, web.site, staff.user, editing.ContestConfig(**fields | changes)
            )

    @property
    def contest(self):
        with self.web.db() as db:
            return find_contest(db, self.slug)

    def join(self, *people, **options):
        for person in people:
            with self.web.db() as db:
                contest = find_contest(db, self.slug)
                request = joining.JoinRequest(code=contest.invitation_code, **options)
                joining.join(db, contest, person.user, request)
        return self

    def participant(self, name):
        with self.web.db() as db:
            named = (Participant.contest_id == self.contest.id, Participant.name == name)
            return db.scalars(select(Participant).where(*named)).first()

    def submit(self, person, verdict=None, minute=None, problem="sum", **report):
        """With no verdict it stays queued, until the next submission that has one."""
        number = person.submit(problem=problem, contest=self.slug)
        if minute is not None:
            with self.web.db() as db:
                contest = find_contest(db, self.slug)
                db.get(Submission, number).created_at = contest.starts_at + minute * MINUTE
                invalidate_submissions(db, [(contest.id, number)])
                db.commit()
        if verdict:
            self.web.worker.judge_all(verdict, **report)
        return number

    def standings(self):
        """The true ones, as (rank, name, solved, penalty)."""
        with self.web.services.contests.open(self.slug) as live:
            rows = ranked(live.scoreboard(View()).board.rows.values())
        return [(rank, row.team.name, row.solved, row.penalty_minutes) for rank, row in rows]
