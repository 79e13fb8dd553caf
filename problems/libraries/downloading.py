"""Downloads an assignment's libraries for one version of Python, with what installs them."""

from collections.abc import Iterable, Mapping

from packaging.requirements import Requirement

from problems.libraries.index import Index
from problems.libraries.resolving import Release, resolve
from problems.model import PinnedFiles
from problems.store import FileStore


def download_libraries(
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
