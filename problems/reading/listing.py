"""Lists a folder or a zip within the stated limits. Nothing is unpacked and no link is followed."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from problems.faults import Faults

MAX_FILES = 50_000
MAX_TOTAL_BYTES = 4 << 30
MAX_DEPTH = 24
MAX_PATH_CHARACTERS = 1000
MAX_ZIP_INDEX_BYTES = 16 << 20
TOO_MANY_FILES = f"holds more than {MAX_FILES:,} files, which is the limit"
READ_ERRORS = (OSError, EOFError, ValueError, NotImplementedError, zipfile.BadZipFile, zlib.error)

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_HIDDEN_BUT_USED = {".timelimit", ".html", ".pdf"}  # The last two are folders of Polygon's.
_ZIP_ENCRYPTED, _ZIP_UTF8_NAME = 0x1, 0x800


@dataclass(frozen=True, slots=True, eq=False)
class File:
    size_bytes: int
    open: Callable[[], IO[bytes]]


class Listing:
    def __init__(self, name: str, faults: Faults) -> None:
        self.name = name
        self.faults = faults
        self.files: dict[str, File] = {}
        self.links: dict[str, str] = {}
        self._total_bytes = 0

    def add(self, path: str, entry: File | str) -> None:
        if path in self.files or path in self.links:
            self.faults.error(path, "is in the package twice")
        elif (
            path.count("/") >= MAX_DEPTH
            or len(path) > MAX_PATH_CHARACTERS
            or any(len(part.encode()) > 255 for part in path.split("/"))
        ):
            self.faults.refuse(path[:80], "this path is too long or too deep")
        elif isinstance(entry, str):
            self.links[path] = entry
        else:
            self.files[path] = entry
            self._total_bytes += entry.size_bytes
        if len(self.files) + len(self.links) > MAX_FILES:
            self.faults.refuse(self.name, TOO_MANY_FILES)
        if self._total_bytes > MAX_TOTAL_BYTES:
            limit = f"{MAX_TOTAL_BYTES >> 30} GiB"
            self.faults.refuse(self.name, f"unpacks to more than {limit}, which is the limit")


def list_package(path: Path, name: str, faults: Faults, closing: ExitStack) -> Listing:
    listing = Listing(name, faults)
    try:
        if path.is_dir():
            _list_folder(path.resolve(), listing)
        elif path.is_file():
            _list_zip(closing.enter_context(_IndexLimitedFile(io.FileIO(path))), listing)
        else:
            faults.error(name, "there is no such folder or zip file")
    except _IndexTooLargeError:
        faults.error(name, TOO_MANY_FILES)
    except PermissionError as error:
        faults.error(str(error.filename), "permission to read it is denied")
    except READ_ERRORS:
        faults.error(name, "is not a zip file, or is damaged (pack RAR, 7z and tar files as zip)")
    faults.raise_errors()
    return listing


def _is_clutter(name: str) -> bool:
    return (name.startswith(".") and name not in _HIDDEN_BUT_USED) or name.lower() in _CLUTTER


def _clean(path: str) -> str:
    """One spelling for a name, whichever system wrote it."""
    return unicodedata.normalize("NFC", os.fsencode(path).decode(errors="backslashreplace"))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _list_folder(root: Path, listing: Listing) -> None:
    waiting = [root]
    entry_count = 0
    while waiting:
        for path in waiting.pop().iterdir():
            entry_count += 1
            if entry_count > 2 * MAX_FILES:
                listing.faults.refuse(listing.name, TOO_MANY_FILES)
            if _is_clutter(path.name):
                continue
            name = _clean(str(path.relative_to(root)))
            status = path.lstat()
            if stat.S_ISLNK(status.st_mode):
                target = path.readlink()
                if target.is_relative_to(root):
                    target = Path(os.path.relpath(target, path.parent))
                listing.add(name, _clean(str(target)))
            elif stat.S_ISDIR(status.st_mode):
                waiting.append(path)
            elif stat.S_ISREG(status.st_mode):
                listing.add(name, File(status.st_size, partial(_open, path)))
            else:
                listing.faults.warn(name, "is not an ordinary file, and was left out")


class _IndexTooLargeError(Exception):
    pass


class _IndexLimitedFile(io.BufferedReader):
    """zipfile reads a whole index at once and parses it before we can count its entries."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > MAX_ZIP_INDEX_BYTES:
            raise _IndexTooLargeError
        return super().read(size)


def _list_zip(file: IO[bytes], listing: Listing) -> None:
    archive = zipfile.ZipFile(file)
    faults = listing.faults
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & _ZIP_UTF8_NAME:
            # macOS writes UTF-8 and does not say so. Names in old code pages stay distinct.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match(r"/.|[A-Za-z]:/", name):
            faults.refuse(name, "this path leaves the package")
        mode = member.external_attr >> 16
        if not parts or name.endswith("/") or stat.S_ISDIR(mode) or any(map(_is_clutter, parts)):
            continue
        path = "/".join(parts)
        if member.flag_bits & _ZIP_ENCRYPTED:
            faults.refuse(listing.name, "is protected by a password; zip it again without one")
        # With the other methods, zipfile puts no bound on what one read may unpack.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            method = "Deflate64, BZip2, LZMA or the like"
            faults.refuse(path, f"is compressed with {method}; zip it again with plain Deflate")
        if stat.S_ISLNK(mode):
            with archive.open(member) as link:
                target = link.read(MAX_PATH_CHARACTERS).decode(errors="replace")
            listing.add(path, _clean(target))
        else:
            listing.add(path, File(member.file_size, partial(archive.open, member)))
