"""The programs that are typed into the editor: a model solution, a generator and a validator."""

from collections.abc import Container

from checkers.outcome import Verdict
from judge.source import BadSourceError, checked_source
from problems.model import Expectation, InputValidator, Problem, Program, Search, Solution
from problems.store import FileStore
from web.authoring.editor.draft import (
    Extensions,
    Generator,
    Original,
    ProblemDraft,
    Source,
    Validator,
    model_solution,
)
from web.core.errors import UserError


def solutions(
    problem: Problem, draft: ProblemDraft, store: FileStore, extensions: Extensions
) -> tuple[Solution, ...]:
    former = model_solution(problem)
    others = tuple(solution for solution in problem.solutions if solution is not former)
    if not draft.solution.strip():
        return others
    typed = Source(source=draft.solution, language=draft.solution_language)
    taken = {other.program.name for other in others}
    model = Solution(
        program=_program("solution", typed, store, extensions, taken),
        expected="accepted",
        expectations=(Expectation(permitted=(Verdict.AC,)),),
        is_model=True,
        sets_time_limit=True,
    )
    return (model, *others)


def search(
    original: Original, typed: Generator, store: FileStore, extensions: Extensions
) -> Search | None:
    """An imported generator keeps its arguments, and one of several files stays until replaced."""
    found, shown = original.problem.search, original.draft.generator
    if not typed.source.strip():
        return None if shown.source else found
    if (typed.source, typed.language) == (shown.source, shown.language):
        return found
    program = _program("generator", typed, store, extensions)
    return (found or Search(generator=program)).model_copy(update={"generator": program})


def validators(
    original: Original, typed: Validator, store: FileStore, extensions: Extensions
) -> tuple[InputValidator, ...]:
    """It replaces the one that the editor showed, and no other."""
    former, shown = original.validator, original.draft.validator
    others = tuple(each for each in original.problem.input_validators if each is not former)
    if not typed.source.strip():
        return others
    program = _program("validator", typed, store, extensions)
    if former and shown and typed.language == shown.language:
        # Tests give it flags by its name.
        files = dict(zip(former.program.files, program.files.values(), strict=True))
        program = former.program.model_copy(update={"files": files})
    return (InputValidator(protocol=typed.protocol, program=program), *others)


def _program(
    field: str, typed: Source, store: FileStore, extensions: Extensions, taken: Container[str] = ()
) -> Program:
    """Its file is named after its field."""
    source = typed.source.encode()
    try:
        checked_source(source)
    except BadSourceError as error:
        raise UserError(str(error), field=field) from None
    if not (endings := extensions.get(typed.language)):
        raise UserError(f"Choose the {field}'s language.", field=f"{field}_language")
    name = field + endings[0]
    while name in taken:
        name = f"model-{name}"
    return Program(name=name, files={name: store.add(source)}, language=typed.language)
