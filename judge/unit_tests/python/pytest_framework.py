"""Runs pytest, in one box for a whole hand-in. `boxed` is what runs there."""

import importlib.metadata
import marshal
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from checkers.outcome import Verdict
from judge.compiling.builder import CompileError, build_key
from judge.cores import one_core
from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.running.outcome import JuryError
from judge.source import as_utf8
from judge.unit_tests.channel import Event
from judge.unit_tests.framework import CaseResult, FoundTest, Framework, Layout
from judge.unit_tests.python.files import (
    module_of,
    named_modules,
    on_disk,
    own_files,
    reached_files,
    search_folders,
    sources_of,
)
from judge.unit_tests.python.quoting import with_source
from judge.unit_tests.python.runtime import BUILD_TIME_S, Runtime, python_runtime
from judge.unit_tests.runner import Runner, runner_command
from problems.formats.assignment.python import PYTEST_SETTINGS, is_test_file
from problems.model import Limits, Problem
from problems.store import FileStore

OWN_MIB = 96  # pytest, in the process that forks and in its child.
_MARSHAL_VERSION = 4  # Every Python 3 reads it.
_ADD_SOLUTION = "If the tests need the student's code even to be listed, add a solution/ folder."


class Pytest(Framework):
    def __init__(self, machine: Machine, problem: Problem, store: FileStore) -> None:
        super().__init__(machine, problem, store)
        self._imports = _ImportWatch()

    @classmethod
    def prove(cls, machine: Machine) -> str:
        runtime = python_runtime(machine, None, None)
        argv = [*runtime.argv("compiling"), "--"]
        command = runner_command(argv, runtime.env, Limits(time_ms=10_000), OWN_MIB)
        with one_core(), machine.sandbox.open_box(runtime.readable) as box:
            run = box.run(command)
        if not run.measurement.succeeded:
            raise LanguageError(f"pytest does not start: {run.stderr[-600:]!r}")
        return f"pytest {importlib.metadata.version('pytest')}, which also runs unittest"

    def find_tests(self, layout: Layout) -> list[FoundTest]:
        request = self._request(layout)
        request |= {"action": "find", "may_lack_modules": not self.problem.solutions}
        notes: list[Event] = []
        # The name stands for whatever ends the runner early.
        ended = [*self._runner.run(["?"], lambda _: _encode(request), notes.append)]
        faults = [with_source(n.message, layout.files) for n in notes if n.status]
        if faults or ended:
            cause = faults[0] if faults else f"{ended[0].summary}\n{ended[0].details}"
            hint = "" if self.problem.solutions else _ADD_SOLUTION
            raise JuryError(f"The tests cannot be loaded.\n{cause.strip()}\n{hint}".strip())
        return [FoundTest(*note.names) for note in notes if note.message == "found"]

    def run(self, layout: Layout, names: Sequence[str]) -> Iterator[CaseResult]:
        request: dict[str, Any] = self._request(layout)
        request |= {"action": "run", "all_names": [*names]}
        test_files, sources = request["test_files"], request["files"] | dict(layout.files)

        def ask(left: list[str]) -> bytes:
            files = {name.partition("::")[0] for name in left}
            needed = [path for path in test_files if path.removeprefix("tests/") in files]
            hanging = self._imports.hanging_files()
            return _encode(
                request | {"names": left, "test_files": needed, "hanging_files": hanging}
            )

        def take_note(note: Event) -> None:
            if note.status:
                raise CompileError(note.message)
            self._imports.take(note)

        for result in self._runner.run(names, ask, take_note):
            self._imports.end_test(result)
            yield result._replace(details=with_source(result.details, sources))

    @cached_property
    def _runtime(self) -> Runtime:
        return python_runtime(self.machine, self.problem.libraries, self.store)

    @cached_property
    def _runner(self) -> Runner:
        runtime, task, bundle = self._runtime, self.task, self._bundle()
        box = self.closing.enter_context(
            self.machine.sandbox.open_box((*runtime.readable, bundle.parent), forking=True)
        )
        digests = (task.visible_files | task.hidden_files).values()
        # They count as memory, in each place where they are laid.
        files_mib = 4 * sum(len(self.store.read(digest)) for digest in digests) >> 20
        argv, limits = [*runtime.argv("starting"), str(bundle)], self.problem.limits
        command = runner_command(argv, runtime.env, limits, OWN_MIB + files_mib)
        return self.closing.enter_context(Runner(box, command, self.time_ms, box.scratch.clear))

    def _bundle(self) -> Path:
        """One for each set of libraries, which may bring a pytest of their own."""
        name = "modules"
        return self._build("bundling", [name], {}, "pytest does not start.") / name

    def _request(self, layout: Layout) -> dict[str, Any]:
        """A `boxed.protocol.Request`, but for its action."""
        problem, sources = self.problem, sources_of(layout.files)
        references = (path for each in problem.solutions for path in each.program.files)
        expected = {*problem.starter, *references}
        hand_in = own_files(layout.hand_in, sources, expected)
        imported = named_modules(sources.values())
        checked = reached_files(hand_in, imported, {*expected, *problem.required_files})
        settings = (f"{folder}{name}" for folder in ("", "tests/") for name in PYTEST_SETTINGS)
        return {
            "files": on_disk(hand_in, layout.files, self.task.hidden_files),
            "hand_in": [*hand_in],
            "code": self._compiled(sources),
            "test_files": sorted(filter(is_test_file, sources), key=_hidden_last),
            "search_folders": search_folders(sources),
            "settings_file": next((path for path in settings if path in layout.files), "/dev/null"),
            "names": [],
            "all_names": [],
            "checked_files": [] if layout.has_hidden or not self.task.is_prepared else checked,
            "expected_modules": sorted({module_of(p) for p in expected if p.endswith(".py")}),
            "imported_modules": sorted(imported),
            "may_lack_modules": False,
            "hanging_files": [],
            "plugin_folder": str(self._runtime.site_packages or ""),
            "time_ms": self.time_ms,
        }

    def _compiled(self, sources: Mapping[str, bytes]) -> dict[str, bytes]:
        if not sources:
            return {}
        tests = [path for path in sources if is_test_file(path) or path.endswith("conftest.py")]
        arguments = [*tests, "--", *sorted(sources.keys() - tests)]
        folder = self._build("compiling", arguments, sources, "The tests do not compile.")
        made = {path: folder / f"{path}.code" for path in sources}
        return {path: file.read_bytes() for path, file in made.items() if file.exists()}

    def _build(
        self, module: str, arguments: list[str], sources: Mapping[str, bytes], fault: str
    ) -> Path:
        """The folder that a module of `boxed` leaves. It runs once for these sources."""
        runtime = self._runtime
        key = f"{module}-{build_key(repr(runtime.readable), sources)}"
        argv = [*runtime.argv(module), *arguments]

        def files() -> dict[str, bytes]:
            return {path: as_utf8(text) for path, text in sources.items()}

        try:
            return self.machine.builder.build_once(
                key, argv, runtime.env, files, runtime.readable, BUILD_TIME_S
            )
        except CompileError as error:
            raise JuryError(f"{fault}\n{error}") from None


class _ImportWatch:
    """Finds a file of the hand-in that hangs when it is imported, so that it is not tried again."""

    _ENOUGH = 2

    def __init__(self) -> None:
        self._importing: list[tuple[str, int]] = []
        self._evidence: Counter[str] = Counter()
        self._imported: set[str] = set()

    def take(self, note: Event) -> None:
        for path in note.names[:1]:
            if note.message == "imported":
                self._imported.add(path)
                del self._importing[-1:]
            else:  # Within a test, it may be something else that took most of the time.
                self._importing.append((path, self._ENOUGH if note.message == "collecting" else 1))

    def end_test(self, result: CaseResult) -> None:
        if result.verdict is Verdict.TLE:
            self._evidence.update(dict(self._importing[-1:]))
        self._importing.clear()

    def hanging_files(self) -> list[str]:
        enough = {path for path, count in self._evidence.items() if count >= self._ENOUGH}
        return sorted(enough - self._imported)


def _hidden_last(path: str) -> tuple[bool, str]:
    return path.startswith("tests/hidden/"), path


def _encode(request: dict[str, Any]) -> bytes:
    content = marshal.dumps(request, _MARSHAL_VERSION)
    return len(content).to_bytes(8) + content
