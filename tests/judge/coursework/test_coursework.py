"""Programs of the sort found in first-year courses print in the box what they print outside it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from judge.machine import Machine
from judge.settings import JudgeSettings
from tests.small_problems import judge, make_problem

GIVEN = "4\napple 91\npear 78\nplum 85\nlime 62\n"
OUTSIDE = {  # As on a student's own computer.
    ".c": ("c", "gcc -std=gnu17 -w -fpermissive -pthread ../*.c -lm -o ../a && ../a"),
    ".cpp": ("cpp", "g++ -std=c++20 -pthread ../*.cpp -o ../a && ../a"),
    ".java": (
        "java",
        "java -Duser.language=en -Duser.country=US -XX:TieredStopAtLevel=1 ../*.java",
    ),
    ".py": ("python3", "python3 ../*.py"),
    ".js": ("javascript", "node ../*.js"),
}
PROGRAMS = sorted(p for p in Path(__file__).with_name("programs").iterdir() if p.suffix in OUTSIDE)


@pytest.fixture(scope="module")
def machines(machine):
    """One for each sandbox mode that works here."""
    spare = [] if machine.sandbox.missing else ["namespaces", "landlock"]
    return [machine, *(Machine(JudgeSettings(), without=[layer]) for layer in spare)]


def printed_outside(program, folder):
    shutil.copy(program, folder)
    (folder / "empty").mkdir()
    return subprocess.run(
        OUTSIDE[program.suffix][1],
        shell=True,
        cwd=folder / "empty",
        env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "USER": "student"},
        input=GIVEN.encode(),
        stdout=subprocess.PIPE,
        check=True,
    ).stdout.decode()


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.name)
def test_it_prints_what_it_prints_outside(machines, store, tmp_path, program):
    answer = printed_outside(program, tmp_path)
    assert answer.strip()
    # The second test shows that the first left nothing behind.
    problem = make_problem(store, [(GIVEN, answer)] * 2, time_ms=10_000)
    text = program.read_text(encoding="utf-8").replace("\n", "\r\n")
    saved = [text.encode("utf-8-sig"), *([] if text.isascii() else [text.encode("cp1252")])]
    for machine in machines:
        for source in saved:
            report = judge(machine, store, problem, OUTSIDE[program.suffix][0], source)
            assert report.verdict == "AC", (machine.sandbox.layers, report.message)
