"""What the PROBLEM and SOURCE arguments mean."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from adjudge.errors import CommandError
from adjudge.libraries import with_pinned_libraries
from adjudge.output import print_warnings, steps
from judge.compiling.program import Source, submitted_source
from judge.engine import prepare_once
from judge.machine import Machine
from judge.settings import JudgeSettings
from judge.source import MAX_SOURCE_BYTES, checked_source, language_of
from problems.bundled import BUNDLED_NAMES, bundled_path, load_bundled
from problems.languages import language_refusal
from problems.model import Problem
from problems.package import read_package
from problems.store import FileStore

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def read_source(path: Path) -> bytes:
    with path.open("rb") as file:
        return checked_source(file.read(MAX_SOURCE_BYTES + 1), path.name)


def load_submission(
    problem_name: str, source: Path, language: str | None
) -> tuple[Machine, Problem, FileStore, Source]:
    """All that judging a source file takes."""
    content, settings = read_source(source), JudgeSettings()
    machine = Machine(settings, hidden=[package_path(problem_name)])
    store = cached_files(settings)
    extensions = {each.id: each.extensions for each in machine.languages.values()}
    chosen = _choose_language(extensions, language, source)
    problem = load_problem(problem_name, machine, store)
    if not language:  # Two languages may share an ending.
        taken = {id_: e for id_, e in extensions.items() if not language_refusal(problem, id_)}
        chosen = language_of(source.name, taken) or chosen
    if refusal := language_refusal(problem, chosen):
        raise CommandError(refusal)
    return machine, problem, store, submitted_source(machine.toolchain(chosen).language, content)


def _choose_language(
    extensions: Mapping[str, Iterable[str]], wanted: str | None, source: Path
) -> str:
    chosen = wanted or language_of(source.name, extensions)
    if not chosen or chosen not in extensions:
        cause = (
            f"Unknown language {wanted!r}" if wanted else f"{source.name} is in no known language"
        )
        raise CommandError(f"{cause}. Give --language with one of {', '.join(extensions)}.")
    return chosen


def package_path(problem: str) -> Path:
    """A bundled name wins over a folder of that name; write ./NAME for the folder."""
    if problem in BUNDLED_NAMES:
        return bundled_path(problem)
    if not problem or not Path(problem).exists():
        raise CommandError(
            f"There is no problem {problem!r}. Give the path of a package folder or zip, or one of "
            f"{', '.join(BUNDLED_NAMES)}."
        )
    return Path(problem)


def cached_files(settings: JudgeSettings) -> FileStore:
    settings.cache_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileStore(settings.cache_dir / "local")


def load_problem(name: str, machine: Machine, store: FileStore) -> Problem:
    """The problem ready to judge. What had to be generated or derived is kept for next time."""
    with steps("Reading the problem") as show:
        if name in BUNDLED_NAMES:
            return load_bundled(name, store)
        package = read_package(package_path(name), store)
        print_warnings(package.warnings)
        problem = with_pinned_libraries(package.problem, machine, store, show)
        return prepare_once(machine, problem, store, show)
