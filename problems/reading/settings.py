"""Reads YAML settings into typed models, with faults that name the key."""

import difflib
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from problems.faults import Faults
from problems.reading.reader import Reader
from problems.reading.units import MEBIBYTES, SECONDS, amount

_MAX_YAML_BYTES = 1 << 20
_MAX_YAML_VALUES = 500_000
_MAX_YAML_DEPTH = 32
# YAML wants quotes round `name: Cranes: Part 2`, which can mean only one thing without them.
_PROSE_WITH_COLON = re.compile(
    r"(?m)^(name:|source:|author:|rights_owner:) ++(?=[^#\n]*: )(\w(?>[^ \n]| ++[^#\n])*+)"
)
_QUOTE_STAR = "put text that starts with * or & in quotes"
_YAML_CAUSES = {
    "'\\t'": "indent it with spaces, not a tab",
    "another document": "remove this `---`, which starts a second document",
    "undefined alias": _QUOTE_STAR,
    "expected alphabetic or numeric": _QUOTE_STAR,
    "unhashable key": "fill in the template's `{{...}}`, or put it in quotes",
}

Words = Annotated[
    tuple[str, ...], BeforeValidator(lambda text: text.split() if isinstance(text, str) else text)
]
Seconds = Annotated[
    Decimal,
    Field(ge=Decimal("0.001"), le=3600),
    BeforeValidator(lambda text: amount(text, SECONDS) or text),
]
Milliseconds = Annotated[int, Field(gt=0, le=3_600_000)]
Mebibytes = Annotated[
    int,
    Field(gt=0, le=1 << 20),
    BeforeValidator(lambda text: math.ceil(amount(text, MEBIBYTES) or 0) or text),
]
Factor = Annotated[Decimal, Field(ge=Decimal("0.01"), le=1000)]
Score = Annotated[Decimal, Field(ge=-(10**18), le=10**18, decimal_places=20)]
Points = Annotated[Decimal, Field(ge=0, le=10**18, decimal_places=20)]


class Settings(BaseModel):
    """Every field needs a default, which stands in for a faulty value so that reading goes on."""

    model_config = ConfigDict(extra="allow", frozen=True, coerce_numbers_to_str=True)
    unused_keys: ClassVar[str] = ""  # The format has them and we do not, which a warning says.
    label_keys: ClassVar[str] = ""  # They only name or describe, so need no warning.
    refuses_unknown_keys: ClassVar[bool] = False


SettingsT = TypeVar("SettingsT", bound=Settings)


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as typed, so that `name: 2048`, `1e-6`, `010` and `no` keep their meaning."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        start: [entry for entry in entries if entry[0].endswith((":null", ":merge"))]
        for start, entries in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def read_settings(reader: Reader, path: str | None, model: type[SettingsT]) -> SettingsT:
    """An absent file gives the defaults."""
    if path is None or path not in reader.tree.files:
        return model()
    values = parse_yaml(reader.read_text(path, _MAX_YAML_BYTES), path, reader.faults)
    return validate(values, model, path, reader.faults)


def parse_yaml(text: str, path: str, faults: Faults) -> dict[str, Any]:
    # Editors and web pages put these where the author typed a plain space.
    text = text.replace("\xa0", " ")
    if "\n " not in text:  # Among lines indented by spaces, a tab's depth would be a guess.
        text = text.expandtabs(4)
    text = re.sub(r"(?<=\S)\t+", " ", text)
    text = _PROSE_WITH_COLON.sub(lambda m: "{} '{}'".format(m[1], m[2].replace("'", "''")), text)
    try:
        node = yaml.compose(text, _TextLoader)
        if node is None:
            return {}
        for count, repeated in enumerate(_walk(node, 0)):
            if count > _MAX_YAML_VALUES:
                raise RecursionError
            if repeated:
                faults.warn(path, f"`{repeated}` is given twice; the last one counts")
        values = _without_nulls(_TextLoader("").construct_document(node))
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        causes = (plain for mark, plain in _YAML_CAUSES.items() if mark in str(error.problem))
        cause = next(causes, error.problem)
        faults.error(path, f"is not valid YAML: {line}{cause}")
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        faults.error(path, f"is not valid YAML: {str(error).partition(chr(10))[0]}")
    except RecursionError:
        faults.error(path, "is nested too deeply or holds too many values")
    else:
        if isinstance(values, dict) or values is None:
            return values or {}
        faults.error(path, "should hold lines of the form `key: value`")
    return {}


