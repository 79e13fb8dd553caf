"""The page on which staff load another contest's teams as ghosts."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from problems.reading.listing import MAX_TOTAL_BYTES
from web.clics.ghosts import Loaded, count_ghosts, load_ghosts, remove_ghosts
from web.clics.replay import read_feed
from web.contests.participation import Participation
from web.core.errors import UserError
from web.http.context import db, on_error, site
from web.pages.contests.permissions import as_staff
from web.pages.uploads import uploads

blueprint = Blueprint(
    "ghosts", __name__, url_prefix="/contests/<slug>/staff/ghosts", template_folder="templates"
)


@blueprint.get("")
def page(slug: str) -> str:
    return _page(as_staff(slug)[1])


@blueprint.post("")
def load(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    on_error(_page, participation)
    sent = uploads("feed")
    if not sent:
        raise UserError("Choose an event feed first.", field="feed")
    loaded = load_ghosts(
        db(), site(), user, participation.contest, read_feed(sent[0].path.open("rb"))
    )
    return _page(participation, loaded)


@blueprint.post("/remove")
def remove(slug: str) -> ResponseReturnValue:
    user, participation = as_staff(slug)
    remove_ghosts(db(), user, participation.contest)
    flash("The ghosts are gone.")
    return redirect(url_for(".page", slug=slug), 303)


def _page(participation: Participation, loaded: Loaded | None = None) -> str:
    return render_template(
        "contests/staff/ghosts.html",
        ghost_count=count_ghosts(db(), participation.contest),
        loaded=loaded,
        max_gib=MAX_TOTAL_BYTES >> 30,
    )
