"""Where a contest stands, in the words that every page uses."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from web.contests.participation import Participation
from web.contests.tables import Contest
from web.core.columns import utc_now


class Phase(StrEnum):
    UPCOMING = "Upcoming"
    RUNNING = "Running"
    EXTRA_TIME = "Extra time"  # It has ended for all but those who were given more time.
    OVER = "Over"
    FINAL = "Final"


class Stage(NamedTuple):
    label: str
    until: datetime


def phase_of(contest: Contest) -> Phase:
    if not contest.has_started:
        return Phase.UPCOMING
    if contest.is_running:
        return Phase.RUNNING
    if not contest.is_over:
        return Phase.EXTRA_TIME
    return last_phase(contest)


def last_phase(contest: Contest) -> Phase:
    """What a countdown shows when it has run out."""
    return Phase.FINAL if contest.finalised_at else Phase.OVER


def countdown(participation: Participation) -> list[Stage]:
    """What is still to come for this viewer."""
    others = "Others’ extra time" if participation.participant else Phase.EXTRA_TIME.value
    stages = (
        Stage("Starts in", participation.starts_at),
        Stage("Time left", participation.ends_at),
        Stage(others, participation.contest.closes_at),
    )
    return [stage for stage in stages if stage.until > utc_now()]
