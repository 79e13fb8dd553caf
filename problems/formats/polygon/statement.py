"""Polygon's statement, title and examples, in English where there is a choice."""

import posixpath

from problems.formats.polygon.descriptor import Descriptor
from problems.model import Sample, Statement, Test
from problems.reading.names import natural_key
from problems.reading.statement import FORMATS, read_statement
from problems.statements import MAX_STATEMENT_BYTES

_SECTIONS = {
    "legend": "",
    "input": r"\InputFile",
    "output": r"\OutputFile",
    "interaction": r"\Interaction",
    "scoring": r"\Scoring",
    "notes": r"\Note",
}


def choose_language(xml: Descriptor) -> str:
    languages = [
        *(element.get("language", "") for element in xml.root.iterfind("statements/statement")),
        *xml.reader.tree.names("statement-sections"),
    ]
    return "english" if "english" in languages or not languages else languages[0]


def read_title(xml: Descriptor, language: str) -> str:
    names = {name.get("language"): name.get("value") for name in xml.root.iterfind("names/name")}
    return names.get(language) or next(filter(None, names.values()), "")


def read_polygon_statement(xml: Descriptor, language: str) -> Statement | None:
    reader = xml.reader
    listed = {}
    for element in xml.root.iterfind("statements/statement"):
        path = xml.path(element.get("path", ""))
        if element.get("language") == language and path in reader.tree.files:
            listed[FORMATS.get(posixpath.splitext(path)[1])] = path, element.get("charset", "UTF-8")

    folder = f"statement-sections/{language}"
    if "latex" not in listed and f"{folder}/legend.tex" in reader.tree.files:
        text = "\n\n".join(
            f"{heading}\n{body}"
            for name, heading in _SECTIONS.items()
            if (path := f"{folder}/{name}.tex") in reader.tree.files
            and (body := reader.read_text(path, MAX_STATEMENT_BYTES).strip())
        )
        return read_statement(reader, f"{folder}/legend.tex", text=text)
    for kind in ("latex", "html", "pdf"):
        if kind in listed:
            path, charset = listed[kind]
            if kind == "pdf" or charset.upper() == "UTF-8":
                return read_statement(reader, path)
            try:
                text = reader.read(path, MAX_STATEMENT_BYTES).decode(charset, errors="replace")
            except (LookupError, ValueError):
                xml.warn(f"the statement's charset `{charset}` is unknown, so UTF-8 was used")
                return read_statement(reader, path)
            return read_statement(reader, path, text=text.replace("\r\n", "\n"))
    return None


def read_samples(
    xml: Descriptor, language: str, tests: list[Test], *, is_interactive: bool
) -> tuple[Sample, ...]:
    """The statement's own examples, which authors may word differently from the tests."""
    reader = xml.reader
    for folder in (f"statements/{language}", f"statement-sections/{language}"):
        paths = [
            f"{folder}/{name}"
            for name in sorted(reader.tree.names(folder), key=natural_key)
            if name.removeprefix("example.").isdigit() and f"{folder}/{name}.a" in reader.tree
        ]
        if paths:
            return tuple(
                Sample(input=reader.keep_test(path), output=reader.keep_test(f"{path}.a"))
                for path in paths
            )
    if is_interactive:
        return ()
    return tuple(Sample(input=t.input, output=t.input and t.answer) for t in tests if t.is_sample)
