"""Reads pip's requirements files."""

import posixpath
import re
import sys
from collections.abc import Iterable, Iterator

from packaging.requirements import InvalidRequirement, Requirement

from problems.model import Libraries
from problems.reading.reader import Reader

MAX_REQUIREMENTS = 500
PINS_FILE = "pinned-versions.txt"  # An export writes it, so that an import pins the same versions.
_PIN = re.compile(r"^([\w.-]+)==(\S+)", re.MULTILINE)
_INCLUDE = re.compile(r"(?:-r\s*|--requirement[\s=]+)(.+)")
_EDITABLE = re.compile(r"-e|--editable")
_COMMENT_OR_HASH = re.compile(r"(?:^|\s)(?:#.*|--hash[\s=]\S+)")


def read_requirements(
    reader: Reader, paths: Iterable[str], named: Iterable[tuple[str, str]] = ()
) -> Libraries | None:
    """`named` are further requirements, each after the path of the file that asks for it."""
    lines, seen = list(named), set[str]()
    for path in paths:
        lines += _lines(reader, path, seen)
    if len(lines) > MAX_REQUIREMENTS:
        reader.faults.error(lines[-1][0], f"asks for over {MAX_REQUIREMENTS} libraries")
        return None
    requirements = {_requirement(reader, path, line) for path, line in lines} - {""}
    if not requirements:
        return None
    pins = _PIN.findall(reader.read_text(PINS_FILE)) if PINS_FILE in reader.tree.files else []
    return Libraries(requirements=tuple(sorted(requirements)), preferred=dict(pins))


def _lines(reader: Reader, path: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    if path in seen or len(seen) > MAX_REQUIREMENTS:
        return
    seen.add(path)
    for raw in reader.read_text(path).replace("\\\n", " ").splitlines():
        line = _COMMENT_OR_HASH.sub("", raw).strip()
        if included := _INCLUDE.fullmatch(line):
            beside = posixpath.join(posixpath.dirname(path), included[1].replace("\\", "/"))
            yield from _lines(reader, posixpath.normpath(beside), seen)
        elif line:
            yield path, line


def _requirement(reader: Reader, path: str, line: str) -> str:
    """Empty if there is nothing to install."""
    faults, quoted = reader.faults, f"`{line[:100]}`"
    if line.startswith("-") and not _EDITABLE.match(line):
        faults.warn(path, f"{quoted} is ignored: libraries come from the site's package index")
        return ""
    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        faults.error(path, f"{quoted} is not a library's name and version, such as numpy>=2")
        return ""
    if requirement.name in sys.stdlib_module_names:
        faults.warn(path, f"{quoted} is ignored, as it comes with Python")
        return ""
    if (requirement.url or "").startswith("file:"):  # As `pip freeze` writes them under conda.
        faults.warn(path, f"{quoted} names a file on another computer, so any version is taken")
        requirement.url = None
    if requirement.url:
        faults.error(path, f"{quoted} names an address; libraries come only from the package index")
    return str(requirement)
