"""A package's files by path, with links resolved on paper so that none can reach the disk."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator

from problems.reading.listing import MAX_DEPTH, MAX_FILES, TOO_MANY_FILES, File, Listing

_MAX_LINK_HOPS = 16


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
            faults.refuse(path[:80], "these links go round in a circle")
        if target in listing.files:
            files[path] = listing.files[target]
        elif not target or path.startswith(f"{target}/"):
            faults.warn(path, "links to a folder that holds it, and was left out")
        elif target in folders:
            for name in sorted(folders[target]):
                child = f"{target}/{name}"
                waiting.append((f"{path}/{name}", targets.get(child, child)))
        else:
            # To lose a test, or a group of them, would change verdicts.
            is_test = path.endswith((".in", ".ans")) or "/data/" in f"/{path}"
            report = faults.error if is_test else faults.warn
            report(path, f"links to {target}, which is not in the package")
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
        if hops > _MAX_LINK_HOPS:
            listing.faults.refuse(link, "these links go round in a circle")
        if target.startswith("/"):
            problem = f"links to {listing.links[link]}, outside the package"
            listing.faults.error(link, f"{problem}; put a copy in its place")
            break
        done.pop()
        waiting.extend(target.split("/")[::-1])
    return "/".join(done)
