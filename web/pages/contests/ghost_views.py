"""The page on which staff load another contest's teams as ghosts."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from problems.reading.listing import MAX_TOTAL_BYTES
from web.clics.ghosts import Loaded, count_ghosts, load_ghosts, remove_ghosts
from web.clics.replay import read_feed
from web.core.errors import UserError
from web.http.context import db, on_error, site
from web.pages.contests.permissions import as_staff, done
from web.pages.uploads import uploads

blueprint = Blueprint("ghosts", __name__, url_prefix="/contests/<slug>/staff/ghosts")


@blueprint.get("")
def page(slug: str, loaded: Loaded | None = None) -> str:
    return render_template(
        "contests/staff/ghosts.html",
        ghost_count=count_ghosts(db(), as_staff(slug)[1]),
        loaded=loaded,
        max_gib=MAX_TOTAL_BYTES >> 30,
    )


@blueprint.post("")
def load(slug: str) -> str:
    user, contest = as_staff(slug)
    on_error(page, slug)
    sent = uploads("feed")
    if not sent:
        raise UserError("Choose an event feed first.", field="feed")
    return page(slug, load_ghosts(db(), site(), user, contest, read_feed(sent[0].path.open("rb"))))


@blueprint.post("/remove")
def remove(slug: str) -> ResponseReturnValue:
    remove_ghosts(db(), *as_staff(slug))
    return done("The ghosts are gone.", ".page")
