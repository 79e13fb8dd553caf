"""Which answers the model solution wrote, and when they no longer hold."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from problems.model import Problem, Test
from web.authoring.editor.draft import model_solution
from web.authoring.tables import Change, Outcome
from web.catalog.tables import ProblemRecord, ProblemVersion
from web.core.site import Site


def written_answers(db: Session, site: Site, problem: Problem) -> frozenset[str]:
    """The names of their tests.

    Manifests from before `Test.answer_is_written` do not say. For those, the change that made a
    version shows which answers it left to the model solution.
    """
    history = (
        select(Change.proposed, ProblemVersion.version)
        .join(ProblemRecord, ProblemRecord.slug == Change.slug)
        .join(ProblemVersion, ProblemVersion.problem_id == ProblemRecord.id)
        .where(Change.slug == problem.slug, Change.outcome == Outcome.APPLIED)
        .where(ProblemVersion.number == Change.version_number)
        .where(Change.proposed != ProblemVersion.version)
    )
    unmarked = {
        (after.input, after.answer)
        for proposed, prepared in db.execute(history)
        for before, after in zip(
            site.manifest(proposed).tests, site.manifest(prepared).tests, strict=False
        )
        if before.needs_answer and not after.answer_is_written
    }
    return frozenset(
        test.name
        for test in problem.tests
        if test.answer_is_written or (test.input, test.answer) in unmarked
    )


def is_stale(was: Problem, before: Test, problem: Problem, test: Test) -> bool:
    """Of a written answer. It outlasts its model solution, until another takes that one's place."""
    model, former = model_solution(problem), model_solution(was)
    has_new_model = model and model.program != (former and former.program)
    return bool(has_new_model) or _given(was, before) != _given(problem, test)


def _given(problem: Problem, test: Test) -> tuple[object, ...]:
    """All that the model solution is run with."""
    files = (problem.included_files, problem.input_file, problem.output_file)
    return test.input, test.args, test.files, *files
