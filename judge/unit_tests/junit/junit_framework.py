"""Compiles a hand-in with the tests in one box, and runs the classes in another."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from checkers.outcome import Verdict
from judge.compiling.builder import CompileError, build_key
from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.running.outcome import JuryError
from judge.source import as_utf8
from judge.unit_tests.channel import Event
from judge.unit_tests.framework import (
    CaseResult,
    FoundTest,
    Framework,
    Layout,
    beside_visible,
    without_clashes,
)
from judge.unit_tests.junit.tools import ENV, Tools, find_tools, jar_version
from judge.unit_tests.reference import rule_out_machine
from judge.unit_tests.runner import Runner, runner_command
from problems.decoding import decode
from problems.model import Limits
from problems.store import FileStore

COMPILE_TIME_S = 60
JVM_MIB = 192  # Beside the heap.
MAX_THREADS = 2000  # Tests of thread safety often start a thousand.
_TITLE = ": "  # Between a test's method and its display name.
_TITLE_CHARACTERS = 100
_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_RESOURCE = re.compile(r"(?:.*/)?resources/(.+)")
# JUnit would obey these, wherever on the class path it found them.
_SETTINGS = re.compile(r"(?i).*\.class|META-INF/.*|junit-platform\.properties")
_NOT_COMPILED = (
    "This test does not compile with the code. Check that the code has the names and the types "
    "that the statement asks for."
)


class JUnit(Framework):
    @classmethod
    def prove(cls, machine: Machine) -> str:
        tools = find_tools(machine, {}, FileStore(machine.cache_dir, durable=False))
        command = runner_command(tools.argv("Run"), ENV, Limits(time_ms=10_000), JVM_MIB)
        request = _request("run", ["adjudge.Usual"], ["adjudge.Usual.passes"])
        with (
            machine.sandbox.open_box(tools.readable) as box,
            Runner(box, command, 10_000) as runner,
        ):
            results = [*runner.run(["adjudge.Usual.passes"], lambda _: request)]
        if [result.verdict for result in results] != [Verdict.AC]:
            causes = "".join(f" {result.summary} {result.details}" for result in results)
            raise LanguageError(f"JUnit does not pass its own test in the sandbox.{causes}")
        jars = {"JUnit": "junit-jupiter-api", "and": "junit4", "with AssertJ": "assertj-core"}
        return " ".join(f"{name} {jar_version(jar)}" for name, jar in jars.items())

    def find_tests(self, layout: Layout) -> list[FoundTest]:
        try:
            return self._find_by_running(layout)
        except (CompileError, JuryError):
            if self.problem.solutions:
                raise
        folder = self._compile(Layout({}, layout.files), "list")
        return [FoundTest(*row) for row in _table(folder / "test-methods")]

    def run(self, layout: Layout, names: Sequence[str]) -> Iterator[CaseResult]:
        try:
            folder = self._compile(layout, "lenient" if layout.has_hidden else "strict")
        except CompileError:
            rule_out_machine(self, layout, self._compile)
            raise
        if errors := decode((folder / "errors").read_bytes()):
            rule_out_machine(self, layout, self._compile)
        if not names:
            return
        classes = [name for name, _ in _table(folder / "test-classes")]
        left = {name.partition(_TITLE)[0]: name for name in names}
        with self._runner(layout, folder) as runner:
            for result in runner.run([*left], lambda some: _request("run", classes, some)):
                result = result._replace(name=left.pop(result.name))
                if errors and result.details.startswith("NotCompiled"):
                    result = result._replace(details=errors, summary=_NOT_COMPILED)
                yield result
        if errors:
            yield from (
                CaseResult(name, Verdict.RTE, errors, _NOT_COMPILED) for name in left.values()
            )

    def _find_by_running(self, layout: Layout) -> list[FoundTest]:
        folder = self._compile(layout)
        files = dict(_table(folder / "test-classes"))
        notes: list[Event] = []
        with self._runner(layout, folder) as runner:
            endings = [*runner.run(["all"], lambda _: _request("list", [*files], []), notes.append)]
        if not notes or notes.pop().names:
            causes = "".join(f" {ending.summary}\n{ending.details}" for ending in endings)
            raise JuryError(f"JUnit could not list the tests.{causes}")
        found = []
        for name, title in (note.names for note in notes):
            owners = (file for owner, file in files.items() if name.startswith(f"{owner}."))
            title = " ".join(title.split())[:_TITLE_CHARACTERS]
            found.append(FoundTest(name + (_TITLE + title) * bool(title), next(owners, "")))
        return found

    @cached_property
    def _tools(self) -> Tools:
        return find_tools(self.machine, self.task.jars, self.store)

    @cached_property
    def _expected_classes(self) -> list[str]:
        """Those that the reference or the starter has. With neither, any may be meant."""
        models = [self.problem.starter, *(each.program.files for each in self.problem.solutions)]
        digests = {d for files in models for path, d in files.items() if path.endswith(".java")}
        names = {name for d in digests for name in _TYPE.findall(decode(self.store.read(d)))}
        return sorted(names) or ["*"]

    def _compile(self, layout: Layout, mode: str = "strict") -> Path:
        files = {
            f"{folder}/{path}": as_utf8(content)
            for folder, given in ((".tests", layout.files), (".hand-in", layout.hand_in))
            for path, content in given.items()
            if path.endswith(".java") and PurePosixPath(path).name != "module-info.java"
        }
        argv = [*self._tools.argv("Compile"), mode, *self._expected_classes]
        key, readable = build_key(repr(argv), files), self._tools.readable
        try:
            return self.machine.builder.build_files(key, argv, ENV, files, readable, COMPILE_TIME_S)
        except CompileError as error:
            if ": error: " not in str(error):  # Else javac works.
                self.machine.prove("java", afresh=True)
            raise

    @contextmanager
    def _runner(self, layout: Layout, built: Path) -> Iterator[Runner]:
        own, given = _data(layout.hand_in), _data({**layout.files, **beside_visible(layout.files)})
        folders = [built / "classes"]
        if resources := _resources(own, given):
            key = build_key("resources", resources)
            folders.append(self.machine.builder.build_files(key, [], {}, resources, [], 0))
        limits = self.problem.limits
        heap = (f"-Xm{bound}{limits.memory_mib + 32}m" for bound in "sx")
        argv = self._tools.argv("Run", *heap, folders=tuple(folders))
        command = replace(runner_command(argv, ENV, limits, JVM_MIB), max_threads=MAX_THREADS)
        readable = [*self._tools.readable, *folders]
        with self.machine.sandbox.open_box(readable, forking=self.problem.may_fork) as box:

            def set_up() -> None:
                box.scratch.clear()
                for path, content in (own | given).items():
                    box.scratch.put(path, content)

            with Runner(box, command, self.time_ms, set_up) as runner:
                yield runner


def _request(mode: str, classes: Sequence[str], names: Sequence[str]) -> bytes:
    return "\n".join((mode, " ".join(classes) or "adjudge.Run", *names, "\n")).encode()


def _table(path: Path) -> list[tuple[str, str]]:
    rows = (line.partition("\t") for line in decode(path.read_bytes()).splitlines())
    return [(name, file) for name, _, file in rows]


def _data(files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {p: text for p, text in files.items() if not p.endswith((".java", ".class", ".jar"))}


def _resources(own: Mapping[str, bytes], given: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files for the class path: all the assignment's, and the hand-in's in `resources`."""
    found = {}
    for path, content in own.items():
        if (resource := _RESOURCE.fullmatch(path)) and not _SETTINGS.fullmatch(resource[1]):
            found[resource[1]] = content
    for path, content in given.items():
        resource = _RESOURCE.fullmatch(path)
        found[resource[1] if resource else path] = content
    return without_clashes(found)
