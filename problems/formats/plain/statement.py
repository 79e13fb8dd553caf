"""The title and statement of a plain package, or of a problem that Hydro exported."""

import posixpath
import re
from typing import NamedTuple

from problems.formats.plain.configs import METADATA_FILE
from problems.formats.plain.names import PUBLIC_FOLDER, statement_language
from problems.model import Statement
from problems.reading.reader import Reader
from problems.reading.settings import Mebibytes, Seconds, Settings, read_settings
from problems.reading.statement import FORMATS, read_statement
from problems.statements import MAX_STATEMENT_BYTES
from problems.statements.latex import latex_title

_ONLY_A_PDF = re.compile(r"(?i)\s*@\[pdf\]\(file://([^)?]+\.pdf)[^)]*\)\s*")


class _Limits(Settings):
    time_limit: Seconds | None = None
    memory: Mebibytes | None = None


class Metadata(Settings):
    label_keys = "pid owner tag nSubmit nAccept difficulty"
    unused_keys = "hidden"

    title: str = ""
    name: str = ""
    content: str = ""  # The statement, where it has no file.
    limits: _Limits = _Limits()  # They come before those of config.yaml.


class Description(NamedTuple):
    title: str
    statement: Statement | None


def read_metadata(reader: Reader) -> Metadata:
    return read_settings(reader, METADATA_FILE, Metadata)


def read_description(reader: Reader, metadata: Metadata, name: str) -> Description:
    title, text = metadata.title or metadata.name, None
    path, *others = _find_statements(reader, name) or [""]
    if not path and not metadata.content:
        return Description(title, None)
    if not path:
        path, text = "problem.md", metadata.content
    elif path.lower().endswith((".md", ".tex")):
        text = reader.read_text(path, MAX_STATEMENT_BYTES)
    if text and (pdf := _ONLY_A_PDF.fullmatch(text)):
        path = reader.tree.first(f"{PUBLIC_FOLDER}/{pdf[1]}") or path
    elif text and not title:
        if heading := re.match(r"\s*# +(.+)", text):
            title, text = heading[1], text[heading.end() :]
        else:
            title = latex_title(text)
    reader.faults.warn_of_all(others, f"is a second statement; only {path} is shown")
    is_export = METADATA_FILE in reader.tree.files
    statement = read_statement(
        reader,
        path,
        text=text,
        public_folders=[PUBLIC_FOLDER],
        rewrite=_with_public_files if is_export else str,
    )
    return Description(title, statement)


def _with_public_files(text: str) -> str:
    return re.sub(r"""(?<=[("'])file://""", f"{PUBLIC_FOLDER}/", text)


def _find_statements(reader: Reader, name: str) -> list[str]:
    """Best first, and only by name: any other document may be the editorial."""
    candidates = []
    for path in reader.tree.files:
        stem, ending = posixpath.splitext(posixpath.basename(path).lower())
        language = statement_language(path)
        if language is None and stem == name.lower() and ending in FORMATS and ending != ".txt":
            language = ""
        if language is not None and not path.startswith(f"{PUBLIC_FOLDER}/"):
            is_english = (language or "en").startswith("en")
            is_blank = not reader.read_start(path).strip()
            candidates.append((is_blank, not is_english, list(FORMATS).index(ending), path))
    return [path for *_, path in sorted(candidates)]
