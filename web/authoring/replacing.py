"""The question before an import takes the place of a problem with the same name."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.wording import counted
from problems.model import Problem
from web.catalog.tables import ProblemRecord
from web.core.confirmation import confirm
from web.core.site import Site
from web.submissions.tables import Submission


def confirm_replacing(db: Session, site: Site, problem: Problem) -> str | None:
    """Returns the version that the user has agreed to replace, or None for a new problem."""
    record = db.scalar(select(ProblemRecord).filter_by(slug=problem.slug))
    if record is None:
        return None
    if (old := site.manifest(record.version)) != problem:
        used = select(func.count()).where(Submission.problem_id == record.id)
        kind = "published problem" if record.published else "draft"
        confirm(
            db,
            f"Replace {problem.slug}?",
            f"The site has a {kind} at this address: {_described(old)}.",
            f"{_described(problem)}, would take its place wherever it is used.",
            *(["Submissions so far keep their verdicts."] if db.scalar(used) else []),
            "To keep both, go back and give the new one another address.",
            button="Replace it",
            facts=record.version,
        )
    return record.version


def _described(problem: Problem) -> str:
    return f"“{problem.title}”, with {counted(len(problem.tests), 'test')}"
