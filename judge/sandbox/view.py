"""Which of the machine's files a box sees, said to bubblewrap and to Landlock."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

SYSTEM_PATHS = tuple(
    Path(path)
    for path in (
        *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64"),
        *("/usr/libexec", "/usr/share", "/usr/local/bin", "/usr/local/include", "/usr/local/lib"),
        *("/etc/alternatives", "/etc/ld.so.cache", "/etc/mime.types"),
    )
)
DEVICES = ("/dev/null", "/dev/random", "/dev/urandom", "/dev/zero")


class View:
    """`readable` without `hidden`, except that a readable path inside a hidden one shows."""

    def __init__(self, readable: Iterable[Path], hidden: Iterable[Path]) -> None:
        self._paths = [path for path in dict.fromkeys(readable) if os.path.exists(path)]  # noqa: PTH110
        self._real = list(dict.fromkeys(os.path.realpath(path) for path in self._paths))
        self._hidden = [
            str(path)
            for path in hidden
            if any(_is_within(str(path), real) for real in self._real) and path.exists()
        ]

    def mounts(self) -> list[str]:
        steps = {real: bind("--ro-bind", real) for real in self._real}
        for path in self._hidden:
            is_folder = Path(path).is_dir()
            steps[path] = ["--tmpfs", path] if is_folder else ["--ro-bind", "/dev/null", path]
        # Sorted, a folder is mounted before what is inside it.
        arguments = [word for path in sorted(steps) for word in steps[path]]
        for path in map(str, self._paths):
            if not any(_is_within(path, real) for real in self._real):
                arguments += ["--dir", os.path.dirname(path)]  # noqa: PTH120
                arguments += ["--symlink", os.path.realpath(path), path]
        for path in self._hidden:
            arguments += ["--remount-ro", path] if Path(path).is_dir() else []
        return arguments

    def landlock_rules(self) -> list[str]:
        return [rule for path in (*DEVICES, *self._real) for rule in self._rules_around(path)]

    def is_behind_closed_folder(self) -> bool:
        parents = {parent for real in self._real for parent in Path(real).parents}
        return any(not parent.stat().st_mode & 0o001 for parent in parents)

    def _rules_around(self, path: str) -> Iterator[str]:
        # Landlock can only allow, so a folder with something to hide is allowed child by child.
        if path in self._hidden:
            return
        if not any(_is_within(hidden, path) for hidden in self._hidden):
            yield f"r{path}"
            return
        yield f"l{path}"
        for child in Path(path).iterdir():
            if not child.is_symlink():
                yield from self._rules_around(str(child))


def bind(how: str, path: str) -> list[str]:
    # The folders that bubblewrap makes unasked are closed to other users, such as the box's.
    return ["--dir", os.path.dirname(path), how, path, path]  # noqa: PTH120


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
