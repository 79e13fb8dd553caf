"""A problem's page with its editor, wherever it is offered: in practice, a contest or a course."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from flask import Response, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement

from judge.source import MAX_SOURCE_BYTES
from web.catalog.languages import languages_for
from web.catalog.presentation import allowances, present
from web.catalog.tables import Listing
from web.context import db, require_user, site, viewer
from web.feedback.policy import obstacle_to
from web.pages import number_argument
from web.refusals import RefusalError
from web.safety_headers import page_policy_allowing
from web.submissions import history, intake
from web.submissions.results import shown_result
from web.submissions.sources import source_text
from web.workers.roster import language_names

RECENT_SUBMISSIONS = 3
FIRST_LANGUAGE = "cpp"


@dataclass(frozen=True)
class Desk:
    """The caller has checked that the viewer may read the problem. The form posts to the page."""

    listing: Listing
    # It may refuse, and the page then keeps what was typed.
    venue: Callable[[], intake.Venue] = lambda: intake.PRACTICE
    among: ColumnElement[bool] | None = None  # The submissions that belong here.
    template: str = "catalog/problem.html"
    extras: Mapping[str, Any] = field(default_factory=dict)
    starter: str = ""  # What the editor begins with.

    def show(self) -> Response:
        user = viewer()
        if user and (earlier_id := number_argument("edit")):
            earlier = history.find_entry(db(), user, earlier_id).submission
            return self._page(earlier.language, source_text(site().store, earlier))
        language = history.last_language(db(), user) if user else None
        return self._page(language or FIRST_LANGUAGE, self.starter)

    def take_submission(self) -> ResponseReturnValue:
        language = request.form.get("language", "")
        typed = request.form.get("source", "").replace("\r\n", "\n")  # The browser added the CRs.
        upload = request.files.get("file")
        source, file_name = (upload.read(), upload.filename) if upload else (typed.encode(), "")
        user = require_user()
        try:
            submission_id = intake.submit(
                db(),
                site(),
                user,
                self.listing,
                language=language,
                source=source,
                file_name=file_name or "",
                venue=self.venue(),
            )
        except RefusalError as refusal:
            return self._page(language, typed, refusal), refusal.status
        return redirect(url_for("submissions.submission", submission_id=submission_id), 303)

    def _closure(self) -> str:
        """Why an event would refuse a submission here, told before one is typed."""
        try:
            stake = self.venue().stake
        except RefusalError:  # The venue's own page says why.
            return ""
        return obstacle_to(db(), require_user(), self.listing, stake)

    def _page(self, language: str, source: str, refusal: RefusalError | None = None) -> Response:
        user, listing = viewer(), self.listing
        manifest = site().manifest(listing.version)
        files_url = f"{url_for('catalog.problem', slug=listing.slug)}/files"
        shown = present(site(), listing.version, files_url)
        recent = []
        if user:
            own = history.Filters(problem=listing.slug, user=user.username if user.is_staff else "")
            entries = history.list_entries(db(), user, own, RECENT_SUBMISSIONS, among=self.among)
            recent = [(each, shown_result(user, each.submission, each.judging)) for each in entries]
        response = make_response(
            render_template(
                self.template,
                listing=listing,
                problem=manifest,
                shown=shown,
                allowances=allowances(manifest, languages_for(db(), manifest).values()),
                language_names=language_names(db()),
                recent=recent,
                language=language,
                source=source,
                is_starter=bool(source) and source == self.starter,
                refusal=refusal,
                closure=self._closure() if user and not refusal else "",
                max_source_bytes=MAX_SOURCE_BYTES,
                **self.extras,
            )
        )
        response.headers["Content-Security-Policy"] = page_policy_allowing(shown.style_attributes)
        return response
