"""Lays out /autograder in a box, and runs the autograder's two scripts there."""

import hashlib
import json
import os
import select
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge.autograders.results import MAX_RESULTS_BYTES
from judge.autograders.tools import Tools, missing_packages
from judge.machine import Machine
from judge.running.outcome import JuryError
from judge.sandbox import streams
from judge.sandbox.box import Box
from judge.sandbox.command import Command, Measurement
from judge.text import shorten
from problems.decoding import decode
from problems.formats.gradescope.files import RUN, SETUP
from problems.formats.gradescope.shell import SOURCE
from problems.model import Autograder, Limits, Problem
from problems.store import FileStore

SETUP_LIMITS = Limits(time_ms=900_000, memory_mib=4096)
_KEPT_BYTES = 16 << 10  # Of each end of what a script prints.
_ROOT = "autograder"
_EMPTY_MARK, _FAILURES = ".adjudge-empty", "failures"
_LONG_AGO_S = 1_000_000_000
# A recursion that never ends should crash one test, as it does outside, and not fill the memory.
_RUN = f"ulimit -Ss 8192; cd /autograder && exec bash -c ./{RUN}"
# A line that needs root must not keep the rest from running, so `set -e` has no effect.
_SETUP = f"""ulimit -Ss 8192; cd /autograder/source; (
    set() {{ builtin set "$@"; builtin set +e; }}
    trap 'echo "line $LINENO, \\`${{BASH_COMMAND%%$NL*}}\\`" >> "$HOME/{_FAILURES}"' ERR
    NL=$'\\n'; . ./{SETUP}; :
)
find /autograder -type d -empty -exec sh -c 'for d; do > "$d/{_EMPTY_MARK}"; done' - {{}} +
chmod -R u+rwX "$HOME"
"""


class AutograderRun(NamedTuple):
    measurement: Measurement
    results: bytes | None  # What results.json holds.
    printed: bytes


class Runner:
    """The caller holds a core."""

    def __init__(
        self, machine: Machine, problem: Problem, autograder: Autograder, store: FileStore
    ) -> None:
        self._machine, self._problem, self._store = machine, problem, store
        self._autograder = autograder
        self._tools = Tools(machine, problem, store)

    def run(self, hand_in: Mapping[str, bytes], *, left_out: str = "") -> AutograderRun:
        """`left_out` is a folder of the autograder that this run does not get."""
        folder = self._after_setup()
        with self._open_box() as box:
            files = _files_in(folder / _ROOT) if folder else self._files_as_given()
            for name, path in files.items():
                if not left_out or not name.startswith(f"source/{left_out}/"):
                    _lay(box, name, path)
            for name in ("submission", "results"):
                box.scratch.make_folder(f"{_ROOT}/{name}")
            for name, content in hand_in.items():
                box.scratch.put(f"{_ROOT}/submission/{name}", content)
            box.scratch.put(f"{_ROOT}/submission_metadata.json", _metadata(self._problem))
            measurement, printed = self._execute(box, _RUN, self._problem.limits)
            results = box.scratch.read(f"{_ROOT}/results/results.json", MAX_RESULTS_BYTES + 1)
            real = os.fsencode(box.scratch.path / _ROOT)
        results = results and results.replace(real, b"/autograder")
        return AutograderRun(measurement, results, printed.replace(real, b"/autograder"))

    def setup_failures(self) -> list[str]:
        """The commands of setup.sh that failed, each with its line."""
        folder = self._after_setup()
        if not folder or not (folder / _FAILURES).is_file():
            return []
        with (folder / _FAILURES).open("rb") as file:
            return list(dict.fromkeys(decode(file.read(_KEPT_BYTES)).splitlines()))

    def _after_setup(self) -> Path | None:
        """What setup.sh leaves is kept, as Gradescope keeps its image. None if it only installs."""
        autograder, cache = self._autograder, self._machine.builder.cache
        if not autograder.runs_setup:
            return None
        missing = missing_packages(self._machine, autograder.packages)
        given = (autograder.files, autograder.empty_folders)
        recipe = repr((_SETUP, given, self._tools.fingerprint, missing))
        key = f"autograder-{hashlib.sha256(recipe.encode()).hexdigest()[:40]}"
        if folder := cache.find(key):
            return folder
        with self._open_box() as box:
            for name, path in self._files_as_given().items():
                _lay(box, name, path)
            measurement, printed = self._execute(box, _SETUP, SETUP_LIMITS)
            if measurement.stop:
                raise JuryError(f"{SETUP} went past a limit.\n{shorten(printed, 2000)}")
            return cache.add(key, box.scratch)

    def _files_as_given(self) -> dict[str, Path]:
        """By their paths in /autograder."""
        files = {f"source/{n}": self._store.path(d) for n, d in self._autograder.files.items()}
        empty = {f"source/{name}/{_EMPTY_MARK}": Path() for name in self._autograder.empty_folders}
        return files | empty | {RUN: files[f"source/{RUN}"]}

    def _open_box(self) -> Box:
        return self._machine.sandbox.open_box(self._tools.readable, scripting=True)

    def _execute(self, box: Box, script: str, limits: Limits) -> tuple[Measurement, bytes]:
        """Output goes through a pipe, so that a test that prints without end costs only itself."""
        time_ms, env = limits.time_ms or 0, self._tools.install(box.scratch)
        argv = ["/bin/bash", "-c", script, f"{SOURCE}/{SETUP}"]  # The last is $0.
        command = Command(argv, time_ms, time_ms, limits.memory_mib << 10, 1 << 20, env)
        nothing, (reading, writing) = streams.input_stream(b""), streams.pipe()
        try:
            try:
                box.start(command, (nothing, writing, writing))
            finally:
                os.close(nothing)
                os.close(writing)
            printed = _read_both_ends(reading, box)
        finally:
            os.close(reading)
        return box.finish(), printed


