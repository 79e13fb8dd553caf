"""A contest's problems, in order."""

from string import ascii_uppercase
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.catalog.tables import Listing
from web.contests.public_ids import MAX_CLICS_ID_LENGTH
from web.contests.tables import Contest, ContestProblem

MAX_PROBLEMS = 52


class Slot(NamedTuple):
    label: str
    listing: Listing
    score_places: int

    @property
    def public_id(self) -> str:
        slug = self.listing.slug
        return slug if len(slug) <= MAX_CLICS_ID_LENGTH else f"{slug[:24]}.{self.listing.id}"


def label_at(position: int) -> str:
    """A to Z, then AA."""
    laps, letter = divmod(position, len(ascii_uppercase))
    return (label_at(laps - 1) if laps else "") + ascii_uppercase[letter]


def slots_of(db: Session, contest: Contest) -> list[Slot]:
    """For the site's own use. Whether a viewer may see them is for their `Seat` to say."""
    rows = db.execute(
        select(ContestProblem.position, Listing, ContestProblem.score_places)
        .join(Listing)
        .where(ContestProblem.contest_id == contest.id)
        .order_by(ContestProblem.position)
    )
    return [Slot(label_at(position), listing, places) for position, listing, places in rows]
