"""A command goes into a box and a measurement comes out."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

# The layouts and the two enumerations mirror supervisor/supervisor.h.
REQUEST = struct.Struct("=10q")
RESULT = struct.Struct("=11q")


class SandboxError(Exception):
    """The sandbox itself failed. The text says why and, where known, how to fix it."""


class Stop(IntEnum):
    """The limit that a command went past."""

    NONE = 0
    CPU = 1
    WALL = 2
    MEMORY = 3
    OUTPUT = 4
    THREADS = 5
    REFUSALS = 6
    ASKED = 7
    BY_MACHINE = 8
    HIDING = 9  # It stored something that cannot be measured.
    REDIRECTED = 10  # It needs a box with `Redirects.ALL`.
    DEADLOCK = 11  # Only the judge sees this: it and its partner waited for each other.


class Refusal(IntEnum):
    """The first forbidden thing that a command tried."""

    NONE = 0
    PROCESS = 1
    NETWORK = 2
    SIGNAL = 3
    LINK = 4
    OUTSIDE = 5
    TRACE = 6


class Redirects(StrEnum):
    """Which calls see /tmp and /proc/self. The supervisor must read the path of each."""

    NONE = ""  # For compilers, which look for thousands of files.
    UNTIL_NEEDED = "r"  # Not stat or access, so a command that makes such a file is stopped.
    ALL = "ra"


@dataclass(frozen=True, slots=True)
class Command:
    argv: Sequence[str]  # The first is a path, not looked up.
    cpu_ms: int
    wall_ms: int
    memory_kib: int
    output_bytes: int  # For each of stdout, stderr and the output file.
    env: Mapping[str, str] = field(default_factory=dict)
    output_file: str = ""  # In any letter case. It counts as output; other files count as memory.
    ignores_sigpipe: bool = False
    may_hang_up: bool = False  # A reader sees its stdout close at once, not only when it is timed.
    wall_excludes_cpu: bool = False  # Then `wall_ms` limits only the time that it waits.
    idle_threads: Sequence[str] = ()  # A runtime's own, which wake though the program waits.
    max_threads: int = 256


class Measurement(NamedTuple):
    exit_code: int  # Negative: ended by that signal.
    stop: Stop
    refusal: Refusal
    cpu_us: int
    wall_us: int
    memory_kib: int
    ended_us: int  # On a clock that all boxes share.

    @property
    def succeeded(self) -> bool:
        return self.exit_code == 0 and not self.stop


class Run(NamedTuple):
    measurement: Measurement
    stdout: bytes
    stderr: bytes  # Of a long one, the start and the end.
