"""The editor's generator of small inputs, and the validator that checks any input."""

from judge.source import BadSourceError, checked_source
from problems.model import InputValidator, Problem, Program, Search
from problems.reading.search import parse_sizes
from problems.store import FileStore
from web.authoring.editor.draft import (
    Extensions,
    Faults,
    Generator,
    ProblemDraft,
    Validator,
    validator_of,
)


def with_generator(
    problem: Problem,
    draft: ProblemDraft,
    opened: ProblemDraft,
    store: FileStore,
    extensions: Extensions,
    faults: Faults,
) -> Problem:
    """An imported generator keeps its arguments, and one of several files stays until replaced."""
    search, typed, before = problem.search, draft.generator, opened.generator
    if not typed.source.strip():
        search = None if before.source else search
    elif (typed.source, typed.language) != (before.source, before.language):
        program = _program("generator", typed, store, extensions, faults)
        search = (search or Search(generator=program)).model_copy(update={"generator": program})
    if search and typed.sizes != before.sizes:
        try:
            usual = Search(generator=search.generator).sizes
            sizes = parse_sizes(typed.sizes) if typed.sizes else usual
            search = search.model_copy(update={"sizes": sizes})
        except ValueError as error:
            faults["generator_sizes"] = f"The sizes {error}."
    return problem.model_copy(update={"search": search})


def with_validator(
    problem: Problem, draft: ProblemDraft, store: FileStore, extensions: Extensions, faults: Faults
) -> Problem:
    """It replaces the one that the editor showed, and no other."""
    typed, (former, shown) = draft.validator, validator_of(problem, store, extensions)
    if typed is None or typed == shown:
        return problem
    validators = [each for each in problem.input_validators if each is not former]
    if typed.source.strip():
        program = _program("validator", typed, store, extensions, faults)
        if former and typed.language == shown.language:
            # Tests give it flags by its name.
            files = dict(zip(former.program.files, program.files.values(), strict=True))
            program = former.program.model_copy(update={"files": files})
        validators.insert(0, InputValidator(protocol=typed.protocol, program=program))
    return problem.model_copy(update={"input_validators": tuple(validators)})


def _program(
    role: str,
    typed: Generator | Validator,
    store: FileStore,
    extensions: Extensions,
    faults: Faults,
) -> Program:
    """`role` is also the name of its field."""
    source = typed.source.encode()
    try:
        checked_source(source)
    except BadSourceError as error:
        faults[role] = str(error)
    endings = extensions.get(typed.language)
    if not endings:
        faults[f"{role}_language"] = f"Choose the {role}'s language."
    name = f"{role}{endings[0] if endings else ''}"
    return Program(name=name, files={name: store.add(source)}, language=typed.language)
