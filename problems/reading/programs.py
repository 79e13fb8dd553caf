"""Gathers a jury program's files: its source, and the headers and modules that it names."""

import posixpath
import re
from collections.abc import Callable, Sequence

from problems.model import Program
from problems.reading.reader import MAX_SOURCE_BYTES, Reader
from problems.reading.strays import SCRIPTS, program_files
from problems.reading.text import normalise

Rewrite = Callable[[bytes], bytes]

CHECKER_STEMS: tuple[str, ...] = ("checker", "check", "chk", "output_validator", "judger", "scorer")
CHECKER_STEMS += ("spj", "specialjudge", "special_judge")
_INCLUDE = re.compile(
    rb'^[ \t]*#[ \t]*include[ \t]*["<](?:\./)?((?:\w[\w.+-]*/)*\w[\w.+-]*)[">]', re.MULTILINE
)
_IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)
_SHEBANG = re.compile(rb"#![^\n]*?\b(python2|pypy2|python3|pypy3)")


def read_program(
    reader: Reader,
    path: str,
    *,
    language: str | None = None,
    entry: str | None = None,
    library_folders: Sequence[str] | None = None,
    rewrite: Rewrite | None = None,
) -> Program:
    """A single file takes what it includes or imports from `library_folders`, or its own."""
    if reader.tree.is_folder(path):
        paths = {name: f"{path}/{name}" for name in program_files(reader.tree, path)}
    else:
        folders = [posixpath.dirname(path)] if library_folders is None else library_folders
        paths = with_libraries(reader, path, folders)
        if len(paths) > 1 and path.endswith(".py"):
            entry = entry or posixpath.basename(path)
    if language is None and not paths.keys() & SCRIPTS:
        language = _declared_python(reader, paths)
    files = {name: keep_source(reader, source, rewrite) for name, source in paths.items()}
    return Program(name=path, files=files, language=language, entry=entry)


def keep_source(reader: Reader, path: str, rewrite: Rewrite | None = None) -> str:
    file = reader.tree.files.get(path)
    if file is None or file.size_bytes > MAX_SOURCE_BYTES:
        return reader.keep(path)
    original = content = reader.read(path)
    if posixpath.basename(path) in SCRIPTS or path.endswith(".sh"):
        content = b"".join(normalise([content], set()))  # A shell takes CR as part of a word.
    if rewrite:
        content = rewrite(content)
    return reader.keep(path) if content == original else reader.keep_bytes(content)


def with_libraries(reader: Reader, path: str, folders: Sequence[str]) -> dict[str, str]:
    """The paths of a source file and of all that it names, by the names that it uses."""
    paths = {posixpath.basename(path): path}
    waiting = [path]
    while waiting:
        source = waiting.pop()
        content = reader.read_start(source).removeprefix(b"\xef\xbb\xbf")
        if source.endswith(".py"):
            names = [f"{name.decode()}.py" for name in _IMPORT.findall(content)]
        else:
            names = [name.decode() for name in _INCLUDE.findall(content)]
        for name in names:
            places = [posixpath.join(folder, name) for folder in folders]
            if not source.endswith(".py"):  # On Windows, only Python minds the letter case.
                places = list(map(reader.tree.find, places))
            found = next((place for place in places if place in reader.tree.files), None)
            if found and name not in paths and found != path:
                paths[name] = found
                waiting.append(found)
    return paths


def _declared_python(reader: Reader, paths: dict[str, str]) -> str | None:
    if any(name.endswith((".c", ".cc", ".cpp", ".java")) for name in paths):
        return None
    for name, path in paths.items():
        if name.endswith((".py2", ".py3")):
            return f"python{name[-1]}"
        if name.endswith(".py") and (match := _SHEBANG.match(reader.read_start(path))):
            return match[1].decode().replace("pypy2", "python2")
    return None
