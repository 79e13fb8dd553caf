"""A language's definition: ours from builtin.toml, with a site's own file laid over it."""

import re
import shlex
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, StringConstraints, ValidationError, field_validator

from judge.protocol import LanguageOffer
from problems.model import Record, RelativePath

Words = Annotated[tuple[str, ...], Field(min_length=1)]
Values = Mapping[str, str | Sequence[str]]

_BUILTIN = Path(__file__).with_name("builtin.toml")
_PLACEHOLDER = re.compile(r"\{(\w+)(\+\d+)?\}")


class LanguageError(Exception):
    """A language is badly defined, or does not work here. The text says why."""


class WarmCache(Record):
    """Files built once that make compiling faster, and the command that uses them."""

    files: dict[RelativePath, str]
    build: Words
    compile: Words
    only_if: str = ""
    since_version: int = 0

    @field_validator("only_if")
    @classmethod
    def _is_pattern(cls, pattern: str) -> str:
        try:
            re.compile(pattern.encode())
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from error
        return pattern


class Language(Record):
    id: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,31}$")]
    name: str
    extensions: tuple[Annotated[str, StringConstraints(pattern=r"^\.[a-z0-9+]+$")], ...] = Field(
        min_length=1
    )
    tool: str
    home_args: tuple[str, ...] = ()
    version_args: tuple[str, ...] = ("--version",)
    install: str = ""
    uses: str | None = None
    readable: tuple[str, ...] = ()
    named_by_class: bool = False
    needs_utf8: bool = False
    files: dict[RelativePath, str] = Field(default={})
    flags: tuple[str, ...] = ()
    compile: tuple[str, ...] = ()
    run: Words
    env: dict[str, str] = Field(default={})
    compile_time_s: int = Field(default=20, gt=0)
    time_factor: Decimal = Field(default=Decimal(1), gt=0)
    extra_memory_mib: int = Field(default=0, ge=0)
    out_of_memory: tuple[str, ...] = ()
    thread_crash: tuple[str, ...] = ()
    network_error: tuple[str, ...] = ()
    idle_threads: tuple[str, ...] = ()
    proof: str
    warm: WarmCache | None = None

    def offer(self, version: str) -> LanguageOffer:
        source = f"solution{self.extensions[0]}"
        shown: Values = {
            "tool": Path(self.tool).name,
            "flags": self.flags,
            "sources": source,
            "entry": "CLASS" if self.named_by_class else source,
            "program": ".",
            "memory_mib": "LIMIT",
        }
        run = [re.sub(r"^\{\w*home\}/bin/", "", word) for word in self.run]
        return LanguageOffer(
            id=self.id,
            name=self.name,
            version=version,
            extensions=list(self.extensions),
            compile_command=shlex.join(fill(self.compile, shown)),
            run_command=shlex.join(fill(run, shown)),
            time_factor=self.time_factor,
            extra_memory_mib=self.extra_memory_mib,
        )


def fill(words: Iterable[str], values: Values) -> list[str]:
    """A word that is only a list's placeholder becomes that list. Unknown placeholders stay."""

    def text_for(placeholder: re.Match[str]) -> str:
        value = values.get(placeholder[1])
        if not isinstance(value, str):
            return placeholder[0]
        addend = placeholder[2] or ""
        return str(int(value) + int(addend)) if addend and value.isdecimal() else value + addend

    filled: list[str] = []
    for word in words:
        value = values.get(word[1:-1], "") if _PLACEHOLDER.fullmatch(word) else ""
        filled += [_PLACEHOLDER.sub(text_for, word)] if isinstance(value, str) else value
    return filled


def load_languages(site_file: Path | None) -> dict[str, Language]:
    tables = _read_tables(_BUILTIN)
    for language_id, fields in (_read_tables(site_file) if site_file else {}).items():
        if not isinstance(fields, dict):
            raise LanguageError(f"{site_file}: put `{language_id}` under a heading such as [ruby]")
        inherited = tables.get(language_id, {})
        if "compile" in fields:
            inherited.pop("warm", None)  # Its command would stand in for the site's own.
        tables[language_id] = inherited | fields
    languages = {}
    for language_id, fields in tables.items():
        try:
            if fields.pop("enabled", True):
                languages[language_id] = Language.model_validate(fields | {"id": language_id})
        except ValidationError as error:
            causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise LanguageError(f"{site_file}: [{language_id}] {'; '.join(causes)}") from error
    for language in languages.values():
        if language.uses in languages and languages[language.uses or ""].uses:
            raise LanguageError(f"{site_file}: [{language.id}] uses a language that uses one too")
    return languages


def _read_tables(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=Decimal)
    except (OSError, ValueError) as error:
        raise LanguageError(f"{path}: {error}") from error
