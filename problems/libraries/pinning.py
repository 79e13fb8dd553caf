"""Fixes the versions of an assignment's libraries, and puts their files in the store.

It runs where a problem is imported, so that workers need no network.
"""

from collections.abc import Callable, Iterable, Mapping

from packaging.requirements import Requirement

from problems.libraries import python_series
from problems.libraries.index import Index, open_index
from problems.libraries.resolving import Release, resolve
from problems.model import Libraries, PinnedFiles
from problems.store import FileStore


def pin_libraries(
    libraries: Libraries,
    earlier: Libraries | None,
    pythons: Iterable[str],
    store: FileStore,
    index_url: str | None,
    show: Callable[[str], object] = lambda _: None,
) -> Libraries:
    """For each of these versions of CPython, such as "3.12.3". Raises `LibraryError`.

    The `earlier` versions stay wherever the requirements still allow them.
    """
    if earlier and earlier.requirements == libraries.requirements:
        libraries = earlier
    missing = {python for python in pythons if python_series(python) not in libraries.pinned}
    if not missing:
        return libraries
    pinned = dict(libraries.pinned)
    preferred = libraries.preferred
    for files in (*(earlier.pinned.values() if earlier else ()), *pinned.values()):
        preferred = files.versions | preferred
    with open_index(index_url, store.root, show) as index:
        for python in sorted(missing):
            if (series := python_series(python)) not in pinned:
                pinned[series] = _pin(index, libraries.requirements, python, preferred, store)
                preferred = pinned[series].versions | preferred
    return libraries.model_copy(update={"pinned": pinned, "preferred": {}})


def _pin(
    index: Index,
    requirements: Iterable[str],
    python: str,
    preferred: Mapping[str, str],
    store: FileStore,
) -> PinnedFiles:
    def keep(releases: Iterable[Release]) -> dict[str, str]:
        return {r.link.filename: store.add_file(index.download(r.link)) for r in releases}

    installed = resolve(index, map(Requirement, requirements), python, preferred)
    tools = resolve(index, [Requirement("pip")], python, {})
    unbuilt = [release.link for release in installed if not release.link.is_wheel]
    for link in unbuilt:  # It grows, as a tool may have to be built too.
        more = resolve(index, index.needs(link).to_build, python, preferred)
        tools += more
        unbuilt += [r.link for r in more if not r.link.is_wheel and r.link not in unbuilt]
    versions = {release.name: release.version for release in installed}
    return PinnedFiles(versions=versions, installed=keep(installed), tools=keep(tools))
