"""The files of a package on their way into a zip."""

import re
import shutil
import stat
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import yaml

from problems.store import CHUNK_BYTES, FileStore

SCRIPTS = ("build", "run")
_EXECUTABLE = (*SCRIPTS, "run_autograder", "gradlew")


def valid_name(name: str) -> str:
    """One part of a path, as the format allows it."""
    return re.sub(r"^[.-]|[^a-zA-Z0-9_.-]", "_", name)[-200:] or "_"


class Archive:
    def __init__(self, store: FileStore) -> None:
        self.store = store
        self.warnings: list[str] = []
        self._files: dict[str, bytes | Path] = {}
        self._folders: list[str] = []
        self._claimed: set[str] = set()

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def claim(self, folder: str, name: str) -> str:
        """A valid path in the folder that no earlier claim has, in any letter case."""
        wanted = PurePosixPath(valid_name(name))
        path, copies = f"{folder}/{wanted}", 1
        while path.lower() in self._claimed:
            copies += 1
            path = f"{folder}/{wanted.stem}_{copies}{wanted.suffix}"
        self._claimed.add(path.lower())
        return path

    def add(self, path: str, text: str) -> None:
        self._files[path] = text.encode()

    def add_yaml(self, path: str, values: Mapping[str, Any]) -> None:
        self.add(path, yaml.safe_dump(dict(values), sort_keys=False, allow_unicode=True))

    def add_stored(self, path: str, digest: str) -> None:
        valid = "/".join(map(valid_name, path.split("/")))
        if valid != path:
            self.warn(f"{path} was renamed {valid}, as the format demands.")
        self.add_as_named(valid, digest)

    def add_as_named(self, path: str, digest: str) -> None:
        self._files[path] = self.store.path(digest)

    def add_folder(self, path: str) -> None:
        self._folders.append(path)

    def write(self, file: Path | BinaryIO) -> None:
        """The same problem always gives the same bytes."""
        with ZipFile(file, "w") as archive:
            for folder in self._folders:
                archive.mkdir(folder, 0o755)
            for path, content in sorted(self._files.items()):
                entry = ZipInfo(path)
                is_script = path.endswith(".sh") or PurePosixPath(path).name in _EXECUTABLE
                entry.external_attr = (stat.S_IFREG | (0o755 if is_script else 0o644)) << 16
                entry.compress_type = ZIP_DEFLATED
                if isinstance(content, bytes):
                    archive.writestr(entry, content)
                    continue
                entry.file_size = content.stat().st_size
                with content.open("rb") as source, archive.open(entry, "w") as target:
                    shutil.copyfileobj(source, target, CHUNK_BYTES)
