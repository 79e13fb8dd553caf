"""Makes a problem of a draft. What equals the draft as it was opened stays untouched."""

import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from checkers.outcome import Verdict
from judge.source import BadSourceError, checked_source
from problems.decoding import decode
from problems.model import Expectation, Group, Limits, Problem, Program, Solution, Statement
from problems.reading.names import make_slug
from problems.statements import MAX_STATEMENT_BYTES, render_text
from problems.statements.resources import Resources
from problems.store import FileStore
from web.authoring.editor.checker import with_comparison
from web.authoring.editor.draft import Extensions, Faults, ProblemDraft, draft_of, model_solution
from web.authoring.editor.programs import with_generator, with_validator
from web.authoring.editor.tests import with_rows

MAX_TITLE_LENGTH = 200
TIME_RANGE_S = (Decimal("0.1"), Decimal(60))
MEMORY_RANGE_MIB = (Decimal(16), Decimal(16384))
SLUG_RULE = "Use up to 64 of a–z, 0–9, - and _, starting with a letter or digit."
_NEW = Problem(slug="new", title="", limits=Limits(output_mib=64), root=Group(members=()))


def build_problem(
    draft: ProblemDraft, store: FileStore, extensions: Extensions, faults: Faults
) -> Problem:
    """Adds every fault to `faults`. If there is one, the result is of no use."""
    if draft.base:
        problem, opened = (store.read_problem(draft.base), draft_of(draft.base, store, extensions))
    else:
        problem, opened = _NEW, ProblemDraft()
    changes: dict[str, object] = {}
    if draft.title != opened.title or not draft.base:
        changes["title"] = _title(draft, faults)
    if not draft.base:
        changes["slug"] = draft.slug.lower() or make_slug(draft.title)
        if draft.slug and not is_slug(draft.slug.lower()):
            faults["slug"] = SLUG_RULE
    if (draft.statement, draft.pictures) != (opened.statement, opened.pictures):
        changes["statement"] = _statement(draft, store, faults)
    if (draft.solution, draft.solution and draft.solution_language) != (
        opened.solution,
        opened.solution and opened.solution_language,
    ):
        changes["solutions"] = _solutions(problem, draft, store, extensions, faults)
    problem = problem.model_copy(update=changes)
    problem = with_rows(problem, draft, store, faults, has_new_model="solutions" in changes)
    problem = with_comparison(problem, draft, opened if draft.base else None, store, faults)
    problem = with_generator(problem, draft, opened, store, extensions, faults)
    problem = with_validator(problem, draft, store, extensions, faults)
    return problem.model_copy(update={"limits": _limits(problem, draft, opened, store, faults)})


def is_slug(text: str) -> bool:
    return bool(re.fullmatch("[a-z0-9][a-z0-9_-]{0,63}", text))


def render(draft: ProblemDraft, store: FileStore, resources_url: str = "") -> tuple[str, Resources]:
    """The statement as HTML, and what it asked for. A picture is at URL/DIGEST/NAME."""
    resources = Resources(
        draft.pictures,
        lambda name: decode(store.read(draft.pictures[name])),
        lambda name: f"{resources_url}/{draft.pictures[name]}/file.{name.rpartition('.')[2]}",
    )
    return render_text(draft.statement_format, draft.statement, resources), resources


def _title(draft: ProblemDraft, faults: Faults) -> str:
    title = " ".join(draft.title.split())
    if not 0 < len(title) <= MAX_TITLE_LENGTH:
        faults["title"] = f"Give it a title, of up to {MAX_TITLE_LENGTH} characters."
    return title


def _statement(draft: ProblemDraft, store: FileStore, faults: Faults) -> Statement | None:
    source = draft.statement.encode()
    if len(source) > MAX_STATEMENT_BYTES:
        faults["statement"] = f"The statement is over {MAX_STATEMENT_BYTES >> 20} MiB."
    if "statement" in faults or not source.strip():
        return None
    # Only the files that it shows are published.
    files = {name: draft.pictures[name] for name in sorted(render(draft, store)[1].used)}
    fields = {"format": draft.statement_format, "source": store.add(source), "files": files}
    return Statement.model_validate(fields)


def _solutions(
    problem: Problem, draft: ProblemDraft, store: FileStore, extensions: Extensions, faults: Faults
) -> tuple[Solution, ...]:
    former = model_solution(problem)
    others = tuple(solution for solution in problem.solutions if solution is not former)
    if not draft.solution.strip():
        return others
    try:
        checked_source(draft.solution.encode())
    except BadSourceError as error:
        faults["solution"] = str(error)
    endings = extensions.get(draft.solution_language)
    if not endings:
        faults["solution_language"] = "Choose the solution's language."
    digest = store.add(draft.solution.encode())
    stem, ending = "solution", endings[0] if endings else ""
    while any(other.program.name == stem + ending for other in others):
        stem = f"model-{stem}"
    name = stem + ending
    model = Solution(
        program=Program(name=name, files={name: digest}, language=draft.solution_language),
        expected="accepted",
        expectations=(Expectation(permitted=(Verdict.AC,)),),
        is_model=True,
        sets_time_limit=True,
    )
    return (model, *others)


def _limits(
    problem: Problem, draft: ProblemDraft, opened: ProblemDraft, store: FileStore, faults: Faults
) -> Limits:
    changes: dict[str, int | None] = {}
    if not draft.time_s and any(solution.sets_time_limit for solution in problem.solutions):
        changes["time_ms"] = None
    elif draft.time_s != opened.time_s or not draft.base:
        if seconds := _number(draft.time_s, *TIME_RANGE_S):
            changes["time_ms"] = int(seconds * 1000)
        else:
            faults["time_s"] = (
                "Give {} to {} seconds, or add a model solution to set it by.".format(*TIME_RANGE_S)
            )
    if draft.memory_mib != opened.memory_mib or not draft.base:
        mib = _number(draft.memory_mib, *MEMORY_RANGE_MIB)
        if mib and draft.memory_mib.isdecimal():
            changes["memory_mib"] = int(mib)
        else:
            faults["memory_mib"] = "Give a whole number from {} to {}.".format(*MEMORY_RANGE_MIB)
    known = {row.answer.digest for row in opened.rows}
    answers = {test.answer for test in problem.tests if test.answer} - known
    longest_bytes = max((store.path(digest).stat().st_size for digest in answers), default=0)
    changes["output_mib"] = max(problem.limits.output_mib, -(-2 * longest_bytes >> 20))
    return problem.limits.model_copy(update=changes)


def _number(text: str, least: Decimal, most: Decimal) -> Decimal | None:
    with suppress(InvalidOperation):
        # One or two digits after a comma are decimals. Three might be thousands, so are refused.
        number = Decimal(re.sub(r",(?=\d\d?$)", ".", text))
        if least <= number <= most:
            return number
    return None
