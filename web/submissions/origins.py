"""Ties a submission's page to the place where it was made."""

from typing import Any, NamedTuple

from flask import url_for

from web.contests.seats import seat_in
from web.contests.tables import Contest
from web.context import db, viewer
from web.submissions.history import Entry


class Origin(NamedTuple):
    problem_url: str
    head: str | None = None  # Templates for the page's head, and for above its title.
    banner: str | None = None
    subject: Any = None  # What those templates show.


def origin_of(entry: Entry) -> Origin:
    slug = entry.listing.slug
    if entry.submission.contest_id:
        contest = db().get_one(Contest, entry.submission.contest_id)
        return Origin(
            url_for("contests.problem", slug=contest.slug, problem=slug),
            "contests/head.html",
            "contests/submission_banner.html",
            seat_in(db(), contest, viewer()),
        )
    return Origin(url_for("catalog.problem", slug=slug))
