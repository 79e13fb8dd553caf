"""The programs that an autograder finds on this machine, and those that it lacks."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from judge.languages.definition import LanguageError
from judge.languages.toolchain import Toolchain
from judge.machine import Machine
from judge.sandbox.scratch import Scratch
from problems.formats.gradescope.setup import ADMINISTRATION, DOWNLOADERS, INSTALLERS
from problems.model import Problem
from problems.store import FileStore

_STAND_INS = Path(__file__).with_name("stand_ins.sh").read_text()
_FOLDER = ".bin"
_VERSIONS = ("", "3", *(f"3.{minor}" for minor in range(5, 16)))
_NAMES = (*INSTALLERS, *ADMINISTRATION, *DOWNLOADERS, "sudo", "su", "runuser", "ln", "git", "nice")
# Tools that Adjudge has no language for keep their settings in these.
_SETTINGS = ("/etc/R", "/etc/fonts", "/etc/maven", "/etc/ocamlfind.conf", "/var/lib/ghc")
_SYSTEM_BINS = ("/usr/local/bin", "/usr/bin", "/bin")
# Packages that a language's tools stand for, in whichever version the machine has them.
_LANGUAGE_PACKAGES = {
    "python3": r"python(3[0-9.]*)?(-(dev|devel|pip|venv|distutils|setuptools|wheel|is-python3))?",
    "java": r"(default|openjdk-[0-9]+)-(jdk|jre)(-headless)?",
    "c": r"gcc|libc6-dev",
    "cpp": r"g\+\+|build-essential",
    "javascript": r"nodejs",
    "go": r"golang(-go)?",
    "rust": r"rustc",
}
_ONLY_FOR_INSTALLING = (
    *("apt-transport-https", "apt-utils", "ca-certificates", "ca-certificates-java", "gnupg"),
    *("software-properties-common", "curl", "wget", "sudo"),
)


class Tools:
    def __init__(self, machine: Machine, problem: Problem, store: FileStore) -> None:
        self._machine, self._memory_mib = machine, problem.limits.memory_mib
        self._toolchains = _toolchains(machine)
        self.readable = [path for each in self._toolchains.values() for path in each.readable]
        self.readable += map(Path, _SETTINGS)
        self._bins = [str(each.home / "bin") for each in self._toolchains.values()]
        # Bytecode cannot be written beside the libraries, and each try is a refused call.
        self._env = {"LANG": "C.UTF-8", "PYTHONDONTWRITEBYTECODE": "1", "SHELL": "/bin/bash"}
        self._env["VALGRIND_OPTS"] = "--vgdb=no"  # That needs named pipes.
        if problem.libraries:
            libraries = machine.environment(problem.libraries, store)
            self.readable += libraries.readable
            self._bins.insert(0, str(libraries.bin))
            self._env |= libraries.env

    @property
    def fingerprint(self) -> str:
        tools = [each.fingerprint for each in self._toolchains.values()]
        return repr((_STAND_INS, tools, self._env))

    def install(self, scratch: Scratch) -> dict[str, str]:
        """Puts the stand-ins in a box, and gives the environment for its commands."""
        names, values, env = list(_NAMES), {"MEMORY_MIB": str(self._memory_mib)}, dict(self._env)
        if python := self._toolchains.get("python3"):
            names += [name + version for name in ("python", "pip") for version in _VERSIONS]
            values["PYTHON"] = str(python.tool)
        if java := self._toolchains.get("java"):
            names += ["java", "javac"]
            values["JAVA_HOME"] = env["JAVA_HOME"] = str(java.home)
        settings = "".join(f"{name}={shlex.quote(value)}\n" for name, value in values.items())
        script = (
            "#!/bin/sh\n" + settings + _STAND_INS.replace("@DOWNLOADERS@", "|".join(DOWNLOADERS))
        )
        for name in names:
            scratch.put(f"{_FOLDER}/{name}", script.encode())
        bins = dict.fromkeys([str(scratch.path / _FOLDER), *self._bins, *_SYSTEM_BINS])
        return env | {"PATH": ":".join(bins)}


def missing_packages(machine: Machine, packages: Iterable[str]) -> list[str]:
    toolchains, path = _toolchains(machine), ":".join(_SYSTEM_BINS)
    patterns = [pattern for id_, pattern in _LANGUAGE_PACKAGES.items() if id_ in toolchains]
    unknown = [
        name
        for name in packages
        if name not in _ONLY_FOR_INSTALLING
        and not any(re.fullmatch(pattern, name) for pattern in patterns)
        and not shutil.which(name, path=path)
    ]
    if not unknown or not (query := shutil.which("dpkg-query")):
        return unknown
    argv = [query, "--show", "--showformat=${db:Status-Status} ${Package}\n", "--", *unknown]
    lines = subprocess.run(argv, capture_output=True, text=True, check=False).stdout.splitlines()
    return [name for name in unknown if f"installed {name}" not in lines]


def other_versions(machine: Machine, packages: Iterable[str]) -> list[str]:
    """A sentence for each version of Python or Java that is asked for in vain."""
    toolchains, found = _toolchains(machine), []
    for id_, pattern in (("python3", r"python(3\.[0-9]+)"), ("java", r"openjdk-([0-9]+)-.*")):
        for asked in filter(None, (re.fullmatch(pattern, name) for name in packages)):
            has = toolchains[id_].version(machine.cache_dir) if id_ in toolchains else ""
            if has and not f"{has}.".startswith(f"{asked[1]}."):
                found.append(f"asks for {asked[0]}, and gets this machine's {has}")
    return found


def _toolchains(machine: Machine) -> dict[str, Toolchain]:
    found = {}
    for language_id in machine.languages:
        with suppress(LanguageError):
            found[language_id] = machine.toolchain(language_id)
    return found
