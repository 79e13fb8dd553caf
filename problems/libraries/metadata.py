"""What a wheel or a source archive says that it needs. None of its code is run."""

import re
import tarfile
import tomllib
import zipfile
from collections.abc import Iterator
from importlib.metadata import Distribution
from os import PathLike
from pathlib import Path
from typing import NamedTuple, NoReturn

from packaging.requirements import Requirement

from problems.decoding import decode

_MAX_FILE_BYTES = 4 << 20
_DESCRIPTIONS = re.compile(
    r"[^/]+\.dist-info/METADATA|[^/]+/(PKG-INFO|pyproject\.toml|(.+/)?[^/]+\.egg-info/requires\.txt)"
)
# For a bare setup.py. Many import pkg_resources, which later versions of setuptools lack.
_USUAL_BUILD_TOOLS = ("setuptools<81", "wheel")

UNREADABLE = (tarfile.TarError, zipfile.BadZipFile, EOFError, ValueError)


class Needs(NamedTuple):
    to_run: list[Requirement]
    to_build: list[Requirement]


def read_needs(path: Path, *, is_wheel: bool) -> Needs:
    """Raises one of `UNREADABLE`."""
    deepest_first = sorted(_descriptions(path), key=lambda each: -each[0].count("/"))
    texts = {name.rpartition("/")[2]: decode(content) for name, content in deepest_first}
    to_build = ()
    if not is_wheel:
        system = tomllib.loads(texts.get("pyproject.toml", "")).get("build-system", {})
        to_build = system.get("requires", _USUAL_BUILD_TOOLS)
    to_run = _Described(texts).requires or ()
    return Needs([*map(Requirement, to_run)], [*map(Requirement, to_build)])


def _descriptions(path: Path) -> Iterator[tuple[str, bytes]]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            for name in filter(_DESCRIPTIONS.fullmatch, zipped.namelist()):
                with zipped.open(name) as file:
                    yield name, file.read(_MAX_FILE_BYTES)
        return
    with tarfile.open(path) as archive:
        for member in archive:
            if _DESCRIPTIONS.fullmatch(member.name) and member.isfile():
                content = archive.extractfile(member)
                yield member.name, content.read(_MAX_FILE_BYTES) if content else b""


class _Described(Distribution):
    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts

    def read_text(self, filename: str) -> str | None:
        return self._texts.get(filename)

    def locate_file(self, path: str | PathLike[str]) -> NoReturn:
        raise FileNotFoundError(path)
