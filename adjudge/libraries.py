"""Pins an assignment's libraries for this machine, and remembers them for next time."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from judge.machine import Machine
from judge.settings import JudgeSettings
from problems.libraries.pinning import pin_libraries
from problems.model import Libraries, Problem
from problems.store import FileStore


def with_pinned_libraries(
    problem: Problem, machine: Machine, store: FileStore, show: Callable[[str], object]
) -> Problem:
    if not problem.libraries:
        return problem
    kept = FileStore(machine.cache_dir / "local")
    asked = hashlib.sha256(problem.libraries.model_dump_json().encode()).hexdigest()
    note, earlier = kept.root / f"pinned-{asked}", None
    with suppress(OSError, ValueError):
        earlier = Libraries.model_validate_json(note.read_text())
    python = machine.toolchain("python3").version(machine.cache_dir)
    index_url = JudgeSettings().package_index
    libraries = pin_libraries(problem.libraries, earlier, [python], kept, index_url, show)
    note.write_text(libraries.model_dump_json())
    for pinned in libraries.pinned.values():
        for digest in (*pinned.installed.values(), *pinned.tools.values()):
            if digest not in store:
                store.add_file(kept.path(digest))
    return problem.model_copy(update={"libraries": libraries})
