"""What the editors of both kinds of problem do when they save."""

from collections.abc import Sequence

from werkzeug import Response

from problems.model import Problem
from web.authoring import changes
from web.authoring.editor.assignment import AssignmentDraft
from web.authoring.editor.draft import ProblemDraft
from web.catalog.tables import ProblemVersion
from web.core.errors import UserError
from web.courses.assignments.own_problems import UPLOADS
from web.http.context import db, require_user, site
from web.pages.authoring.permissions import Target
from web.pages.forms import typed

TAKEN = "Another problem has this address. Choose a different one."

Draft = ProblemDraft | AssignmentDraft


def check_base(target: Target, draft: Draft) -> None:
    if not target.record:
        draft.base = ""
    elif not db().get(ProblemVersion, (target.record.id, draft.base)):
        raise UserError("The form is not from a version of this problem. Open it again.")


def count_save() -> None:
    if not require_user().is_staff:
        UPLOADS.spend_now(db(), require_user().id)


def propose(target: Target, draft: Draft, problem: Problem, warnings: Sequence[str]) -> Response:
    slug = target.slug_for(problem.slug)
    if not target.record and changes.version_of(db(), slug):
        draft.slug = problem.slug
        raise UserError(TAKEN, field="slug")
    return target.propose(
        problem.model_copy(update={"slug": slug}),
        replaces=(typed("replaces") or draft.base) if target.record else None,
        origin="Edited" if target.record else "Written in the editor",
        warnings=warnings,
        draft=site().store.add(draft.model_dump_json().encode()),
    )
