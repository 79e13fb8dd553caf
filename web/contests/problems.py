"""A contest's problems, in order."""

from string import ascii_uppercase
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.catalog.tables import ProblemRecord
from web.contests.tables import MAX_CLICS_ID_LENGTH, Contest, ContestProblem

MAX_PROBLEMS = 52


class LabelledProblem(NamedTuple):
    label: str
    record: ProblemRecord
    score_places: int

    @property
    def public_id(self) -> str:
        slug = self.record.slug
        return slug if len(slug) <= MAX_CLICS_ID_LENGTH else f"{slug[:24]}.{self.record.id}"


def label_at(position: int) -> str:
    """A to Z, then AA."""
    laps, letter = divmod(position, len(ascii_uppercase))
    return (label_at(laps - 1) if laps else "") + ascii_uppercase[letter]


def problems_of(db: Session, contest: Contest) -> list[LabelledProblem]:
    """For the site's own use. Whether a viewer may see them is for their `Participation` to say."""
    rows = db.execute(
        select(ContestProblem.position, ProblemRecord, ContestProblem.score_places)
        .join(ProblemRecord)
        .where(ContestProblem.contest_id == contest.id)
        .order_by(ContestProblem.position)
    )
    return [LabelledProblem(label_at(n), record, places) for n, record, places in rows]
