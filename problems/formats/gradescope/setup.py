"""What setup.sh asks for. It is written for root and a network, and gets neither."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from packaging.requirements import InvalidRequirement, Requirement

from problems.formats.gradescope.shell import SOURCE, ShellCommand
from problems.reading.reader import Reader

# These do nothing in the sandbox: see judge/autograders/stand_ins.sh.
INSTALLERS = ("apt", "apt-get", "yum", "dnf", "apk")
ADMINISTRATION = (
    *("add-apt-repository", "addgroup", "adduser", "apt-key", "chgrp", "chown", "groupadd"),
    *("locale-gen", "service", "systemctl", "update-alternatives", "update-ca-certificates"),
    *("useradd", "usermod"),
)
DOWNLOADERS = ("conda", "curl", "scp", "ssh", "ssh-keyscan", "wget")

_DOWNLOADS = re.compile(
    r"git (clone|pull|fetch|submodule)|(npm|yarn|gem|opam|cabal|stack|cargo|raco pkg) (install|ci)"
    r"|(pipenv|poetry|uv) "
)
_PIP = re.compile(r"pip[0-9.]*|python[0-9.]* -m pip|uv pip")
_PIP_OPTIONS_WITH_VALUES = (
    *("-c", "-e", "-f", "-i", "-t", "--constraint", "--editable", "--extra-index-url"),
    *("--find-links", "--index-url", "--no-binary", "--only-binary", "--target", "--timeout"),
    "--trusted-host",
)
_PACKAGE = re.compile(r"[a-z0-9][a-z0-9+.-]+")
# Debian's builds are for its own Python, so these come from the package index.
_APT_LIBRARIES = {"yaml": "pyyaml", "pil": "pillow", "sklearn": "scikit-learn"} | {
    name: name
    for name in (
        *("flake8", "hypothesis", "jsonschema", "matplotlib", "networkx", "numpy", "pandas"),
        *("pexpect", "psutil", "pycodestyle", "pytest", "requests", "scipy", "sympy"),
    )
}
_IDLE = ("set", "cd", "echo", "true", "exit", "deactivate")


@dataclass
class Setup:
    packages: dict[str, None] = field(default_factory=dict)
    requirement_files: list[str] = field(default_factory=list)
    requirements: list[tuple[str, str]] = field(default_factory=list)  # Each after its script.
    does_more: bool = False  # Than to install, so that it has to be run.


def read_setup(reader: Reader, commands: Iterable[ShellCommand]) -> Setup:
    setup = Setup()
    for command in commands:
        if command.name in INSTALLERS:
            _read_packages(command, setup)
        elif (arguments := _pip_arguments(command)) is not None:
            _read_pip(reader, command, arguments, setup)
        elif not warn_if_left_out(reader, command):
            setup.does_more |= command.writes or command.name not in _IDLE
    return setup


def warn_if_left_out(reader: Reader, command: ShellCommand) -> bool:
    if command.name in ADMINISTRATION:
        _warn(reader, command, "it needs root")
    elif command.name in DOWNLOADERS or _DOWNLOADS.match(_spelt(command)):
        _warn(reader, command, "there is no network, so put what it fetches in the zip")
    else:
        return False
    return True


def _read_packages(command: ShellCommand, setup: Setup) -> None:
    words = command.operands
    start = next((i + 1 for i, word in enumerate(words) if word in ("install", "add")), len(words))
    for name in (word.partition("=")[0] for word in words[start:]):
        if library := name.startswith("python3-") and _APT_LIBRARIES.get(name[len("python3-") :]):
            setup.requirements.append((command.script, library))
        elif _PACKAGE.fullmatch(name):
            setup.packages[name] = None


def _pip_arguments(command: ShellCommand) -> list[str] | None:
    """What follows `install`. None unless the command is pip."""
    if not _PIP.fullmatch(command.name) and not re.match(rf"({_PIP.pattern}) ", _spelt(command)):
        return None
    words = command.words
    return words[words.index("install") + 1 :] if "install" in words else []


def _read_pip(reader: Reader, command: ShellCommand, arguments: list[str], setup: Setup) -> None:
    words = iter(arguments)
    for word in words:
        if named := re.fullmatch(r"-U?r(.*)|--requirement=?(.*)", word):
            given = named[1] or named[2] or next(words, "")
            # The folder may have been given in a way that only running the script would tell.
            paths = (command.path(given).removeprefix(f"{SOURCE}/"), given.rpartition("/")[2])
            if path := reader.tree.first(*paths):
                setup.requirement_files.append(path)
            else:
                _warn(reader, command, f"{given} is not in the autograder")
        elif word in _PIP_OPTIONS_WITH_VALUES:
            value = next(words, "")
            if word in ("-e", "--editable"):
                _warn(reader, command, f"{value} is not a library of the package index")
        elif not word.startswith("-"):
            name = _library_name(word)
            if name is None:
                _warn(reader, command, f"{word} is not a library of the package index")
            elif name != "pip":
                setup.requirements.append((command.script, word))


def _library_name(word: str) -> str | None:
    try:
        requirement = Requirement(word)
    except InvalidRequirement:
        return None
    is_file = word.endswith((".whl", ".tar.gz", ".zip"))
    return None if requirement.url or is_file else requirement.name


def _spelt(command: ShellCommand) -> str:
    return " ".join([command.name, *command.words[1:]])


def _warn(reader: Reader, command: ShellCommand, cause: str) -> None:
    quoted = "".join(filter(str.isprintable, _spelt(command)))[:80]
    reader.faults.warn(command.script, f"line {command.line}, `{quoted}`, is left out: {cause}")
