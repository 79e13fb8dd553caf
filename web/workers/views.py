from flask import Blueprint, render_template

from web.context import db, require_staff
from web.submissions.history import count_unfinished
from web.workers.roster import known_workers, offered_languages

blueprint = Blueprint("workers", __name__, template_folder="templates")


@blueprint.get("/languages")
def languages() -> str:
    return render_template("workers/languages.html", offers=offered_languages(db()).values())


@blueprint.get("/staff/workers")
def workers() -> str:
    require_staff()
    return render_template(
        "workers/workers.html",
        workers=sorted(known_workers(db()), key=lambda worker: not worker.is_live),
        unfinished=count_unfinished(db()),
    )
