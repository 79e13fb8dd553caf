"""The files that a statement may reach, and a record of what it asked for."""

import posixpath
from collections.abc import Callable, Collection, Sequence
from urllib.parse import unquote

PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp")
_MAX_NOTES = 1000


class Resources:
    def __init__(
        self,
        names: Collection[str],
        read_text: Callable[[str], str],
        file_url: Callable[[str], str],
    ) -> None:
        self._names = names
        # Authors on Windows and macOS never learn that they mistyped a name's case.
        self._by_lower_case = {name.lower(): name for name in sorted(names)}
        self.read_text = read_text
        self.file_url = file_url
        self.used: set[str] = set()
        self.notes: list[str] = []  # What could not be shown, for the author.

    def find(self, reference: str, endings: Sequence[str] = ("",)) -> str | None:
        path = posixpath.normpath(unquote(reference).strip().replace("\\", "/"))
        while path.startswith("../"):
            path = path.removeprefix("../")
        for ending in endings:
            name = path + ending
            if found := name if name in self._names else self._by_lower_case.get(name.lower()):
                self.used.add(found)
                return found
        return None

    def find_picture(self, reference: str) -> str | None:
        stem, ending = posixpath.splitext(reference.strip())
        if ending.lower() in PICTURE_ENDINGS:
            return self.find(reference)
        # LaTeX lets the ending be left out; a drawing often has a copy that browsers can show.
        if ending.lower() not in (".pdf", ".eps", ".mps"):
            stem = reference.strip()
        return self.find(stem, (*PICTURE_ENDINGS, ".pdf.png"))

    def note(self, message: str) -> None:
        if message not in self.notes and len(self.notes) < _MAX_NOTES:
            self.notes.append(message)
