"""Runs a test program once, and collects what its harness reports."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.sandbox.box import Box
from judge.sandbox.command import Command, Measurement, SandboxError
from judge.unit_tests.channel import Channel
from judge.unit_tests.make.building import WORK, Build, Program
from problems.decoding import decode
from problems.model import Limits

SANITIZED_FACTOR = 3  # Of the limits of time and memory.
_MAX_NOTES = 50_000
_MAX_ADDRESSES = 4000
_PLACE = re.compile(r"(0x\w+)\n((?:(?!0x).*\n)*)")


class Frame(NamedTuple):
    function: str
    file: str
    line: int
    is_students: bool


class Note(NamedTuple):
    kind: str
    text: str
    frames: list[Frame]  # Only those in the hand-in and the assignment, innermost first.


@dataclass(frozen=True)
class ProgramRun:
    command: Command
    measurement: Measurement
    notes: list[Note]
    printed: str

    def of_kind(self, *kinds: str) -> list[Note]:
        return [note for note in self.notes if note.kind in kinds]

    @property
    def status(self) -> int | None:
        """What the tests' own code ended with, or None if something else ended the program."""
        for note in self.of_kind("returned", "exited")[:1]:
            if note.kind == "returned" or is_tests_own(note):
                return int(note.text)
        return None


def is_tests_own(note: Note) -> bool:
    return bool(note.frames) and not any(frame.is_students for frame in note.frames)


@dataclass
class ProgramRunner:
    box: Box
    build: Build
    working_files: Mapping[str, bytes]
    limits: Limits
    is_sanitized: bool
    prints_tap: bool
    _is_clean: bool = False

    @property
    def time_ms(self) -> int:
        return (self.limits.time_ms or 0) * (SANITIZED_FACTOR if self.is_sanitized else 1)

    def run(self, program: Program, arguments: Sequence[str] = (), number: int = 0) -> ProgramRun:
        """`number` chooses a test, counted from 1, of a framework that the harness knows."""
        if not self._is_clean:
            self.box.scratch.clear()
            for path, content in self.working_files.items():
                self.box.scratch.put(path, content)
        memory_mib = self.limits.memory_mib * (SANITIZED_FACTOR if self.is_sanitized else 1)
        command = Command(
            [str(program.file), *arguments],
            cpu_ms=self.time_ms,
            wall_ms=self.time_ms,
            memory_kib=memory_mib * 1024,
            output_bytes=self.limits.output_mib << 20,
            env={"ADJUDGE_HARNESS": "1", "LD_LIBRARY_PATH": str(self.build.folder)},
            wall_excludes_cpu=True,
        )
        with Channel(self.box, command) as channel:
            events = channel.ask(f"{number} {self.prints_tap:d}\n".encode())
            sent = [event.names for event in islice(events, _MAX_NOTES) if len(event.names) == 3]
            printed = decode(channel.all_printed())
        assert channel.measurement
        self._is_clean = channel.measurement.succeeded
        frames = self._locate(program, [word for _, stack, _ in sent for word in stack.split()])
        notes = [
            Note(kind, text, [frame for word in stack.split() for frame in frames.get(word, ())])
            for kind, stack, text in sent
            if kind not in ("returned", "exited") or re.fullmatch(r"-?\d{1,10}", text)
        ]
        return ProgramRun(command, channel.measurement, notes, printed)

    def _locate(self, program: Program, addresses: list[str]) -> dict[str, list[Frame]]:
        """An address has several frames where calls were inlined."""
        if not (addresses := [*dict.fromkeys(addresses)][:_MAX_ADDRESSES]):
            return {}
        argv = ["/usr/bin/addr2line", "-aifC", "-e", str(program.file)]
        command = Command(argv, 20_000, 60_000, 2 << 20, 16 << 20)
        run = self.box.run(command, "\n".join(addresses).encode() + b"\n")
        if run.measurement.exit_code > 0:
            raise SandboxError(f"addr2line does not work: {decode(run.stderr)}")
        found = {}
        for address, text in _PLACE.findall(decode(run.stdout)):
            lines = text.splitlines()
            frames = map(self._frame, lines[::2], lines[1::2])
            found[hex(int(address, 16))] = [frame for frame in frames if frame]
        return found

    def _frame(self, function: str, place: str) -> Frame | None:
        found = re.match(rf"{WORK.pattern}(?:\.\./)?(.+):(\d+)", place)
        if not found:
            return None
        file = str(PurePosixPath(found[1]))
        return Frame(function, file, int(found[2]), is_students=file not in self.build.sources)
