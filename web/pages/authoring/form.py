"""Reads the editor's form back into a draft, exactly as it was typed."""

import re

from pydantic import TypeAdapter, ValidationError
from werkzeug.datastructures import MultiDict

from problems.model import RelativePath
from problems.store import FileStore
from web.authoring.editor.draft import (
    Cell,
    Comparison,
    Generator,
    ProblemDraft,
    Row,
    Validator,
    as_typed,
)
from web.core.errors import UserError

_DAMAGED = "The form is damaged: it names a file that the site does not have. Open it again."
_TEXT_FORMATS = ("markdown", "latex", "html", "text")
_PATH: TypeAdapter[str] = TypeAdapter(RelativePath)


def read_draft(form: MultiDict[str, str], store: FileStore) -> ProblemDraft:
    def text(name: str) -> str:
        return as_typed(form.get(name, ""))

    def cell(name: str) -> Cell:
        digest = form.get(f"{name}-file", "")
        typed = text(name) if name in form or not digest else None
        return Cell(digest=digest and stored_digest(store, digest), text=typed)

    def files(name: str) -> dict[str, str]:
        """Each value is a digest, a space and a name."""
        pairs = (value.partition(" ") for value in form.getlist(name))
        return {_file_name(path): stored_digest(store, digest) for digest, _, path in pairs}

    kind = text("statement_format")
    validator = Validator(
        source=text("validator"),
        language=text("validator_language"),
        protocol="kattis" if text("validator_protocol") == "kattis" else "testlib",
    )
    return ProblemDraft(
        base=text("base"),
        slug=text("slug").strip(),
        title=text("title"),
        time_s=text("time_s").strip(),
        memory_mib=text("memory_mib").strip(),
        statement=text("statement"),
        statement_format=kind if kind in _TEXT_FORMATS else "markdown",
        pictures=files("picture"),
        rows=[
            Row(
                origin=form.get(f"test-{key}-origin", ""),
                label=text(f"test-{key}-label"),
                group=text(f"test-{key}-group"),
                input=cell(f"test-{key}-input"),
                answer=cell(f"test-{key}-answer"),
                is_sample=f"test-{key}-sample" in form,
                is_removed=f"test-{key}-remove" in form,
            )
            for key in dict.fromkeys(form.getlist("test"))
        ],
        comparison=Comparison(
            mode=text("mode") or "tokens",
            case_sensitive="case_sensitive" in form,
            exact_spacing="exact_spacing" in form,
            tolerance=text("tolerance").strip(),
            files=files("checker_file"),
            protocol="kattis" if text("protocol") == "kattis" else "testlib",
            points=text("points"),
        ),
        solution=text("solution"),
        solution_language=text("solution_language"),
        generator=Generator(
            source=text("generator"),
            language=text("generator_language"),
            sizes=text("generator_sizes").strip(),
        ),
        validator=validator if "validator" in form else None,
        warnings=form.getlist("warning"),
    )


def is_stored(store: FileStore, digest: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", digest)) and digest in store


def stored_digest(store: FileStore, digest: str) -> str:
    if not is_stored(store, digest):
        raise UserError(_DAMAGED)
    return digest


def _file_name(name: str) -> str:
    try:
        return _PATH.validate_python(name)
    except ValidationError:
        raise UserError(_DAMAGED) from None
