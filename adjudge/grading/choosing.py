"""Finds the one program among a student's files, or says why there is none. It never guesses."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import PurePosixPath

from adjudge.grading.folders import Entry, UnreadableError, is_zip, open_inner_zip
from adjudge.grading.layouts import Upload, without_replaced
from judge.languages.definition import Language
from judge.source import (
    MAX_SOURCE_BYTES,
    BadSourceError,
    EmptySourceError,
    checked_source,
    language_of,
)
from problems.reading.listing import READ_ERRORS, File

MAX_ZIPS = 10
MAX_CANDIDATES = 10
_NAMES_SHOWN = 5
# Editors and build tools put sources of their own in these.
_TOOL_FOLDER = re.compile(r"venv|site-packages|node_modules|CMakeFiles|cmake-build-.*")
_HEADER_ENDINGS = (".h", ".hh", ".hpp")
_KINDS = {
    "a PDF": (".pdf",),
    "a document": (".doc", ".docx", ".odt", ".rtf", ".pages"),
    "a picture": (".png", ".jpg", ".jpeg", ".heic"),
    "a notebook": (".ipynb",),
    "a web page, or text typed into a form": (".html",),
    "a compiled program": (".exe", ".class", ".jar", ".o", ".out", ".pyc"),
    "an archive that is not a zip": (".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2"),
}


@dataclass(frozen=True)
class ProgramChoice:
    file: str | None
    is_late: bool
    language: Language | None = None  # None: there is nothing to judge.
    content: bytes = b""
    remark: str = ""  # With nothing to judge, the reason.


class _NoProgramError(Exception):
    pass


class ProgramChooser:
    def __init__(
        self, languages: Mapping[str, Language], allowed: Collection[str], starter: Sequence[bytes]
    ) -> None:
        """With `allowed` empty, every language is."""
        self._languages = languages
        self._known = {id_: language.extensions for id_, language in languages.items()}
        self._allowed = {id_: e for id_, e in self._known.items() if not allowed or id_ in allowed}
        self._starter = [text.split() for text in starter]

    def choose(self, uploads: list[Upload]) -> ProgramChoice:
        latest = without_replaced(uploads)
        is_late = any(upload.is_late for upload in latest)
        files: dict[str, File | None] = {}
        try:
            with ExitStack() as closing:
                files = dict(_files_of(latest, closing))
                path, content = self._only_program(files)
        except (_NoProgramError, UnreadableError) as error:
            paths = list(files) or [upload.path for upload in latest if upload.entry != {}]
            return ProgramChoice(paths[0] if len(paths) == 1 else None, is_late, remark=str(error))
        remarks = []
        if replaced := [upload.path for upload in uploads if upload not in latest]:
            remarks.append(f"Replaced by a later upload: {_listed(replaced)}.")
        if content.split() in self._starter:
            remarks.append("This is the starter code, unchanged.")
        language = self._languages[language_of(path, self._allowed) or ""]
        return ProgramChoice(path, is_late, language, content, " ".join(remarks))

    def _only_program(self, files: Mapping[str, File | None]) -> tuple[str, bytes]:
        paths = [path for path in files if language_of(path, self._allowed)]
        if not paths:
            raise _NoProgramError(self._why_none(files))
        if len(paths) <= MAX_CANDIDATES:
            contents = {path: _read(path, files[path]) for path in paths}
            written = [path for path in paths if contents[path]] or paths
            own = [path for path in written if contents[path].split() not in self._starter]
            # Copies of one file are one candidate.
            distinct = {(contents[p], _ending(p)): p for p in reversed(own or written)}
            paths = sorted(distinct.values())
        if len(paths) > 1:
            raise _NoProgramError(
                f"There are {len(paths)} candidate files, and only one can be judged: "
                f"{_listed(paths)}."
            )
        [path] = paths
        try:
            checked_source(contents[path])
        except BadSourceError as error:
            raise _NoProgramError(f"{path}: {error}") from error
        included = re.findall(rb'#\s*include\s*"(?:[^"\n]*/)?([^"/\n]+)"', contents[path])
        for other in files:
            if other.endswith(_HEADER_ENDINGS) and PurePosixPath(other).name.encode() in included:
                raise _NoProgramError(f"{path} includes {other}, and only one file can be judged.")
        return path, contents[path]

    def _why_none(self, files: Collection[str]) -> str:
        if not files:
            return "Nothing was handed in: the folder or zip is empty."

        def described(path: str) -> str:
            if other := language_of(path, self._known):
                return f"{path} is in {self._languages[other].name}, which this problem refuses"
            kind = next((kind for kind, known in _KINDS.items() if _ending(path) in known), None)
            return f"{path} is {kind or 'in no known language'}"

        endings = dict.fromkeys(known[0] for known in self._allowed.values())
        found = _listed(list(map(described, files)), "; ")
        return f"There is no source file: {found}. A source file ends in {' '.join(endings)}."


def _files_of(uploads: list[Upload], closing: ExitStack) -> Iterator[tuple[str, File | None]]:
    waiting: list[tuple[str, Entry]] = [(upload.path, upload.entry) for upload in uploads]
    zip_count = 0
    for path, entry in waiting:
        if isinstance(entry, File) and is_zip(path, entry):
            zip_count += 1
            if zip_count > MAX_ZIPS:
                raise UnreadableError(f"There are more than {MAX_ZIPS} zips, which is the limit.")
            entry = open_inner_zip(entry, path, closing)
        if isinstance(entry, dict):
            waiting += [
                (f"{path}/{name}", inner)
                for name, inner in entry.items()
                if not _TOOL_FOLDER.fullmatch(name)
            ]
        else:
            yield path, entry


def _read(path: str, file: File | None) -> bytes:
    if not file:
        raise UnreadableError(f"{path} is a link, not a file.")
    try:
        with file.open() as stream:
            content = stream.read(MAX_SOURCE_BYTES + 1)
    except READ_ERRORS as error:
        raise UnreadableError(f"{path}: cannot be read ({error})") from error
    try:
        return checked_source(content)
    except EmptySourceError:
        return b""
    except BadSourceError:  # Its cause is told only if it is the one candidate.
        return content


def _ending(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def _listed(items: Sequence[str], separator: str = ", ") -> str:
    more = f" and {len(items) - _NAMES_SHOWN} more" if len(items) > _NAMES_SHOWN else ""
    return separator.join(items[:_NAMES_SHOWN]) + more
