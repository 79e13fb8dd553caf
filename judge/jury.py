"""The jury's own programs: checkers, interactors, graders, generators and validators."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from judge.building import CompileError
from judge.cores import one_core
from judge.finding import JuryError
from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.program import Executable, jury_source
from judge.sandbox.box import Box
from judge.sandbox.command import Command, Measurement, Run, Stop
from judge.text import shorten
from judge.verdicts import describe_end
from problems.model import Problem, Program
from problems.store import FileStore

OUTPUT_MIB = 1024  # A generator's output is a whole test.
MESSAGE_CHARACTERS = 1000


class JuryProgram:
    """One of them, compiled, in a warm box. Unlike a solution it may start processes."""

    def __init__(self, name: str, command: Command, box: Box) -> None:
        self.name = name
        self.box = box
        self._command = command

    def prepare(self, args: Sequence[str], files: Mapping[str, bytes]) -> Command:
        """Empties the working folder and puts `files` there. A name ending in / is a folder."""
        self.box.scratch.clear()
        for name, content in files.items():
            if name.endswith("/"):
                self.box.scratch.make_folder(name)
            else:
                self.box.scratch.put(name, content)
        return replace(self._command, argv=[*self._command.argv, *args])

    def run(
        self, args: Sequence[str] = (), stdin: bytes = b"", files: Mapping[str, bytes] | None = None
    ) -> Run:
        with one_core():
            return self.box.run(self.prepare(args, files or {}), stdin)

    def read(self, name: str) -> bytes | None:
        """A file that the last run left."""
        return self.box.scratch.read(name, OUTPUT_MIB << 20)

    def fault(self, measurement: Measurement, said: bytes) -> JuryError:
        what = {
            Stop.NONE: describe_end(measurement.exit_code),
            Stop.MEMORY: "ran out of memory",
            Stop.CPU: "ran out of time",
            Stop.WALL: "ran out of time",
        }.get(measurement.stop, "went past a limit of the sandbox")
        return JuryError(f"{self.name} {what}.\n{shorten(said, MESSAGE_CHARACTERS)}".strip())


class Jury:
    """Starts each of a problem's programs when it is first needed."""

    def __init__(self, machine: Machine, problem: Problem, store: FileStore) -> None:
        self.machine, self.problem, self.store = machine, problem, store
        self._started: dict[int, JuryProgram] = {}
        self._boxes = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._boxes.close()

    def start(self, program: Program) -> JuryProgram:
        """`program` is one of the problem's own."""
        if id(program) not in self._started:
            executable, limits = self.build(program), self.problem.limits
            command = executable.command(
                cpu_ms=limits.checker_time_ms,
                wall_ms=2 * limits.checker_time_ms,
                memory_mib=limits.checker_memory_mib,
                output_mib=OUTPUT_MIB,
            )
            box = self.machine.sandbox.open_box(executable.readable, building=True)
            self._started[id(program)] = JuryProgram(
                program.name, replace(command, ignores_sigpipe=True), self._boxes.enter_context(box)
            )
        return self._started[id(program)]

    def build(self, program: Program, *, as_solution: bool = False) -> Executable:
        try:
            source = jury_source(program, self.store, self.machine.languages)
            if as_solution:
                source = source.with_included_files(self.problem, self.store)
            return self.machine.build(source)
        except CompileError as error:
            raise JuryError(f"{program.name} does not compile:\n{error}") from error
        except LanguageError as error:
            raise JuryError(f"{program.name} cannot run here: {error}") from error
