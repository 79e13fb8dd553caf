"""Who is asking about which contest, for the views."""

from web.accounts.tables import User
from web.contests.participation import Seat, seat_in
from web.contests.scoreboard.live import find_contest
from web.http.context import db, require_staff, require_user, viewer


def seat_for(slug: str) -> Seat:
    return seat_in(db(), find_contest(db(), slug), viewer())


def user_seat(slug: str) -> tuple[User, Seat]:
    return require_user(), seat_for(slug)


def staff_seat(slug: str) -> tuple[User, Seat]:
    return require_staff(), seat_for(slug)
