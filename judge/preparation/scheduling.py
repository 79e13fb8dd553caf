"""Guesses, before compiling them, which of the jury's solutions to start first and what to warm."""

import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from judge.compiling.program import jury_source
from judge.languages.definition import Language, LanguageError
from judge.running.jury import Jury
from problems.model import Program

WORTH_WARMING = 4  # Fewer solutions do not win back the seconds that a warm cache takes to build.


def slowness_of(jury: Jury, program: Program) -> Decimal:
    """The slowest should start first: a long job that starts last leaves the other cores idle."""
    return jury.time_factor(_language(jury, program))


def warming_jobs(jury: Jury) -> list[Callable[[], None]]:
    helped: Counter[str] = Counter()
    for solution in jury.problem.solutions:
        language = _language(jury, solution.program)
        if language and language.warm:
            texts = map(jury.store.read, solution.program.files.values())
            helped[language.id] += all(re.match(language.warm.only_if.encode(), t) for t in texts)
    return [partial(_warm, jury, id_) for id_, count in helped.items() if count >= WORTH_WARMING]


def _warm(jury: Jury, language_id: str) -> None:
    try:
        jury.machine.toolchain(language_id)
    except LanguageError:
        return  # Each solution says that it was skipped.
    jury.machine.warm(language_id)


def _language(jury: Jury, program: Program) -> Language | None:
    languages = jury.machine.languages
    try:
        return languages.get(jury_source(program, jury.store, languages).language or "")
    except LanguageError:
        return None
