"""A package's files by path, with links resolved on paper so that none can reach the disk."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from problems.reading.links import IN_A_CIRCLE, MAX_LINK_HOPS
from problems.reading.listing import MAX_DEPTH, MAX_FILES, TOO_MANY_FILES, File, Listing


class Tree:
    """Paths are relative, with "/" between their parts; the root is ""."""

    def __init__(self, files: dict[str, File]) -> None:
        self.files = dict(sorted(files.items()))
        self._folders = _index(files)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self._folders

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    def names(self, folder: str) -> list[str]:
        return sorted(self._folders.get(folder, ()))

    def children(self, folder: str) -> list[str]:
        return [posixpath.join(folder, name) for name in self.names(folder)]

    def walk(self, folder: str) -> Iterator[str]:
        """Every file beneath the folder, by its path from there."""
        for name in self.names(folder):
            path = posixpath.join(folder, name)
            if path in self.files:
                yield name
            else:
                yield from (f"{name}/{rest}" for rest in self.walk(path))

    def first(self, *paths: str) -> str | None:
        return next((path for path in paths if path in self), None)

    def find(self, path: str) -> str:
        """A path that a settings file gives, as it is spelt here. Windows ignores letter case."""
        return path if path in self else self._by_lower_case.get(path.lower(), path)

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in self.files}

    def beneath(self, folder: str) -> "Tree":
        return Tree({path: self.files[posixpath.join(folder, path)] for path in self.walk(folder)})


def _index(paths: Iterable[str]) -> dict[str, set[str]]:
    folders: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        while path:
            path, _, name = path.rpartition("/")
            folders[path].add(name)
    return dict(folders)


def build_tree(listing: Listing) -> Tree:
    faults = listing.faults
    folders = _index([*listing.files, *listing.links])
    for path in sorted(folders.keys() & {*listing.files, *listing.links}):
        faults.refuse(path, "is both a file and a folder")
    targets = {link: _resolve(link, listing) for link in sorted(listing.links)}
    faults.raise_errors()

    files = dict(listing.files)
    waiting = list(targets.items())
    visit_count = 0
    while waiting:
        path, target = waiting.pop()
        visit_count += 1
        if visit_count > 2 * MAX_FILES or len(files) > MAX_FILES:
            faults.refuse(listing.name, TOO_MANY_FILES)
        if path.count("/") >= MAX_DEPTH:
            faults.refuse(path[:80], IN_A_CIRCLE)
        if target in listing.files:
            files[path] = listing.files[target]
        elif not target or path.startswith(f"{target}/"):
            listing.report_link_to_ancestor(path)
        elif target in folders:
            for name in sorted(folders[target]):
                child = f"{target}/{name}"
                waiting.append((f"{path}/{name}", targets.get(child, child)))
        else:
            listing.report_broken_link(path, target)
    return Tree(files)


def _resolve(link: str, listing: Listing) -> str:
    done: list[str] = []
    waiting = link.split("/")[::-1]
    hops = 0
    while waiting:
        part = waiting.pop()
        if part in ("", "."):
            continue
        if part != "..":
            done.append(part)
        elif done:
            done.pop()
            continue
        target = "/" if part == ".." else listing.links.get("/".join(done))
        if target is None:
            continue
        hops += 1
        if hops > MAX_LINK_HOPS:
            listing.faults.refuse(link, IN_A_CIRCLE)
        if target.startswith("/"):
            listing.report_leaving_link(link, listing.links[link])
            break
        done.pop()
        waiting.extend(target.split("/")[::-1])
    return "/".join(done)
