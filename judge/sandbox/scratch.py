"""The one folder that a box's commands can write in.

The judge touches it only while no command runs, and trusts nothing that it finds there.
"""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from judge.sandbox.command import SandboxError

MIN_FREE_BYTES = 16 << 20


class Scratch:
    def __init__(self, owner: int | None) -> None:
        """`owner` is the box's user, where that is not ours."""
        self.path = Path(tempfile.mkdtemp(prefix="adjudge-box-")).resolve()
        self.given_kib = 0
        self.is_used = False
        self._owner = owner
        self._hand_over(self.path)

    def put(self, name: str, content: bytes) -> None:
        path = self.path / name
        if "/" in name:
            self.make_folder(os.path.dirname(name))  # noqa: PTH120
        path.write_bytes(content)
        path.chmod(0o755)
        self._hand_over(path)
        self.is_used = True
        if "/" not in name:
            self.given_kib += len(content) // 1024 + 4

    def make_folder(self, name: str) -> None:
        folder = self.path
        for part in Path(name).parts:
            folder /= part
            if not folder.exists():
                folder.mkdir()
                self._hand_over(folder)
        self.is_used = True

    def read(self, name: str, limit_bytes: int) -> bytes | None:
        """None unless it is a regular file."""
        path = self.path / name
        if not os.path.lexists(path) or not stat.S_ISREG(path.lstat().st_mode):
            return None
        path.chmod(0o644)
        with path.open("rb") as file:
            return file.read(limit_bytes)

    def files(self) -> Iterator[Path]:
        for folder, _, names in os.walk(self.path):
            for name in names:
                if stat.S_ISREG((path := Path(folder, name)).lstat().st_mode):
                    yield path

    def check_space(self) -> None:
        """On a full disk a command's writes fail, and what it made says nothing about it."""
        if shutil.disk_usage(self.path).free < MIN_FREE_BYTES:
            raise SandboxError(f"the disk that holds {self.path.parent} is full")

    def clear(self) -> None:
        if not self.is_used:
            return
        with os.scandir(self.path) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    shutil.rmtree(entry)
                else:
                    os.unlink(entry)  # noqa: PTH108
        self.given_kib, self.is_used = 0, False

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def _hand_over(self, path: Path) -> None:
        if self._owner is not None:
            os.chown(path, self._owner, self._owner)
