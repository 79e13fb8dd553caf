"""Finds a language's tools on this machine, behind any shim or link."""

import glob
import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.languages.definition import Language, LanguageError, Values, fill

# Never a home as a whole: a tool in ~/bin would show the user's every file.
_USUAL_FOLDERS = ("bin", "include", "lib", "lib64", "libexec")
_ASK_TIMEOUT_S = 60


@dataclass(frozen=True)
class Toolchain:
    language: Language
    tool: Path
    home: Path
    values: Values
    readable: tuple[Path, ...]
    fingerprint: str  # Changes with the definition and with the installed tool.
    installed_ns: int

    def is_current(self) -> bool:
        """False once the tool has been upgraded or removed."""
        return self.tool.exists() and self.tool.stat().st_mtime_ns == self.installed_ns

    def version(self, cache_dir: Path) -> str:
        # Some compilers take seconds to say it.
        remembered = cache_dir / f"version-{self.fingerprint}"
        if remembered.exists() and (version := remembered.read_text()):
            return version
        answer = _ask([str(self.tool), *self.language.version_args], subprocess.STDOUT)
        number = re.search(r"\d+(\.\d+)+", answer)
        version = number[0] if number else answer[:40]
        remembered.write_text(version)
        return version


def locate(language: Language, used: Toolchain | None) -> Toolchain:
    found = shutil.which(language.tool)
    if not found:
        fix = f" To get it: {language.install}" if language.install else ""
        raise LanguageError(f"{language.tool} is not installed, or not on PATH.{fix}")
    if language.home_args:
        home = Path(_ask([found, *language.home_args], subprocess.DEVNULL)).resolve()
        tool = (home / "bin" / Path(language.tool).name).resolve()
        if not tool.exists() and Path(found).resolve().is_relative_to(home):
            tool = Path(found).resolve()  # There it has another name.
    else:
        tool = Path(found).resolve()
        home = tool.parent.parent
    if not tool.exists():
        raise LanguageError(f"{language.tool} says that it lives in {home}, but is not in its bin")
    values: Values = {
        "tool": str(tool),
        "home": str(home),
        "used_home": str(used.home) if used else "",
        "flags": language.flags,
    }
    patterns = fill(language.readable, {"home": glob.escape(str(home))})
    readable = (
        *(home / name for name in _USUAL_FOLDERS),
        tool,
        *(Path(path) for pattern in patterns for path in sorted(glob.glob(pattern))),  # noqa: PTH207
        *(used.readable if used else ()),
    )
    installed_ns = tool.stat().st_mtime_ns
    identity = (language.model_dump_json(), tool, installed_ns, used and used.fingerprint)
    fingerprint = hashlib.sha256(repr(identity).encode()).hexdigest()[:24]
    return Toolchain(language, tool, home, values, readable, fingerprint, installed_ns)


def _ask(argv: Sequence[str], stderr: int) -> str:
    try:
        answer = subprocess.run(
            argv,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            cwd="/",  # Version managers choose by the current folder, and Python imports from it.
            timeout=_ASK_TIMEOUT_S,
            check=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise LanguageError(f"{argv[0]} does not work: {error}") from error
    return os.fsdecode(answer.stdout).strip()
