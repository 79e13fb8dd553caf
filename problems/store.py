"""Files kept by SHA-256. A file appears whole or not at all, and never changes."""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from problems.model import Files, Problem

CHUNK_BYTES = 1 << 20


class DamagedFileError(Exception):
    """The bytes are not the ones that the digest names."""


class FileStore:
    def __init__(self, root: Path, *, durable: bool = True) -> None:
        """A store that can be refilled, such as a cache, need not be `durable` in a power cut."""
        self.root = root
        self._durable = durable
        root.mkdir(mode=0o700, parents=True, exist_ok=True)

    def __contains__(self, digest: str) -> bool:
        return self.path(digest).exists()

    def path(self, digest: str) -> Path:
        return self.root / digest

    def read(self, digest: str) -> bytes:
        # Runs twice for every test, where pathlib's cost shows.
        with open(f"{self.root}/{digest}", "rb", buffering=0) as file:  # noqa: PTH123
            return file.readall()

    def read_all(self, files: Files) -> dict[str, bytes]:
        return {path: self.read(digest) for path, digest in files.items()}

    def add(self, content: bytes) -> str:
        digest = hashlib.sha256(content).hexdigest()
        return digest if digest in self else self.add_chunks([content])

    def add_file(self, path: Path) -> str:
        with path.open("rb") as file:
            return self.add_chunks(iter(lambda: file.read(CHUNK_BYTES), b""))

    def add_chunks(self, chunks: Iterable[bytes], expected_digest: str | None = None) -> str:
        hasher = hashlib.sha256()
        descriptor, partial = tempfile.mkstemp(dir=self.root, prefix=".partial-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                for chunk in chunks:
                    hasher.update(chunk)
                    file.write(chunk)
                file.flush()
                if self._durable:
                    os.fsync(descriptor)
            digest = hasher.hexdigest()
            if expected_digest not in (None, digest):
                raise DamagedFileError(f"file {expected_digest} arrived as {digest}")
            Path(partial).replace(self.path(digest))
        finally:
            Path(partial).unlink(missing_ok=True)
        if self._durable:
            self._sync_folder()
        return digest

    def add_problem(self, problem: Problem) -> str:
        """Stores the manifest. Its digest is the name of this version of the problem."""
        return self.add(problem.model_dump_json().encode())

    def read_problem(self, version: str) -> Problem:
        return Problem.model_validate_json(self.read(version))

    def _sync_folder(self) -> None:
        descriptor = os.open(self.root, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
