"""The editor's generator of small inputs, for the search."""

from judge.source import BadSourceError, check_source
from problems.model import Problem, Program, Search
from problems.reading.search import parse_sizes
from problems.store import FileStore
from web.authoring.worksheet import Extensions, Faults, Worksheet


def with_generator(
    problem: Problem,
    sheet: Worksheet,
    opened: Worksheet,
    store: FileStore,
    extensions: Extensions,
    faults: Faults,
) -> Problem:
    """An imported generator keeps its arguments, and one of several files stays until replaced."""
    search, typed, before = problem.search, sheet.generator, opened.generator
    if not typed.source.strip():
        search = None if before.source else search
    elif (typed.source, typed.language) != (before.source, before.language):
        program = _program(sheet, store, extensions, faults)
        search = (search or Search(generator=program)).model_copy(update={"generator": program})
    if search and typed.sizes != before.sizes:
        try:
            usual = Search(generator=search.generator).sizes
            sizes = parse_sizes(typed.sizes) if typed.sizes else usual
            search = search.model_copy(update={"sizes": sizes})
        except ValueError as error:
            faults["generator_sizes"] = f"The sizes {error}."
    return problem.model_copy(update={"search": search})


def _program(sheet: Worksheet, store: FileStore, extensions: Extensions, faults: Faults) -> Program:
    source, language = sheet.generator.source.encode(), sheet.generator.language
    try:
        check_source(source)
    except BadSourceError as error:
        faults["generator"] = str(error)
    endings = extensions.get(language)
    if not endings:
        faults["generator_language"] = "Choose the generator's language."
    name = f"generator{endings[0] if endings else ''}"
    return Program(name=name, files={name: store.add(source)}, language=language)
