"""What the views share: who is asking about which contest, and where they go next."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from web.accounts.tables import User
from web.contests.participation import Participation, participation_in
from web.contests.scoreboard.live import find_contest
from web.contests.tables import Contest
from web.http.context import db, require_staff, require_user, show, viewer


def as_viewer(slug: str) -> Participation:
    participation = participation_in(db(), find_contest(db(), slug), viewer())
    show(participation=participation)
    return participation


def as_user(slug: str) -> tuple[User, Participation]:
    return require_user(), as_viewer(slug)


def as_staff(slug: str) -> tuple[User, Contest]:
    return require_staff(), as_viewer(slug).contest


def done(message: str, endpoint: str) -> ResponseReturnValue:
    """Goes to another page of the same contest."""
    flash(message)
    return redirect(url_for(endpoint, slug=(request.view_args or {})["slug"]), 303)
