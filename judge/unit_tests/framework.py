"""What the unit-test task asks of a framework, such as pytest or JUnit."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple, Self

from checkers.outcome import Verdict
from judge.machine import Machine
from problems.model import Problem, UnitTests
from problems.store import FileStore


@dataclass(frozen=True)
class Layout:
    """The files of one run, by their paths."""

    hand_in: Mapping[str, bytes]  # None of them clashes with one of `files`.
    files: Mapping[str, bytes]  # The assignment's.
    has_hidden: bool = False  # Then `files` holds the hidden ones as well as the visible.
    is_sanitized: bool = False


def beside_visible(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """With the files in hidden/ moved up a folder, where they replace any of the same name."""
    hidden_last = sorted(files, key=lambda path: path.startswith("hidden/"))
    return {path.removeprefix("hidden/"): files[path] for path in hidden_last}


def without_clashes(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Leaves out a file whose name a folder of the others has."""
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents}
    return {path: content for path, content in files.items() if path not in folders}


class FoundTest(NamedTuple):
    name: str  # The same for every hand-in.
    file: str = ""  # The key in `Layout.files` of its source, if that is known.


class CaseResult(NamedTuple):
    name: str
    verdict: Verdict
    details: str = ""  # It comes from the box, so it may quote any file in there.
    summary: str = ""  # The judge's own words, which quote nothing. They go before the details.
    cpu_ms: int = 0
    memory_kib: int = 0
    is_own_run: bool = True  # False: it shares the fate of another test, and took no time itself.


class Framework(ABC):
    """An instance serves one hand-in, on one thread, while a core is held.

    A method raises `JuryError` for the assignment's fault, and `LanguageError` or `SandboxError`
    for the machine's.
    """

    def __init__(self, machine: Machine, problem: Problem, store: FileStore) -> None:
        assert isinstance(problem.task, UnitTests)
        assert problem.limits.time_ms
        self.machine, self.problem, self.store = machine, problem, store
        self.task = problem.task
        self.time_ms = problem.limits.time_ms  # For each test. No language's factor applies.
        self.closing = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.close()

    @classmethod
    @abstractmethod
    def prove(cls, machine: Machine) -> str:
        """For `doctor`: names and versions, or else a `LanguageError` that gives the fix."""

    @abstractmethod
    def find_tests(self, layout: Layout) -> list[FoundTest]:
        """In the order in which they run. The hand-in is the reference, the starter or empty."""

    @abstractmethod
    def run(self, layout: Layout, names: Sequence[str]) -> Iterator[CaseResult]:
        """Builds, even with no names, and runs those tests. One that is not yielded earns nothing.

        Raises `CompileError` if the hand-in does not build. Every layout without hidden files
        comes before any with them.
        """
