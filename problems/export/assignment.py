"""Writes an assignment as the files that it was made from, in whichever layout those have."""

from problems.export.archive import Archive
from problems.libraries.requirements import PINS_FILE
from problems.model import Libraries, PackageFiles


def write_assignment(archive: Archive, package: PackageFiles, libraries: Libraries | None) -> None:
    for path, digest in package.files.items():
        archive.add_as_named(path, digest)
    for folder in package.empty_folders:
        archive.add_folder(folder)
    if libraries and libraries.pinned:
        versions = libraries.pinned[max(libraries.pinned)].versions
        archive.add(PINS_FILE, "".join(f"{name}=={each}\n" for name, each in versions.items()))
