"""Who is asking about which contest, for the views."""

from web.accounts.tables import User
from web.contests.participation import Participation, participation_in
from web.contests.scoreboard.live import find_contest
from web.http.context import db, require_staff, require_user, show, viewer


def as_viewer(slug: str) -> Participation:
    participation = participation_in(db(), find_contest(db(), slug), viewer())
    show(participation=participation)
    return participation


def as_user(slug: str) -> tuple[User, Participation]:
    return require_user(), as_viewer(slug)


def as_staff(slug: str) -> tuple[User, Participation]:
    return require_staff(), as_viewer(slug)
