"""A folder or a zip as nested folders, within the limits that a problem's package has."""

import os
import shutil
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from problems.faults import Faults, PackageError
from problems.reading.listing import MAX_DEPTH, READ_ERRORS, File, list_package

MAX_INNER_ZIP_BYTES = 256 << 20

Folder = dict[str, "Folder | File | None"]  # None: a link, which is never followed.
Entry = Folder | File | None


class UnreadableError(Exception):
    """The text names the file and the cause."""


def is_zip(name: str, entry: Entry) -> bool:
    return isinstance(entry, File) and name.lower().endswith(".zip")


def open_folder(path: Path, name: str, closing: ExitStack) -> Folder:
    """Its files can be read until `closing` closes."""
    try:
        # A student's link could lead to another student's work, or to the model solution.
        listing = list_package(path, name, Faults(), closing, follows_links=False)
    except PackageError as error:
        causes = (
            str(fault) if fault.path == name else f"{name}: {fault}" for fault in error.errors[:3]
        )
        raise UnreadableError("; ".join(causes)) from error
    root: Folder = {}

    def folder_at(parts: list[str]) -> Folder:
        folder = root
        for part in parts:
            inner = folder.setdefault(part, {})
            if not isinstance(inner, dict):
                raise UnreadableError(f"{name}: {part} is both a file and a folder")
            folder = inner
        return folder

    # A listing has only files, but a student whose folder is empty needs a row too.
    for folder in _folder_paths(path):
        parts = [part for part in folder.split("/") if part not in ("", ".")][:MAX_DEPTH]
        hidden = (at for at, part in enumerate(parts) if part.startswith((".", "__")))
        folder_at(parts[: next(hidden, None)])
    for file_path, file in sorted((dict.fromkeys(listing.links) | listing.files).items()):
        *parts, last = file_path.split("/")
        folder_at(parts)[last] = file
    return root


def open_inner_zip(file: File, name: str, closing: ExitStack) -> Folder:
    if file.size_bytes > MAX_INNER_ZIP_BYTES:
        raise UnreadableError(f"{name}: is over {MAX_INNER_ZIP_BYTES >> 20} MiB, the limit")
    copy = closing.enter_context(tempfile.NamedTemporaryFile())  # noqa: SIM115
    try:
        with file.open() as content:
            shutil.copyfileobj(content, copy)
        copy.flush()
    except READ_ERRORS as error:
        raise UnreadableError(f"{name}: cannot be read ({error})") from error
    return open_folder(Path(copy.name), name, closing)


def _folder_paths(path: Path) -> Iterator[str]:
    """Spelled as the listing spells them."""
    if path.is_dir():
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
