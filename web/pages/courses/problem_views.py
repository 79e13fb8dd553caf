"""A course's own problems, for lecturers who are not the site's staff."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from problems.faults import PackageError
from problems.package import read_package
from web.authoring.tables import Outcome
from web.authoring.versions import find_bench
from web.core.errors import NotFoundError, RefusalError
from web.courses.assignments import available_problems
from web.courses.membership import Place
from web.http.context import db, site
from web.pages.courses.permissions import lecturer_place, refused, see, typed
from web.pages.uploads import uploads

blueprint = Blueprint("course_problems", __name__, url_prefix="/courses/<slug>/problems")


@blueprint.route("", methods=["GET", "POST"])
def problems(slug: str) -> ResponseReturnValue:
    place = lecturer_place(slug)
    if request.method != "POST":
        return _page(place)
    try:
        if not (sent := uploads("package")):
            raise RefusalError("Choose a zip file.", field="package")
        available_problems.UPLOADS.spend(db(), place.user.id)
        db().commit()
        package = read_package(sent[0].path, site().store, name=sent[0].name)
        made = available_problems.upload(
            db(), site(), place, package, sent[0].name, typed("replaces")
        )
    except PackageError as error:
        return _page(place, errors=error.errors, warnings=error.warnings), 400
    except RefusalError as refusal:
        return _page(place, **refused(refusal)), refusal.status
    return see(".problem", place, problem=made.slug)


@blueprint.get("/<problem>")
def problem(slug: str, problem: str) -> ResponseReturnValue:
    place = lecturer_place(slug)
    uploaded = {
        change.slug: change for change in available_problems.latest_uploads(db(), place.course)
    }
    if problem not in uploaded:
        raise NotFoundError("The course has no such problem of its own.")
    change, offer = uploaded[problem], available_problems.offers(db(), place).get(problem)
    is_in = offer and offer.is_own and change.outcome in (Outcome.APPLIED, Outcome.UNCHANGED)
    bench = find_bench(db(), offer.listing.version) if offer and is_in else None
    return render_template(
        "courses/assignments/upload.html", place=place, change=change, bench=bench
    )


def _page(place: Place, **shown: Any) -> str:
    return render_template(
        "courses/assignments/problems.html",
        place=place,
        uploads=available_problems.latest_uploads(db(), place.course),
        own=[
            offer.listing
            for offer in available_problems.offers(db(), place).values()
            if offer.is_own
        ],
        **{"faults": {}} | shown,
    )
