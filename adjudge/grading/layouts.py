"""Whose file is whose, as Canvas or Moodle names them, or as a person does."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from adjudge.grading.folders import Entry, Folder, is_zip, open_inner_zip
from judge.hand_ins.model import CLASS_INDEX
from judge.source import BadSourceError
from problems.reading.listing import File

_MOODLE = re.compile(
    r"(?P<name>.+?)(_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(_(?P<original>.*))?", re.DOTALL
)
_CANVAS = re.compile(
    r"((?P<name>.+?)_)??(?P<late>(LATE|late)_)?(?P<id>[0-9]+|anon_[^\W_]+)_"
    r"((?P<number>[0-9]{1,30})_(?P<original>.+)|(text|link)\.html)"
)
_REPEAT = re.compile(r"(.+)-([0-9]{1,4})(\.[^.]+)")
_GENERIC_NAMES = {"main", "solution", "src"}
_MAX_ZIP_WRAPPERS = 3


class Student(NamedTuple):
    name: str
    id: str = ""  # Canvas's user id, or Moodle's participant number.


@dataclass(frozen=True)
class Upload:
    path: str
    entry: Entry
    is_late: bool = False
    number: int = 0  # Canvas numbers files as they arrive.
    original: str = ""  # The name before Canvas or Moodle added to it.


def sort_by_student(
    root: Folder, name: str, endings: Collection[str], closing: ExitStack
) -> dict[Student, list[Upload]]:
    """`name` is that of the folder or zip, and `endings` are those of source files."""
    prefix, root = _unwrapped(root, name, endings, closing)
    if root and all(isinstance(each, dict) and CLASS_INDEX in each for each in root.values()):
        raise BadSourceError(
            f"It has hand-ins for several problems. Unzip it, and give one of {', '.join(root)}."
        )
    root.pop(CLASS_INDEX, None)
    uploads = defaultdict(list)
    for student, upload in _uploads(prefix, root, endings):
        uploads[student].append(upload)
    return uploads


def without_replaced(uploads: list[Upload]) -> list[Upload]:
    """Canvas calls a second `a.py` `a-1.py`. With no `a.py`, the number may be the student's."""
    originals = {upload.original for upload in uploads}
    versions = defaultdict(list)
    for upload in uploads:
        repeat = upload.number and _REPEAT.fullmatch(upload.original)
        if repeat and repeat[1] + repeat[3] in originals:
            versions[repeat[1] + repeat[3]].append((int(repeat[2]), upload))
        else:
            versions[upload.original if upload.number else upload.path].append((0, upload))
    kept = []
    for same in versions.values():
        _, last = max(same, key=lambda version: (version[0], version[1].number))
        is_clear = all(other is last or other.number < last.number for _, other in same)
        kept += [last] if is_clear else [upload for _, upload in same]
    return kept


def own_names(uploads: list[Upload]) -> dict[str, Upload]:
    """A loose file gets back the name that its student gave it, unless two would then share one."""

    def named(upload: Upload) -> str:
        if not isinstance(upload.entry, File) or is_zip(upload.path, upload.entry):
            return upload.path
        repeat = upload.number and _REPEAT.fullmatch(upload.original)
        return (
            repeat[1] + repeat[3] if repeat else upload.original or PurePosixPath(upload.path).name
        )

    uses = Counter(map(named, uploads))
    return {named(each) if uses[named(each)] == 1 else each.path: each for each in uploads}


def _unwrapped(
    folder: Folder, name: str, endings: Collection[str], closing: ExitStack
) -> tuple[str, Folder]:
    """Goes into a folder or zip that is alone, unless it is the one student of a class of one."""
    prefix, zip_count = "", 0
    found = prefix, folder
    while len(folder) == 1:
        [(only, entry)] = folder.items()
        if _downloaded(only, entry):
            return prefix, folder
        if isinstance(entry, File) and is_zip(only, entry) and zip_count < _MAX_ZIP_WRAPPERS:
            zip_count += 1
            try:
                entry = open_inner_zip(entry, only, closing)
            except BadSourceError:
                break  # Its row will say why.
        if not isinstance(entry, dict):
            break
        prefix, folder = f"{prefix}{only}/", entry
        if only == name or _holds_a_class(folder, endings):
            found = prefix, folder
    return found


def _holds_a_class(folder: Folder, endings: Collection[str]) -> bool:
    people = {_by_hand(*inner, endings).lower() for inner in folder.items()}
    return CLASS_INDEX in folder or len(people - _GENERIC_NAMES) > 1


def _uploads(
    prefix: str, folder: Folder, endings: Collection[str]
) -> Iterator[tuple[Student, Upload]]:
    parsed = {name: _downloaded(name, entry) for name, entry in folder.items()}
    # Canvas gives no two files one number, unlike `lab_2026_1_ada.py` and `lab_2026_1_bo.py`.
    uses = Counter((parts.get("id"), parts.get("number")) for parts in parsed.values())
    for name, entry in folder.items():
        parts = parsed[name]
        if parts and not (parts.get("number") and uses[parts["id"], parts["number"]] > 1):
            student = Student(parts["name"] or parts["id"], parts["id"])
            is_late, number = bool(parts.get("late")), int(parts.get("number") or 0)
            yield student, Upload(prefix + name, entry, is_late, number, parts.get("original", ""))
        elif isinstance(entry, dict) and _is_download(entry):
            yield from _uploads(f"{prefix}{name}/", entry, endings)
        else:
            yield Student(_by_hand(name, entry, endings)), Upload(prefix + name, entry)


def _downloaded(name: str, entry: Entry) -> dict[str, str]:
    found = _MOODLE.fullmatch(name) or (not isinstance(entry, dict) and _CANVAS.fullmatch(name))
    return found.groupdict("") if found else {}


def _is_download(folder: Folder) -> bool:
    """As when each section of a class has one."""
    found = [parts for inner in folder.items() if (parts := _downloaded(*inner))]
    is_canvas = all(len({parts[key] for parts in found}) > 1 for key in ("name", "id"))
    return is_canvas or any(map(_MOODLE.fullmatch, folder))


def _by_hand(name: str, entry: Entry, endings: Collection[str]) -> str:
    if isinstance(entry, dict):
        return name
    path = PurePosixPath(name)
    stem = PurePosixPath(path.stem)
    has_two_endings = path.suffix.lower() not in endings and stem.suffix in (*endings, ".tar")
    return stem.stem if has_two_endings else path.stem
