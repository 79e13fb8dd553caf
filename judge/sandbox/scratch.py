"""The one folder that a box's commands can write in: `work`, where they start, and `tmp`.

The judge touches it only while no command runs, and trusts nothing that it finds there.
"""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from judge.sandbox.command import SandboxError

MIN_FREE_BYTES = 16 << 20
PRELOAD = "preload.so"  # Beside the two folders, since LD_PRELOAD cannot name just any path.
ENTRY_KIB = 4  # As supervisor/storage.c counts each file and folder, beside a file's size.


class Scratch:
    def __init__(self, owner: int | None, preload: bytes = b"") -> None:
        """`owner` is the box's user, where that is not ours. `preload` is preload.c, compiled."""
        self.root = Path(tempfile.mkdtemp(prefix="adjudge-box-")).resolve()
        self.path, self.temporary = self.root / "work", self.root / "tmp"
        self.given_kib = 0
        self._is_used = False
        self._owner = owner
        for folder in (self.path, self.temporary):
            folder.mkdir(mode=0o700)
            self._hand_over(folder)
        self.env = {"HOME": str(self.path), "TMPDIR": str(self.temporary)}
        if preload:
            (self.root / PRELOAD).write_bytes(preload)
            (self.root / PRELOAD).chmod(0o555)
            self.env["LD_PRELOAD"] = str(self.root / PRELOAD)
        self.root.chmod(0o500)
        self._hand_over(self.root)

    def put(self, name: str, content: bytes) -> None:
        path = self.path / name
        if "/" in name:
            self.make_folder(os.path.dirname(name))  # noqa: PTH120
        self._is_used = True
        path.write_bytes(content)
        path.chmod(0o755)
        self._hand_over(path)
        self.given_kib += ENTRY_KIB + len(content) // 1024

    def make_folder(self, name: str) -> None:
        folder, self._is_used = self.path, True
        for part in Path(name).parts:
            folder /= part
            if not folder.exists():
                folder.mkdir()
                self._hand_over(folder)
                self.given_kib += ENTRY_KIB

    def take_back(self) -> None:
        """After a command that wrote here, and may have closed the folders."""
        self._is_used = True
        for folder in (self.path, self.temporary):
            folder.chmod(0o700)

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

    def check_space(self, least_free_kib: int) -> None:
        """On a full disk a command's writes fail, and what it made says nothing about it."""
        disk = os.statvfs(self.root)
        has_no_inodes = disk.f_files and not disk.f_favail
        if least_free_kib * 1024 < MIN_FREE_BYTES or has_no_inodes:
            raise SandboxError(f"the disk that holds {self.root.parent} is full")

    def clear(self) -> None:
        if self._is_used:
            _empty(self.path)
            _empty(self.temporary)
            self.given_kib, self._is_used = 0, False

    def remove(self) -> None:
        with suppress(OSError):
            self.root.chmod(0o700)
            _empty(self.root)
            self.root.rmdir()

    def _hand_over(self, path: Path) -> None:
        if self._owner is not None:
            os.chown(path, self._owner, self._owner)


def _empty(top: Path) -> None:
    """`shutil.rmtree` fails on folders that are closed or very deep, so these are moved up."""
    spare_names = (name for n in count() if not os.path.lexists(name := f"{top}/{n}"))
    folders = [str(top)]
    while folders:
        folder = folders.pop()
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry, 0o700)  # noqa: PTH101
                folders.append(next(spare_names))
                os.rename(entry, folders[-1])  # noqa: PTH104
            else:
                os.unlink(entry)  # noqa: PTH108
        if folder != str(top):
            os.rmdir(folder)  # noqa: PTH106
