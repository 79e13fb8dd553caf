"""`adjudge grade` on a class's hand-ins, against running the same unit tests bare."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from bench.timing import Row, median_ms
from judge.cores import core_count
from judge.machine import Machine
from judge.unit_tests.junit.tools import JARS
from tests.running_site import ADJUDGE

CLASS, ROUNDS = 100, 3
VISIBLE, HIDDEN = range(1, 11), range(11, 21)
WRONG_EVERY = 4  # These fail half of the tests.
_LAUNCHER_JARS = (
    *("junit-jupiter-api", "junit-jupiter-engine", "junit-platform-commons", "picocli"),
    *("junit-platform-engine", "junit-platform-launcher", "junit-platform-console"),
    *("junit-platform-reporting", "opentest4j", "opentest4j-reporting-events"),
    *("opentest4j-reporting-schema", "apiguardian-api"),
)


class Assignment(NamedTuple):
    name: str
    tests: dict[str, str]  # By the path under tests/.
    hand_in: Callable[[str, str], dict[str, str]]  # From a formula and a text of its own.
    bare_commands: list[list[str]]


def grading_a_class(machine: Machine, folder: Path) -> list[Row]:
    return [_compare(each, folder / each.name) for each in (_pytest(), _junit(machine))]


def _compare(assignment: Assignment, folder: Path) -> Row:
    package = folder / "sums"
    _write(package / "tests", assignment.tests)
    _write(package / "solution", assignment.hand_in(_formula(1), ""))

    def new_class(size: int) -> Path:
        pile = Path(mkdtemp(dir=folder))
        for number in range(size):
            files = assignment.hand_in(_formula(number), secrets.token_hex())
            _write(pile / f"student{number}", files)
        return pile

    def grade(size: int = CLASS) -> None:
        argv = [str(ADJUDGE), "grade", str(package), str(new_class(size)), "--json"]
        marks = json.loads(subprocess.run(argv, cwd=folder, capture_output=True).stdout)
        scores = {mark["student"]: mark["score"] for mark in marks}
        assert scores == {f"student{n}": 20 if n % WRONG_EVERY else 10 for n in range(size)}

    def test_bare(student: Path) -> bool:
        _write(student, {Path(path).name: text for path, text in assignment.tests.items()})
        env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return not any(
            subprocess.run(argv, cwd=student, env=env, capture_output=True).returncode
            for argv in assignment.bare_commands
        )

    def run_bare() -> None:
        with ThreadPoolExecutor(core_count()) as pool:
            passed = sum(pool.map(test_bare, new_class(CLASS).iterdir()))
        assert passed == CLASS - CLASS // WRONG_EVERY

    grade(1)  # Prepares the assignment, as an import would.
    ms = median_ms(ROUNDS, {"graded": grade, "bare": run_bare})
    shutil.rmtree(folder)
    work = f"Grading {CLASS} by {assignment.name}, against it bare"
    return Row(work, ms["graded"] / 1000, ms["bare"] / 1000, "s", 1.2)


def _formula(student: int) -> str:
    return "n * (n + 1)" if student % WRONG_EVERY else "n * (n + 1) + n % 2"


def _pytest() -> Assignment:
    def tests(cases: range) -> str:
        each = (f"def test_{n}():\n    assert even_sum({n}) == {n * n + n}\n" for n in cases)
        return "from sums import even_sum\n" + "".join(each)

    return Assignment(
        "pytest",
        {"test_small.py": tests(VISIBLE), "hidden/test_large.py": tests(HIDDEN)},
        lambda formula, own: {"sums.py": f"BY = '{own}'\ndef even_sum(n):\n    return {formula}\n"},
        [[sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]],
    )


def _junit(machine: Machine) -> Assignment:
    def tests(name: str, cases: range) -> str:
        each = (
            f"@Test void t{n}() {{ assertEquals({n * n + n}, Sums.even({n})); }}\n" for n in cases
        )
        return (
            "import org.junit.jupiter.api.Test;\n"
            "import static org.junit.jupiter.api.Assertions.*;\n"
            f"class {name} {{\n{''.join(each)}}}\n"
        )

    def hand_in(formula: str, own: str) -> dict[str, str]:
        body = f'static String by = "{own}"; static int even(int n) {{ return {formula}; }}'
        return {"Sums.java": f"public class Sums {{ {body} }}\n"}

    tools = machine.toolchain("java").home / "bin"
    class_path = ["-cp", ":".join([".", *(f"{JARS}/{name}.jar" for name in _LAUNCHER_JARS)])]
    launcher = ["org.junit.platform.console.ConsoleLauncher", "-c", "SmallTest", "-c", "LargeTest"]
    return Assignment(
        "JUnit",
        {
            "SmallTest.java": tests("SmallTest", VISIBLE),
            "hidden/LargeTest.java": tests("LargeTest", HIDDEN),
        },
        hand_in,
        [
            [f"{tools}/javac", *class_path, "Sums.java", "SmallTest.java", "LargeTest.java"],
            [f"{tools}/java", *class_path, *launcher],
        ],
    )


def _write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
