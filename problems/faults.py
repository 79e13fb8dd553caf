"""What is wrong with a package, file by file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NoReturn


@dataclass(frozen=True, slots=True)
class Fault:
    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class PackageError(Exception):
    """The package cannot be judged as its authors meant."""

    def __init__(self, errors: Sequence[Fault], warnings: Sequence[Fault] = ()) -> None:
        super().__init__(errors, warnings)
        self.errors = list(errors)
        self.warnings = list(warnings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


@dataclass
class Faults:
    """Collects faults, so that one pass reports them all, and each once."""

    errors: dict[Fault, None] = field(default_factory=dict)
    warnings: dict[Fault, None] = field(default_factory=dict)

    def error(self, path: str, message: str) -> None:
        self.errors[Fault(path, message)] = None

    def warn(self, path: str, message: str) -> None:
        self.warnings[Fault(path, message)] = None

    def warn_of_all(self, paths: Sequence[str], message: str) -> None:
        """One warning for what is true of many files."""
        if len(paths) > 1:
            message += f" (here and in {len(paths) - 1} more)"
        if paths:
            self.warn(paths[0], message)

    def refuse(self, path: str, message: str) -> NoReturn:
        """For a fault that leaves nothing more to read."""
        self.error(path, message)
        raise PackageError(list(self.errors), list(self.warnings))

    def raise_errors(self) -> None:
        if self.errors:
            raise PackageError(list(self.errors), list(self.warnings))
