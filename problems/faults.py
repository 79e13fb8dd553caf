"""What is wrong with a package, file by file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NoReturn


@dataclass(frozen=True, slots=True)
class Fault:
    path: str
    message: str
    other_paths: tuple[str, ...] = ()  # Of which the same is true.

    def __str__(self) -> str:
        others = f"\n  Likewise: {', '.join(self.other_paths)}" if self.other_paths else ""
        return f"{self.path}: {self.message}{others}"


class PackageError(Exception):
    """The package cannot be judged as its authors meant."""

    def __init__(self, errors: Sequence[Fault], warnings: Sequence[Fault] = ()) -> None:
        super().__init__(errors, warnings)
        self.errors = list(errors)
        self.warnings = list(warnings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


class Faults:
    """Collects faults, so that one pass reports them all, and each once."""

    def __init__(self) -> None:
        self.errors: dict[Fault, None] = {}
        self._warned: dict[str, dict[str, None]] = {}  # The paths, by message.

    @property
    def warnings(self) -> list[Fault]:
        """One for each message, naming every file of which it was said."""
        in_order = {message: sorted(paths) for message, paths in self._warned.items()}
        return [Fault(paths[0], message, tuple(paths[1:])) for message, paths in in_order.items()]

    @property
    def warned_paths(self) -> set[str]:
        return {path for paths in self._warned.values() for path in paths}

    def error(self, path: str, message: str) -> None:
        self.errors[Fault(path, message)] = None

    def warn(self, path: str, message: str) -> None:
        self._warned.setdefault(message, {})[path] = None

    def warn_of_all(self, paths: Iterable[str], message: str) -> None:
        for path in paths:
            self.warn(path, message)

    def refuse(self, path: str, message: str) -> NoReturn:
        """For a fault that leaves nothing more to read."""
        self.error(path, message)
        raise PackageError(list(self.errors), self.warnings)

    def raise_errors(self) -> None:
        if self.errors:
            raise PackageError(list(self.errors), self.warnings)
