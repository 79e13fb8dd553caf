"""How to list a program's tests and run one, for each framework."""

import re
from collections.abc import Callable
from typing import NamedTuple

from judge.unit_tests.make.running import ProgramRun


class Selector(NamedTuple):
    sign: bytes  # It is in every program that uses the framework.
    list_arguments: tuple[str, ...]
    read_names: Callable[[ProgramRun], list[str]]
    arguments: Callable[[str, int], list[str]]  # From a test's name and its number.
    has_passed: Callable[[ProgramRun], bool]


def _googletest_names(run: ProgramRun) -> list[str]:
    groups = re.findall(r"(?m)^([\w/]+\.)(?: +#.*)?\n((?:  \S.*\n)+)", run.printed)
    return [group + line.split()[0] for group, lines in groups for line in lines.splitlines()]


def _catch_names(run: ProgramRun) -> list[str]:
    return [
        line.strip('"') if line[:2] == '"#' else line for line in run.printed.splitlines() if line
    ]


def _catch_arguments(name: str, _: int) -> list[str]:
    return [re.sub(r'([\\,\[\]*"~])', r"\\\1", name)]


def _doctest_names(run: ProgramRun) -> list[str]:
    return "".join(re.split(r"(?m)^={20,}\n", run.printed)[1:2]).splitlines()


def _prints(success: str, failure: str) -> Callable[[ProgramRun], bool]:
    """Printing the first is no proof, but a framework that ran no test ends well without it."""
    return lambda run: bool(re.search(success, run.printed) and not re.search(failure, run.printed))


def _has_finished(run: ProgramRun) -> bool:
    kinds = [note.kind for note in run.notes]
    # Check's own count also has a test's teardown, and a signal that should have come.
    has_failed = "failed" in kinds or re.search(r"Checks: .*(Failures|Errors): [1-9]", run.printed)
    return not has_failed and 0 < kinds.count("began") == kinds.count("finished")


_CATCH_PASSED = _prints(r"All tests passed|test cases: 1 \| 1 passed", r"test cases: .*failed")
SELECTORS = (
    Selector(
        b"N7testing4Test",
        ("--gtest_list_tests",),
        _googletest_names,
        lambda name, _: [f"--gtest_filter={name}"],
        _prints(r"\[ +OK \]", r"\[  (FAILED|SKIPPED) +\]"),
    ),
    Selector(
        b"N7doctest",
        ("--list-test-cases", "--no-version"),
        _doctest_names,
        lambda _, number: [f"--first={number}", f"--last={number}"],
        _prints(r"Status: SUCCESS", r"Status: FAILURE|test cases: +0"),
    ),
    Selector(  # Catch2 2.
        b"--list-test-names-only",
        ("--list-test-names-only",),
        _catch_names,
        _catch_arguments,
        _CATCH_PASSED,
    ),
    Selector(
        b"N5Catch",
        ("--list-tests", "--verbosity", "quiet", "--order", "decl"),
        _catch_names,
        _catch_arguments,
        _CATCH_PASSED,
    ),
    # The harness selects for Unity, cmocka and Check. Any other program lists no test.
    Selector(
        b"",
        (),
        lambda run: [note.text for note in run.of_kind("test")],
        lambda *_: [],
        _has_finished,
    ),
)
