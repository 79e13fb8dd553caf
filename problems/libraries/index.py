"""A Python package index, and the files downloaded from it."""

import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import httpx2
from unearth import Link, Package, PackageFinder, TargetPython
from unearth.fetchers import Fetcher, PyPIClient

from problems.libraries.errors import LibraryError
from problems.libraries.metadata import UNREADABLE, Needs, read_needs
from problems.store import CHUNK_BYTES, DamagedFileError, FileStore

MAX_DOWNLOAD_MIB = 500
TIMEOUT_S = 30
_GLIBC_MINOR = 31  # Debian 11's, the oldest that a worker is likely to have.
_ADVICE = "Libraries are downloaded on import. ADJUDGE_PACKAGE_INDEX can name a mirror."


class Index:
    def __init__(
        self,
        client: PyPIClient,
        url: str | None,
        downloads: FileStore,
        show: Callable[[str], object],
    ) -> None:
        self._client, self._urls, self._show = client, [url] if url else [], show
        self._downloads = downloads
        self._digests: dict[Link, str] = {}
        self._needs: dict[Link, Needs] = {}
        self._offers: dict[tuple[str, str], list[Package]] = {}
        self._downloaded_bytes = 0

    def offers(self, name: str, python: str) -> list[Package]:
        """The files that this version of CPython can install, the best first."""
        if (name, python) not in self._offers:
            self._show(f"Looking for {name}")
            finder = PackageFinder(
                cast(Fetcher, self._client), index_urls=self._urls, target_python=_target(python)
            )
            self._offers[name, python] = list(finder.find_all_packages(name, allow_yanked=True))
        return self._offers[name, python]

    def needs(self, link: Link) -> Needs:
        if link not in self._needs:
            try:
                self._needs[link] = read_needs(self.download(link), is_wheel=link.is_wheel)
            except UNREADABLE as error:
                raise LibraryError(f"{link.filename} cannot be read: {error}") from error
        return self._needs[link]

    def download(self, link: Link) -> Path:
        if link not in self._digests:
            self._show(f"Downloading {link.filename}")
            [promised, *_] = (link.hash_option or {}).get("sha256", [None])
            try:
                self._digests[link] = self._downloads.add_chunks(self._chunks(link), promised)
            except DamagedFileError:
                raise LibraryError(f"{link.filename} was damaged on its way. Try again.") from None
        return self._downloads.path(self._digests[link])

    def _chunks(self, link: Link) -> Iterator[bytes]:
        with self._client.get_stream(link.url_without_fragment) as response:
            response.raise_for_status()
            stated_bytes = int(response.headers.get("Content-Length", 0))
            self._check_room(link, stated_bytes)
            for chunk in response.iter_bytes(CHUNK_BYTES):
                self._check_room(link, len(chunk))
                self._downloaded_bytes += len(chunk)
                yield chunk

    def _check_room(self, link: Link, more_bytes: int) -> None:
        if self._downloaded_bytes + more_bytes > MAX_DOWNLOAD_MIB << 20:
            raise LibraryError(
                f"With {link.filename}, the libraries are over the limit of {MAX_DOWNLOAD_MIB} MiB."
            )


@contextmanager
def open_index(url: str | None, folder: Path, show: Callable[[str], object]) -> Iterator[Index]:
    """With no `url`, PyPI. The downloads are kept inside `folder` until the end."""
    hooks = {"response": [_refuse_failure]}
    with (
        PyPIClient(timeout=TIMEOUT_S, follow_redirects=True, event_hooks=hooks) as client,
        TemporaryDirectory(dir=folder, prefix=".partial-") as downloads,
    ):
        try:
            yield Index(client, url, FileStore(Path(downloads), durable=False), show)
        except httpx2.HTTPStatusError as error:
            status = error.response.status_code
            raise LibraryError(f"The package index answered {status}. {_ADVICE}") from error
        except httpx2.HTTPError as error:
            raise LibraryError(f"The package index is out of reach: {error}. {_ADVICE}") from error


def _refuse_failure(response: httpx2.Response) -> None:
    """The finder would take it to mean that there is no such library."""
    if response.is_error and response.status_code != httpx2.codes.NOT_FOUND:
        response.raise_for_status()


def _target(python: str) -> TargetPython:
    version = tuple(map(int, python.split(".")))
    glibcs = (f"_2_{minor}" for minor in range(_GLIBC_MINOR, 4, -1))
    names = [f"manylinux{each}_{platform.machine()}" for each in (*glibcs, "2014", "2010", "1")]
    return TargetPython(version, [f"cp{version[0]}{version[1]}"], "cp", names)
