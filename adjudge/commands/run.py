from pathlib import Path

import click

from adjudge.arguments import (
    FILE,
    cached_files,
    choose_language,
    load_problem,
    package_path,
    read_source,
)
from adjudge.errors import CommandError
from adjudge.output import finish, json_option, print_test, progress
from judge.engine import judge_source
from judge.machine import Machine
from judge.program import submitted_source
from judge.report import TestResult
from judge.settings import JudgeSettings

_TEST_FIELDS = {"name", "verdict", "cpu_ms", "memory_kib", "message"}


@click.command("run")
@click.argument("problem_name", metavar="PROBLEM")
@click.argument("source", type=FILE)
@click.option("--language", metavar="ID", help="By default, the file's ending tells it.")
@json_option
def command(problem_name: str, source: Path, language: str | None, as_json: bool) -> None:
    """Judge a source file, with no server.

    PROBLEM is a bundled name, or the path of a package folder or zip.
    """
    content, settings = read_source(source), JudgeSettings()
    machine = Machine(settings, hidden=[package_path(problem_name)])
    chosen = choose_language(machine, language, source)
    store = cached_files(settings)
    problem = load_problem(problem_name, machine, store)
    if problem.languages and chosen.id not in problem.languages:
        raise CommandError(f"This problem takes only {', '.join(problem.languages)}.")

    def show(result: TestResult) -> None:
        if not as_json:
            status.stop()
            print_test(result.model_dump())

    with progress.status("Compiling and judging") as status:
        report = judge_source(machine, problem, store, submitted_source(chosen, content), show)
    shown = report.model_dump(include={"verdict", "score", "message"})
    finish(shown | {"tests": [t.model_dump(include=_TEST_FIELDS) for t in report.tests]}, as_json)
