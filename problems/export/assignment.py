"""Writes a unit-test assignment in Adjudge's own layout, as no other judge's format holds one."""

from typing import Any

from problems.export.archive import Archive
from problems.model import Files, Problem, UnitTests
from problems.reading.options import OPTIONS_FILE
from problems.reading.statement import FORMATS


def write_assignment(archive: Archive, problem: Problem, task: UnitTests) -> None:
    folders: dict[str, Files] = {
        "": {
            _in_package(path, task): d
            for path, d in (task.visible_files | task.hidden_files).items()
        },
        "lib/": task.jars,
        "starter/": problem.starter,
        "solution/": problem.solutions[0].program.files if problem.solutions else {},
    }
    if statement := problem.statement:
        ending = next(ending for ending, kind in FORMATS.items() if kind == statement.format)
        folders[""] |= statement.files | {f"statement{ending}": statement.source}
    for folder, files in folders.items():
        for path, digest in files.items():
            archive.add_as_named(folder + path, digest)
    if libraries := problem.libraries:
        pinned = libraries.pinned[max(libraries.pinned)].versions if libraries.pinned else {}
        lines = [f"{name}=={version}" for name, version in pinned.items()] or libraries.requirements
        archive.add("requirements.txt", "".join(f"{line}\n" for line in lines))
    archive.add_yaml(OPTIONS_FILE, _settings(problem, task))


def _in_package(path: str, task: UnitTests) -> str:
    """Files keep their places if they are laid in tests/, as pytest's are."""
    has_folder = any(each.startswith("tests/") for each in task.visible_files | task.hidden_files)
    is_in_place = path.startswith("data/") or (
        task.framework in ("pytest", "command") and has_folder
    )
    return path if is_in_place else f"tests/{path}"


def _settings(problem: Problem, task: UnitTests) -> dict[str, Any]:
    limits = problem.limits
    stated = {
        "title": problem.title,
        "command" if task.command else "framework": task.command or task.framework,
        "language": problem.languages[0],
        "points": {
            rule.tests: f"{rule.points:f}" for rule in task.rules if rule.points is not None
        },
        "hidden": [rule.tests for rule in task.rules if rule.visible is False],
        "sanitized": list(task.sanitized),
        "limits": {
            "time_limit": f"{limits.time_ms} ms",
            "memory": limits.memory_mib,
            "output": limits.output_mib,
        },
    }
    settings = {key: value for key, value in stated.items() if value}
    return settings | {"required_files": list(problem.required_files)}
