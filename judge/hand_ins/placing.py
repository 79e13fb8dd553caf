"""Finds the files that an assignment expects, wherever they lie, and moves them into place."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

from judge.hand_ins import names
from judge.hand_ins.model import listed
from judge.hand_ins.rules import Rules
from judge.source import BadSourceError
from judge.wording import plural


def find_expected(
    paths: Collection[str],
    rules: Rules,
    content_of: Callable[[str], bytes],
) -> tuple[dict[str, str], set[str]]:
    """The paths as sent, by the expected ones; and the files of other copies of the project."""
    required, sole = rules.problem.required_files, rules.sole_path
    unread = [path for path in paths if names.ending(path) not in names.DOCUMENT_ENDINGS]
    if sole and len(unread) == 1 and _could_be(unread[0], sole, rules):
        return {sole: unread[0]}, set()
    by_name = defaultdict(list)
    for path in paths:
        by_name[_plain_name(path)].append(path)
    spares, expected = names.spares(paths), list(dict.fromkeys([*required, *rules.usual_paths]))
    found: dict[str, str] = {}
    copies: set[str] = set()
    for wanted in expected:
        namesakes = [each for each in expected if _plain_name(each) == _plain_name(wanted)]
        matches = [
            path
            for path in by_name[_plain_name(wanted)]
            if path not in found.values()
            and _likeness(path, wanted) == max(_likeness(path, each) for each in namesakes)
        ]
        if not matches:
            continue
        originals = [path for path in matches if path not in spares] or matches
        written = [path for path in originals if not rules.is_given(content_of(path))] or originals
        current = [path for path in written if path not in copies] or written
        best = max(_likeness(path, wanted) for path in current)
        likest = [path for path in current if _likeness(path, wanted) == best]
        # A changed file in another copy of the project leaves it open which copy is meant.
        rivals = [path for path in written if path in likest or path in copies]
        if len({content_of(path) for path in rivals}) > 1:
            if wanted not in required:
                continue
            raise BadSourceError(
                f"Several files could be {wanted}: {listed(sorted(rivals))}. Hand in only one."
            )
        found[wanted] = names.outermost(likest)
        if posixpath.basename(wanted) != "__init__.py" and len(namesakes) == 1:
            copies |= names.other_copies(found[wanted], matches, paths)
    return found, copies - set(found.values())


def check_complete(found: Mapping[str, str], rules: Rules, paths: list[str]) -> None:
    if missing := [path for path in rules.problem.required_files if path not in found]:
        has = f" The hand-in has {listed(paths)}." if paths else ""
        raise BadSourceError(
            f"{plural(len(missing), 'A required file is', 'Required files are')} missing: "
            f"{', '.join(missing)}.{has}"
        )


def move(paths: Collection[str], found: Mapping[str, str], root: str) -> dict[str, str]:
    """The paths as sent, by their new ones. Files keep their places beside the expected ones.

    The others lose `root`. One whose place is taken is left out.
    """
    moves: dict[str, str] = {}
    for wanted, path in found.items():
        old, new = path.split("/")[:-1], wanted.split("/")[:-1]
        while old and new and old[-1].lower() == new[-1].lower():
            moves.setdefault(_folder(old), _folder(new))
            old, new = old[:-1], new[:-1]
        moves.setdefault(_folder(old), _folder(new))
    placed, taken = dict(found), set(found.values())
    folders = {folder for path in placed for folder in names.folders_of(path)}
    for path in sorted(set(paths) - taken, key=lambda path: (not path.startswith(root), path)):
        around = names.folders_of(path)[::-1]
        start = next((each for each in around if each in moves), names.common_folder([root, path]))
        new_path = moves.get(start, "") + path.removeprefix(start)
        is_taken = new_path in placed or f"{new_path}/" in folders
        if not is_taken and not any(each[:-1] in placed for each in names.folders_of(new_path)):
            placed[new_path] = path
            folders.update(names.folders_of(new_path))
    return placed


def _could_be(path: str, sole: str, rules: Rules) -> bool:
    """One loose file may have any name, except that of another of the assignment's files."""
    known = [*rules.usual_paths, *rules.problem.visible_files]
    others = set(map(_plain_name, known)) - {_plain_name(sole)}
    language = rules.language_of(path)
    is_alike = language and language == rules.language_of(sole)
    return bool(is_alike) and "/" not in path and _plain_name(path) not in others


def _folder(parts: list[str]) -> str:
    return "".join(f"{part}/" for part in parts)


def _plain_name(path: str) -> str:
    return posixpath.basename(names.without_download_mark(path)).casefold()


def _likeness(path: str, wanted: str) -> tuple[int, bool]:
    """How many of the last folders agree, and whether the name is exact."""
    (*folders, name), (*wanted_folders, wanted_name) = path.split("/"), wanted.split("/")
    common = posixpath.commonprefix(
        [[part.lower() for part in reversed(each)] for each in (folders, wanted_folders)]
    )
    return len(common), name == wanted_name