def _walk(node: yaml.Node, depth: int) -> Iterator[str]:
    """Yields once for each value, aliases expanded: its key if that is a repeat, else ""."""
    if depth > _MAX_YAML_DEPTH:
        raise RecursionError
    if isinstance(node, yaml.ScalarNode) and re.search("[\0\ud800-\udfff]", node.value):
        raise ValueError(f"line {node.start_mark.line + 1}: an escape stands for no character")
    yield ""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _walk(item, depth + 1)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            yield from _walk(key, depth + 1)
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    yield key.value
                seen.add(key.value)
            yield from _walk(value, depth + 1)


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_without_nulls(item) for item in value if item is not None]
    return value


def validate(
    values: dict[str, Any], model: type[SettingsT], path: str, faults: Faults
) -> SettingsT:
    try:
        settings = model.model_validate(values)
    except ValidationError as error:
        messages: dict[str, str] = {}
        for detail in error.errors():
            key, value = _locate(values, detail["loc"])
            found = f", not `{value[:60]}`" if isinstance(value, str) else ""
            demand = detail["msg"].removeprefix("Input ").removeprefix("Value error, ")
            demand = demand.partition(", unable to")[0].partition(" or instance of")[0]
            demand = demand.replace("valid tuple", "list").replace("valid dictionary", "map")
            if detail["type"] == "string_pattern_mismatch":
                demand = "should be a file name with no folder"
            messages.setdefault(key, f"`{key}` {demand}{found}")
        for message in messages.values():
            faults.error(path, message)
        faulty = {detail["loc"][0] for detail in error.errors()}
        settings = model.model_validate({k: v for k, v in values.items() if k not in faulty})
    _report_unknown_keys(settings, path, faults)
    return settings


def _locate(value: Any, location: tuple[int | str, ...]) -> tuple[str, Any]:
    """Pydantic's locations also name the members of unions, which the author never typed."""
    keys = []
    for step in location:
        if isinstance(value, dict) and step in value:
            keys.append(str(step))
            value = value[step]
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            keys.append(str(step + 1))
            value = value[step]
    return ".".join(keys), value


def _section_with(key: str, settings: Settings) -> str | None:
    for name in type(settings).model_fields:
        section = getattr(settings, name)
        if isinstance(section, Settings) and _close_key(key, [*type(section).model_fields]):
            return name
    return None


def _close_key(key: str, known: list[str]) -> str | None:
    return next(iter(difflib.get_close_matches(key[:60].lower(), known, 1, 0.8)), None)


def _report_unknown_keys(value: object, path: str, faults: Faults) -> None:
    if isinstance(value, tuple | list):
        for item in value:
            _report_unknown_keys(item, path, faults)
    if not isinstance(value, Settings):
        return
    known = [field.alias or name for name, field in type(value).model_fields.items()]
    unused, labels = value.unused_keys.split(), value.label_keys.split()
    if ignored := [f"`{key}`" for key in value.model_extra or {} if key in unused]:
        faults.warn(path, f"Adjudge does not use {', '.join(ignored)}")
    unused += labels
    for key in value.model_extra or {}:
        if key in unused:
            continue
        # To pass over a mistyped `validator_flags` would be to judge wrongly.
        close = _close_key(key, known + unused)
        if close in known:
            faults.error(path, f"unknown key `{key}`; did you mean `{close}`?")
        elif section := _section_with(key, value):
            faults.error(path, f"`{key}` belongs under `{section}`")
        elif value.refuses_unknown_keys:
            faults.error(path, f"unknown or unsupported key `{key}`; known: {', '.join(known)}")
        else:
            faults.warn(path, f"unknown key `{key}` was ignored")
    for name in type(value).model_fields:
        _report_unknown_keys(getattr(value, name), path, faults)
