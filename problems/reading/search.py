"""`search` in adjudge.yaml: the generator of small inputs, and the sizes to ask it for."""

import posixpath
import re
import shlex

from problems.model import Search
from problems.reading.programs import read_program
from problems.reading.reader import Reader
from problems.reading.settings import Settings

MAX_SIZES = 100
_SIZES_RULE = f"should be up to {MAX_SIZES} whole numbers, such as 1-10 or 3 5 7"


class SearchOptions(Settings):
    refuses_unknown_keys = True

    generator: str = ""
    sizes: str | list[str] = ""


def parse_sizes(text: str) -> tuple[int, ...]:
    """Raises ValueError, whose text follows the setting's name."""
    sizes: set[int] = set()
    for word in re.sub(r"\s*(-|–|\.\.)\s*", "-", text[:2000]).replace(",", " ").split():
        span = re.fullmatch("([0-9]{1,9})(?:-([0-9]{1,9}))?", word)
        if not span or not (more := range(int(span[1]), int(span[2] or span[1]) + 1)):
            raise ValueError(_SIZES_RULE)
        sizes.update(more[: MAX_SIZES + 1])
    if not 0 < len(sizes) <= MAX_SIZES:
        raise ValueError(_SIZES_RULE)
    return tuple(sorted(sizes))


def read_search(reader: Reader, options: SearchOptions, file: str) -> Search | None:
    try:
        name, *args = shlex.split(options.generator)
    except ValueError:
        example = "such as `small.py {size} {seed}`"
        reader.faults.error(file, f"`search.generator` should be a command, {example}")
        return None
    path = posixpath.join("generators", name.removeprefix("generators/"))
    if path not in reader.tree:
        reader.faults.error(file, f"`search.generator` needs {path}, which is missing")
        return None
    named = set(re.findall(r"\{\w*\}", " ".join(args)))
    if unknown := named - {"{size}", "{seed}"}:
        reader.faults.error(
            file, f"`search.generator` has {min(unknown)}; use {{size}} or {{seed}}"
        )
    search = Search(generator=read_program(reader, path))
    changes: dict[str, object] = {"args": tuple(args) if named else (*args, *search.args)}
    if sizes := options.sizes:
        try:
            changes["sizes"] = parse_sizes(sizes if isinstance(sizes, str) else " ".join(sizes))
        except ValueError as error:
            reader.faults.error(file, f"`search.sizes` {error}")
    return search.model_copy(update=changes)
