"""The patterns of `Expectation.tests`: `*` within one part of a path, and `{a,b}`."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

_MAX_ALTERNATIVES = 1000
_BRACES = re.compile(r"\{([^{}]*)\}")


def matches(pattern: str, path: str) -> bool:
    """Whether the pattern matches the path or a folder that holds it. "" matches everything."""
    parts = path.split("/")
    return not pattern or any(
        len(globs) <= len(parts) and all(map(fnmatchcase, parts, globs))
        for globs in _alternatives(pattern)
    )


@lru_cache(maxsize=256)
def _alternatives(pattern: str) -> list[list[str]]:
    waiting = [pattern]
    done: list[list[str]] = []
    while waiting and len(done) < _MAX_ALTERNATIVES:
        text = waiting.pop()
        if braces := _BRACES.search(text):
            before, after = text[: braces.start()], text[braces.end() :]
            waiting += [before + choice.strip() + after for choice in braces[1].split(",")]
        else:
            done.append(text.strip("/").replace("[", "[[]").split("/"))
    return done
