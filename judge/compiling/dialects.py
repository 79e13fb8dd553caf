"""A jury's program was written for its own day's tools, which need not be today's."""

import hashlib
import re
from dataclasses import replace

from judge.compiling.builder import CompileError
from judge.compiling.program import Executable, Source
from judge.machine import Machine

# Tried in turn where the language's own flags fail. Contestants get only those.
_OTHER_FLAGS = {
    "c": (("-std=gnu89", "-fcommon"),),
    "cpp": (
        ("-std=gnu++14",),
        ("-std=gnu++2b",),
        # Old libraries' headers included one another more than today's do.
        ("-std=gnu++11", "-fpermissive", "-include", "bits/stdc++.h"),
    ),
}
_PYTHON2_ERROR = re.compile(
    r"SyntaxError: (Missing parentheses in call|multiple exception types|leading zeros)"
    r"|^ *print\b.*\n.*\nSyntaxError",
    re.MULTILINE,
)
# Failed builds are not cached, so without this each submission would wait for them again.
_flags_that_worked: dict[bytes, tuple[str, ...]] = {}


def is_python2_error(compiler_message: str) -> bool:
    return bool(_PYTHON2_ERROR.search(compiler_message))


def build_in_any_dialect(machine: Machine, source: Source) -> tuple[Executable, tuple[str, ...]]:
    """Also gives the flags that had to be added. Raises the plain compiler's `CompileError`."""
    if source.language not in _OTHER_FLAGS:
        return machine.build(source), ()
    toolchain = machine.toolchain(source.language)

    def build(extra: tuple[str, ...]) -> tuple[Executable, tuple[str, ...]]:
        values = {**toolchain.values, "flags": (*toolchain.language.flags, *extra)}
        other = replace(toolchain, values=values, fingerprint=f"{toolchain.fingerprint}{extra[0]}")
        return machine.builder.build(other, source), extra

    hasher = hashlib.sha256(toolchain.fingerprint.encode())
    for content in source.files.values():
        hasher.update(content)
    if known := _flags_that_worked.get(hasher.digest()):
        return build(known)
    try:
        return machine.build(source), ()
    except CompileError as error:
        if error.was_stopped or "No such file or directory" in str(error):
            raise  # No other standard would help.
        for extra in _OTHER_FLAGS[source.language]:
            try:
                built = build(extra)
            except CompileError:
                continue
            _flags_that_worked[hasher.digest()] = extra
            return built
        raise
