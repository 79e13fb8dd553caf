"""Makes a problem of a worksheet. What equals the worksheet as it was opened stays untouched."""

import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from checkers.outcome import Verdict
from judge.source import BadSourceError, check_source
from problems.model import Expectation, Group, Limits, Problem, Program, Solution, Statement
from problems.reading.names import make_slug
from problems.statements import MAX_STATEMENT_BYTES, render_text
from problems.statements.resources import Resources
from problems.store import FileStore
from web.authoring.editor.checker import with_comparison
from web.authoring.editor.draft import Extensions, Faults, Worksheet, model_solution, worksheet_of
from web.authoring.editor.generator import with_generator, with_validator
from web.authoring.editor.tests import with_rows

MAX_TITLE_LENGTH = 200
TIME_RANGE_S = (Decimal("0.1"), Decimal(60))
MEMORY_RANGE_MIB = (Decimal(16), Decimal(16384))
SLUG_RULE = "Use up to 64 of a–z, 0–9, - and _, starting with a letter or digit."
_NEW = Problem(slug="new", title="", limits=Limits(output_mib=64), root=Group(members=()))


def build_problem(
    sheet: Worksheet, store: FileStore, extensions: Extensions, faults: Faults
) -> Problem:
    """Adds every fault to `faults`. If there is one, the result is of no use."""
    if sheet.base:
        problem, opened = (
            store.read_problem(sheet.base),
            worksheet_of(sheet.base, store, extensions),
        )
    else:
        problem, opened = _NEW, Worksheet()
    changes: dict[str, object] = {}
    if sheet.title != opened.title or not sheet.base:
        changes["title"] = _title(sheet, faults)
    if not sheet.base:
        changes["slug"] = sheet.slug.lower() or make_slug(sheet.title)
        if sheet.slug and not is_slug(sheet.slug.lower()):
            faults["slug"] = SLUG_RULE
    if (sheet.statement, sheet.pictures) != (opened.statement, opened.pictures):
        changes["statement"] = _statement(sheet, store, faults)
    if (sheet.solution, sheet.solution and sheet.solution_language) != (
        opened.solution,
        opened.solution and opened.solution_language,
    ):
        changes["solutions"] = _solutions(problem, sheet, store, extensions, faults)
    problem = problem.model_copy(update=changes)
    problem = with_rows(problem, sheet, store, faults, has_new_model="solutions" in changes)
    problem = with_comparison(problem, sheet, opened if sheet.base else None, store, faults)
    problem = with_generator(problem, sheet, opened, store, extensions, faults)
    problem = with_validator(problem, sheet, store, extensions, faults)
    return problem.model_copy(update={"limits": _limits(problem, sheet, opened, store, faults)})


def is_slug(text: str) -> bool:
    return bool(re.fullmatch("[a-z0-9][a-z0-9_-]{0,63}", text))


def render(sheet: Worksheet, store: FileStore, resources_url: str = "") -> tuple[str, Resources]:
    """The statement as HTML, and what it asked for. A picture is at URL/DIGEST/NAME."""
    resources = Resources(
        sheet.pictures,
        lambda name: store.read(sheet.pictures[name]).decode("utf-8-sig", errors="replace"),
        lambda name: f"{resources_url}/{sheet.pictures[name]}/file.{name.rpartition('.')[2]}",
    )
    return render_text(sheet.statement_format, sheet.statement, resources), resources


def _title(sheet: Worksheet, faults: Faults) -> str:
    title = " ".join(sheet.title.split())
    if not 0 < len(title) <= MAX_TITLE_LENGTH:
        faults["title"] = f"Give it a title, of up to {MAX_TITLE_LENGTH} characters."
    return title


def _statement(sheet: Worksheet, store: FileStore, faults: Faults) -> Statement | None:
    source = sheet.statement.encode()
    if len(source) > MAX_STATEMENT_BYTES:
        faults["statement"] = f"The statement is over {MAX_STATEMENT_BYTES >> 20} MiB."
    if "statement" in faults or not source.strip():
        return None
    # Only the files that it shows are published.
    files = {name: sheet.pictures[name] for name in sorted(render(sheet, store)[1].used)}
    fields = {"format": sheet.statement_format, "source": store.add(source), "files": files}
    return Statement.model_validate(fields)


def _solutions(
    problem: Problem, sheet: Worksheet, store: FileStore, extensions: Extensions, faults: Faults
) -> tuple[Solution, ...]:
    former = model_solution(problem)
    others = tuple(solution for solution in problem.solutions if solution is not former)
    if not sheet.solution.strip():
        return others
    try:
        check_source(sheet.solution.encode())
    except BadSourceError as error:
        faults["solution"] = str(error)
    endings = extensions.get(sheet.solution_language)
    if not endings:
        faults["solution_language"] = "Choose the solution's language."
    digest = store.add(sheet.solution.encode())
    stem, ending = "solution", endings[0] if endings else ""
    while any(other.program.name == stem + ending for other in others):
        stem = f"model-{stem}"
    name = stem + ending
    model = Solution(
        program=Program(name=name, files={name: digest}, language=sheet.solution_language),
        expected="accepted",
        expectations=(Expectation(permitted=(Verdict.AC,)),),
        is_model=True,
        sets_time_limit=True,
    )
    return (model, *others)


def _limits(
    problem: Problem, sheet: Worksheet, opened: Worksheet, store: FileStore, faults: Faults
) -> Limits:
    changes: dict[str, int | None] = {}
    if not sheet.time_s and any(solution.sets_time_limit for solution in problem.solutions):
        changes["time_ms"] = None
    elif sheet.time_s != opened.time_s or not sheet.base:
        if seconds := _number(sheet.time_s, *TIME_RANGE_S):
            changes["time_ms"] = int(seconds * 1000)
        else:
            faults["time_s"] = (
                "Give {} to {} seconds, or add a model solution to set it by.".format(*TIME_RANGE_S)
            )
    if sheet.memory_mib != opened.memory_mib or not sheet.base:
        mib = _number(sheet.memory_mib, *MEMORY_RANGE_MIB)
        if mib and sheet.memory_mib.isdecimal():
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
