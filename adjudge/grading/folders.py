"""A folder or a zip as nested folders, within the limits that a problem's package has."""

import os
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from judge.hand_ins.gathering import list_files, open_zip
from judge.source import BadSourceError
from problems.faults import Faults
from problems.reading.listing import MAX_DEPTH, File, Listing

Folder = dict[str, "Folder | File | None"]  # None: a link, which is never followed.
Entry = Folder | File | None


def is_zip(name: str, entry: Entry) -> bool:
    return isinstance(entry, File) and name.lower().endswith(".zip")


def open_folder(path: Path | IO[bytes], name: str, closing: ExitStack) -> Folder:
    """Its files can be read until `closing` closes."""
    files = list_files(Listing(name, Faults()), path, closing)
    root: Folder = {}

    def folder_at(parts: list[str]) -> Folder:
        folder = root
        for part in parts:
            inner = folder.setdefault(part, {})
            if not isinstance(inner, dict):
                raise BadSourceError(f"{name}: {part} is both a file and a folder")
            folder = inner
        return folder

    # A listing has only files, but a student whose folder is empty needs a row too.
    for folder in _folder_paths(path):
        parts = [part for part in folder.split("/") if part not in ("", ".")][:MAX_DEPTH]
        hidden = (at for at, part in enumerate(parts) if part.startswith((".", "__")))
        folder_at(parts[: next(hidden, None)])
    for file_path, file in files:
        *parts, last = file_path.split("/")
        folder_at(parts)[last] = file
    return root


def open_inner_zip(file: File, name: str, closing: ExitStack) -> Folder:
    return open_folder(open_zip(file, name, closing), name, closing)


def _folder_paths(path: Path | IO[bytes]) -> Iterator[str]:
    """Spelled as the listing spells them."""
    if isinstance(path, Path) and path.is_dir():
        for folder, inner, _ in os.walk(path):
            inner[:] = [name for name in inner if not name.startswith(".")]
            name = os.fsencode(Path(folder).relative_to(path)).decode(errors="backslashreplace")
            yield unicodedata.normalize("NFC", name)
        return
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            name = member.filename
            if not member.flag_bits & 0x800:  # Not marked as UTF-8.
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            yield unicodedata.normalize("NFC", name).replace("\\", "/").rpartition("/")[0]
