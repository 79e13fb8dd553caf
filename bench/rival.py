"""DMOJ's judge, installed from PyPI into an environment of its own and kept warm."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.sums import inputs_of

VERSION = "4.1.0"
_TOOLS = Path(__file__).parents[1] / ".tools"
_EXECUTORS = {"c": "C", "cpp": "CPP17"}


class Dmoj:
    def __init__(self, shell: subprocess.Popen[str], folder: Path) -> None:
        self._shell, self._folder = shell, folder

    def judge(self, package: Path, language: str, source: str) -> None:
        assert self._shell.stdin and self._shell.stdout
        (self._folder / "source").write_text(source)
        command = f"submit {package.name} {_EXECUTORS[language]} {self._folder}/source"
        print(command, file=self._shell.stdin, flush=True)
        accepted = 0
        for line in self._shell.stdout:
            accepted += " AC " in line
            if "Done grading" in line:
                break
        if accepted != len(inputs_of(package)):
            raise RuntimeError(f"DMOJ accepted only {accepted} tests of {package.name}")


@contextmanager
def running_dmoj(folder: Path, packages: list[Path]) -> Iterator[Dmoj]:
    """DMOJ reads the same test files, through an init.yml put beside them."""
    for package in packages:
        names = [path.relative_to(package) for path in inputs_of(package)]
        cases = [{"in": str(n), "out": str(n.with_suffix(".ans")), "points": 1} for n in names]
        (package / "init.yml").write_text(json.dumps({"test_cases": cases}))
    runtime = {"gcc": shutil.which("gcc"), "g++17": shutil.which("g++")}
    settings = {"problem_storage_globs": list(map(str, packages)), "runtime": runtime}
    (folder / "judge.yml").write_text(json.dumps(settings))
    argv = [
        _install(),
        "-c",
        f"{folder}/judge.yml",
        "--no-ansi",
        "-e",
        ",".join(_EXECUTORS.values()),
    ]
    with subprocess.Popen(
        argv,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={"PATH": "/usr/bin:/bin", "PYTHONUNBUFFERED": "1"},
        text=True,
    ) as shell:
        yield Dmoj(shell, folder)
        shell.communicate("quit\n")


def _install() -> str:
    home, uv = _TOOLS / "dmoj", str(_TOOLS / "bin" / "uv")
    if not (home / "bin" / "dmoj-cli").exists():
        subprocess.run([uv, "-q", "venv", "--clear", "-p", sys.executable, home], check=True)
        install = ["pip", "install", "--compile-bytecode", "-p", str(home), f"dmoj=={VERSION}"]
        subprocess.run([uv, "-q", *install, "setuptools"], check=True)
    return str(home / "bin" / "dmoj-cli")
