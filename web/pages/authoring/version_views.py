"""A problem's pages for staff: its bench, its versions, publishing and the download."""

import tempfile
from contextlib import ExitStack
from typing import Any

from flask import Blueprint, Response, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from judge.queue import CHORES
from problems.export import export_kattis
from web.authoring import changes, versions
from web.authoring.tables import Chore
from web.catalog.problems import find_problem, set_published
from web.catalog.tables import Listing
from web.http.context import db, require_staff, site
from web.jobs.queue import UNFINISHED, State
from web.jobs.workers import live_workers
from web.pages.helpers import PAGE_SIZE, numbered_page, page_offset
from web.stats.audit_log import record
from web.submissions.history import count_outdated

blueprint = Blueprint(
    "versions", __name__, url_prefix="/problems/<slug>", template_folder="templates"
)


@blueprint.get("/bench")
def bench(slug: str) -> ResponseReturnValue:
    listing = _listing(slug)
    found = versions.find_bench(db(), listing.version)
    if "HX-Request" in request.headers and found.state not in UNFINISHED:
        return Response(status=204, headers={"HX-Refresh": "true"})
    wait = describe_wait(found.chore)
    if "HX-Request" in request.headers:
        return render_template("authoring/waiting.html", wait=wait, doing="The bench is running")
    is_scored = site().manifest(listing.version).scored
    return render_template(
        "authoring/bench.html", bench=found, wait=wait, is_scored=is_scored, **heading(listing)
    )


@blueprint.post("/bench")
def run_bench(slug: str) -> ResponseReturnValue:
    versions.queue_bench(db(), _listing(slug).version)
    db().commit()
    site().waker.wake(CHORES)
    return redirect(url_for(".bench", slug=slug), 303)


@blueprint.get("/versions")
def history(slug: str) -> ResponseReturnValue:
    listing = _listing(slug)
    rows = versions.list_versions(db(), listing, page_offset(), PAGE_SIZE + 1)
    page = numbered_page(rows, slug=slug)
    benches = {row.number: versions.find_bench(db(), row.version) for row, _ in page.items}
    return render_template(
        "authoring/versions.html", page=page, benches=benches, **heading(listing)
    )


@blueprint.post("/versions/<int:number>/restore")
def restore(slug: str, number: int) -> ResponseReturnValue:
    versions.restore(db(), site().store, _listing(slug), number, request.form.get("replaces", ""))
    record(db(), require_staff(), f"Restored version {number} of {slug}.")
    db().commit()
    site().waker.wake(CHORES)
    flash(f"Version {number} is the current one again.")
    return redirect(url_for(".history", slug=slug), 303)


@blueprint.post("/publish")
def publish(slug: str) -> ResponseReturnValue:
    listing = _listing(slug)
    found = versions.find_bench(db(), listing.version)
    if found.state != "passed" and request.form.get("confirmed") != listing.version:
        return render_template("authoring/publish.html", listing=listing, bench=found)
    set_published(db(), listing.id, True)
    record(db(), require_staff(), f"Published {slug}.")
    db().commit()
    flash("Published: everyone can now see and solve it.")
    return redirect(url_for("catalog.problem", slug=slug), 303)


@blueprint.post("/unpublish")
def unpublish(slug: str) -> ResponseReturnValue:
    set_published(db(), _listing(slug).id, False)
    record(db(), require_staff(), f"Made {slug} a draft again.")
    db().commit()
    flash("It is a draft again, hidden from all but staff. Its submissions are kept.")
    return redirect(url_for(".bench", slug=slug), 303)


@blueprint.get("/package.zip")
def package(slug: str) -> ResponseReturnValue:
    """If the format cannot say everything, a page says so first."""
    listing, store = _listing(slug), site().store
    with ExitStack() as closing:
        file = closing.enter_context(tempfile.TemporaryFile(dir=store.root))
        losses = export_kattis(site().manifest(listing.version), store, file)
        if losses and "anyway" not in request.args:
            return render_template("authoring/export.html", losses=losses, **heading(listing))
        size_bytes = file.tell()
        file.seek(0)
        response = send_file(file, as_attachment=True, download_name=f"{slug}.zip")
        response.content_length = size_bytes
        response.headers["Cache-Control"] = "no-store"
        closing.pop_all()  # The response closes it.
        return response


def heading(listing: Listing) -> dict[str, Any]:
    """What the top of each of these pages needs."""
    return {
        "listing": listing,
        "version": versions.current_version(db(), listing),
        "outdated_count": count_outdated(db(), listing),
        "waiting_change": changes.waiting_change(db(), listing.slug),
    }


def describe_wait(chore: Chore | None) -> dict[str, Any]:
    is_running = chore is not None and chore.state is State.RUNNING
    return {
        "is_running": is_running,
        "step": versions.report_of(chore).step if is_running else "",
        "lacks_worker": not live_workers(db()),
    }


def _listing(slug: str) -> Listing:
    return find_problem(db(), require_staff(), slug)
