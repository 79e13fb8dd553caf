"""Takes uploaded files into a draft. They are stored at once, so a refusal loses none."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from judge.source import MAX_SOURCE_BYTES, BadSourceError, checked_source, language_of
from problems.faults import Faults, PackageError
from problems.formats.plain.pairing import Case, name_cases, pair_tests, role_of
from problems.reading.listing import File, list_package
from problems.reading.reader import MAX_SOURCE_BYTES as MAX_CHECKER_BYTES
from problems.reading.reader import Reader
from problems.reading.text import normalise
from problems.reading.tree import Tree, build_tree
from problems.statements.resources import PICTURE_ENDINGS
from problems.store import FileStore
from web.authoring.editor.draft import Extensions, ProblemDraft, Row, as_typed, cell_of
from web.authoring.editor.replacing import Namesakes, TestNames, answered_test
from web.core.errors import UserError

MAX_PICTURE_BYTES = 16 << 20
MAX_NAMED_DOUBTS = 5
HEADER_ENDINGS = (".h", ".hh", ".hpp", ".hxx", ".inc")


@dataclass(frozen=True)
class Upload:
    name: str
    path: Path

    @property
    def size_bytes(self) -> int:
        return self.path.stat().st_size


class _TestFiles(NamedTuple):
    label: str
    namesakes: Namesakes
    is_sample: bool
    input: str | None  # Digests. None: it was not sent.
    answer: str | None


def plain_name(sent: str) -> str:
    """A name that any file system and any manifest takes."""
    name = "".join(filter(str.isprintable, sent.replace("\\", "/").rpartition("/")[2]))
    return name.encode()[-200:].decode(errors="ignore").strip(". ") or "file"


def readable(path: Path) -> File:
    return File(path.stat().st_size, lambda: path.open("rb"))


def store_picture(store: FileStore, upload: Upload, taken: dict[str, str]) -> str:
    """Adds it to `taken`, and returns the name that it has there."""
    stem, ending = posixpath.splitext(upload.name)
    if ending.lower() not in PICTURE_ENDINGS:
        raise UserError(f"{upload.name} is not a PNG, JPEG, SVG, GIF or WebP picture.")
    if not 0 < upload.size_bytes <= MAX_PICTURE_BYTES:
        raise UserError(f"{upload.name} is empty, or over {MAX_PICTURE_BYTES >> 20} MiB.")
    digest = store.add_file(upload.path)
    name = re.sub(r"[^\w.-]+", "-", stem) + ending  # Markdown would trip on spaces and brackets.
    if taken.get(name, digest) != digest:
        name = f"{digest[:6]}-{name}"
    taken[name] = digest
    return name


def picture_markup(name: str, statement_format: str) -> str:
    forms = {"latex": f"\\includegraphics{{{name}}}", "html": f'<img src="{name}" alt="">'}
    return forms.get(statement_format, f"![]({name})")


def take_pictures(draft: ProblemDraft, store: FileStore, uploads: Sequence[Upload]) -> None:
    for upload in uploads:
        name = store_picture(store, upload, draft.pictures)
        if name not in draft.statement:
            markup = picture_markup(name, draft.statement_format)
            draft.statement = f"{draft.statement.rstrip()}\n\n{markup}\n".lstrip()


def take_tests(
    draft: ProblemDraft, store: FileStore, uploads: Sequence[Upload], group: str
) -> None:
    """A file replaces that of the test with its name. If that is in doubt, the author is asked."""
    filled = [row for row in draft.rows if not row.is_blank]
    files, warnings = _read_tests(store, uploads, TestNames(filled), group)
    draft.rows = filled
    positions = {id(row): index for index, row in enumerate(draft.rows)}
    replaced, doubts = {}, []
    for each in files:
        rows, is_certain = each.namesakes
        if is_certain and id(rows[0]) not in replaced:
            row = rows[0]
            replaced[id(row)], row.is_removed = row.origin or row.label, False
        else:
            row = Row(label=each.label, group=group, is_sample=each.is_sample)
            positions[id(row)] = len(draft.rows)
            draft.rows.append(row)
            if kept := [other.origin or other.label for other in rows if not other.is_removed]:
                doubts.append(f"{each.label} has the same name as {' and '.join(kept)}.")
        if each.input:
            row.input = cell_of(store, each.input, positions[id(row)])
        if each.answer:
            row.answer = cell_of(store, each.answer, positions[id(row)])
    draft.warnings += warnings
    if replaced:
        draft.warnings.append(f"Uploaded files replaced those of {', '.join(replaced.values())}.")
    if doubts:
        advice = (
            "These files are listed as new tests. If they correct old ones, tick Remove on those, "
            "and give the new ones their place. Then save again."
        )
        raise UserError(" ".join([*doubts[:MAX_NAMED_DOUBTS], advice]))


def _read_tests(
    store: FileStore, uploads: Sequence[Upload], names: TestNames, group: str
) -> tuple[list[_TestFiles], list[str]]:
    """Pairs files and the contents of zips as an import of plain tests does, with its warnings."""
    faults, found = Faults(), []
    try:
        with ExitStack() as closing:
            reader = Reader(Tree(_unpack(uploads, faults, closing)), faults, closing)
            cases, strays = pair_tests(reader, reader.tree.files)
            labels = name_cases(cases)
            has_samples = not all(case.is_sample for case in cases) or len(cases) == 1
            for case in cases:
                namesakes = names.find(case.name, group, is_sample=case.is_sample)
                digests = (
                    reader.keep_test(case.input),
                    case.answer and reader.keep_test(case.answer),
                )
                is_sample = case.is_sample and has_samples
                found.append(_TestFiles(labels[case.input], namesakes, is_sample, *digests))
            for path in [each for each in strays if role_of(each) == "answer"]:
                alone = Case(answered_test(path), path)
                namesakes = names.find(alone.input, group, is_sample=alone.is_sample)
                if namesakes.is_certain:
                    found.append(_TestFiles(path, namesakes, False, None, reader.keep_test(path)))
                    strays.remove(path)
            if not found:
                faults.error(uploads[0].name, "has no tests; name them like 1.in and 1.out")
            for name in {upload.name for upload in uploads}.intersection(strays) if found else ():
                faults.error(name, "is the answer to no input here; name them like 1.in and 1.out")
            faults.warn_of_all(strays, "is part of no test; left out")
            reader.finish(store)
    except PackageError as error:
        raise UserError(str(error)) from None
    return found, [str(each) for each in faults.warnings]


def take_checker(draft: ProblemDraft, store: FileStore, uploads: Sequence[Upload]) -> None:
    """A new source takes the place of the old one. Headers stay until they are replaced."""
    draft.comparison.mode = "checker"
    files = draft.comparison.files
    if not all(upload.name.endswith(HEADER_ENDINGS) for upload in uploads):
        files = {name: digest for name, digest in files.items() if name.endswith(HEADER_ENDINGS)}
    for upload in uploads:
        if upload.size_bytes > MAX_CHECKER_BYTES:
            raise UserError(f"{upload.name} is over {MAX_CHECKER_BYTES >> 20} MiB.")
        content = b"".join(normalise([upload.path.read_bytes()], set()))
        _checked_source(content[:MAX_SOURCE_BYTES], upload.name)
        files = files | {upload.name: store.add(content)}
    draft.comparison.files = files


def take_solution(draft: ProblemDraft, upload: Upload, extensions: Extensions) -> None:
    with upload.path.open("rb") as file:
        content = _checked_source(file.read(MAX_SOURCE_BYTES + 1), upload.name)
    try:
        draft.solution = as_typed(content.decode("utf-8-sig"))
    except UnicodeError:
        raise UserError(f"{upload.name} is not UTF-8 text. Save it as UTF-8.") from None
    draft.solution_language = language_of(upload.name, extensions) or draft.solution_language


def _checked_source(content: bytes, name: str) -> bytes:
    try:
        return checked_source(content, name)
    except BadSourceError as error:
        raise UserError(f"{name}: {error}") from None


def _unpack(uploads: Iterable[Upload], faults: Faults, closing: ExitStack) -> dict[str, File]:
    files: dict[str, File] = {}
    for upload in uploads:
        found = {upload.name: readable(upload.path)}
        if upload.name.lower().endswith(".zip"):
            found = build_tree(list_package(upload.path, upload.name, faults, closing)).files
        for name in found.keys() & files.keys():
            faults.error(name, "was sent twice; add one at a time")
        files |= found
    return files
