"""One rule for the names that a format fixes, which people and desktops spell in many ways."""

import posixpath
import re
from collections.abc import Sequence

from problems.faults import Faults
from problems.reading.tree import Tree


def usual_spelling(name: str) -> str:
    """In lower case, with .yaml for .yml, and without an ending that Windows added and hides."""
    name = re.sub(r"(\.[a-z]+)(\.txt|\1)$", r"\1", name.lower())
    return re.sub(r"\.yml$", ".yaml", name)


def find_names(tree: Tree, folder: str, path: str) -> list[str]:
    """What in the folder has that path, however it is spelt."""
    found = [folder]
    for wanted in map(usual_spelling, path.split("/")):
        found = [
            posixpath.join(parent, name)
            for parent in found
            for name in tree.names(parent)
            if usual_spelling(name) == wanted
        ]
    return found


def respell(tree: Tree, fixed_names: Sequence[str], faults: Faults) -> Tree:
    """Gives files and folders the format's spelling.

    Each pattern is for a whole path, in the usual spelling. If it has a group, that is the start
    of the last name, which is the author's to choose and stays as it is.
    """
    patterns = [re.compile(pattern, re.IGNORECASE) for pattern in fixed_names]

    def fixed(folder: str, name: str) -> tuple[str, str]:
        """The name, and how a warning shows it."""
        usual = usual_spelling(name)
        for pattern in patterns:
            if match := pattern.fullmatch(posixpath.join(folder, usual)):
                if not pattern.groups:
                    return usual, usual
                own, ending = match[1], usual[len(match[1]) :]
                is_as_long = len(name.lower()) == len(name)  # Not so with the Turkish İ.
                return (name[: len(own)] if is_as_long else own) + ending, f"NAME{ending}"
        return name, name

    files = {}
    waiting = [("", "")]
    while waiting:
        old_folder, folder = waiting.pop()
        spelt = {name: fixed(folder, name) for name in tree.names(old_folder)}
        taken = {name: name for name, (new, _) in spelt.items() if new == name}
        for name, (new, shown) in spelt.items():
            old = posixpath.join(old_folder, name)
            if (rival := taken.setdefault(new, name)) != name:
                # Only the format's own spelling settles which of the two is meant.
                if rival == new:
                    faults.warn(old, f"was left out, as {shown} beside it is read; keep one")
                else:
                    faults.error(old, f"and {rival} are two spellings of {new}; keep one")
                continue
            if new != name:
                faults.warn(old, f"was read as {shown}")
            if tree.is_folder(old):
                waiting.append((old, posixpath.join(folder, new)))
            else:
                files[posixpath.join(folder, new)] = tree.files[old]
    return Tree(files)
