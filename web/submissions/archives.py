"""Stored files as a zip, made while it is sent."""

import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from problems.store import FileStore


class _Outlet(io.RawIOBase):
    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, chunk: Any, /) -> int:
        self.chunks.append(bytes(chunk))
        return len(chunk)

    def drain(self) -> bytes:
        written, self.chunks = b"".join(self.chunks), []
        return written


def zip_chunks(
    store: FileStore, files: Iterable[tuple[str, str | bytes, datetime]]
) -> Iterator[bytes]:
    """Each file is a path, a digest or its content, and a time. One is in memory at once."""
    outlet = _Outlet()
    with ZipFile(outlet, "w") as archive:
        for path, content, at in files:
            member = ZipInfo(path, at.timetuple()[:6])
            member.external_attr = 0o644 << 16
            content = store.read(content) if isinstance(content, str) else content
            archive.writestr(member, content, ZIP_DEFLATED, compresslevel=1)
            yield outlet.drain()
    yield outlet.drain()