def _read_both_ends(pipe: int, box: Box) -> bytes:
    waiting = select.poll()
    waiting.register(pipe, select.POLLIN)
    waiting.register(box, select.POLLIN)
    start, end, is_cut = b"", b"", False
    while pipe in dict(waiting.poll()) and (chunk := os.read(pipe, 1 << 16)):
        room = _KEPT_BYTES - len(start)
        start, end = start + chunk[:room], end + chunk[room:]
        is_cut |= len(end) > _KEPT_BYTES
        end = end[-_KEPT_BYTES:]
    return start + b"\n[...]\n" * is_cut + end


def _files_in(folder: Path) -> dict[str, Path]:
    return {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}


def _lay(box: Box, name: str, path: Path) -> None:
    folder, _, leaf = f"{_ROOT}/{name}".rpartition("/")
    if leaf == _EMPTY_MARK:
        box.scratch.make_folder(folder)
        return
    box.scratch.put(f"{folder}/{leaf}", path.read_bytes())
    # So that make finds whatever comes from the hand-in newer than what was built before.
    os.utime(box.scratch.path / folder / leaf, (_LONG_AGO_S, _LONG_AGO_S))


def _metadata(problem: Problem) -> bytes:
    """The same for all: a first attempt, on time. So a regrade gives the same marks."""
    assignment = {
        "id": 1,
        "course_id": 1,
        "title": problem.title,
        "release_date": "2000-01-01T00:00:00.000000+00:00",
        "due_date": "2100-01-01T00:00:00.000000+00:00",
        "late_due_date": None,
        "group_size": None,
        "group_submission": False,
        "total_points": str(float(problem.root.max_score or 100)),
    }
    user = {"id": 1, "name": "Student", "email": "student@example.com", "sid": "1"}
    metadata = {
        "id": 1,
        "created_at": "2000-01-02T00:00:00.000000+00:00",
        "assignment": assignment,
        "submission_method": "upload",
        "users": [user | {"assignment": assignment}],
        "previous_submissions": [],
    }
    return json.dumps(metadata, indent=2).encode()
