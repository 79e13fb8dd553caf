"""Gives the tests that were found their points and visibility, and puts them in groups."""

import difflib
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from judge.running.outcome import JuryError
from problems.model import Group, Test, UnitTests

SANITIZED_PREFIX = "sanitized/"


class Stage(NamedTuple):
    """Tests that are built and run together. They are one group of the problem."""

    is_hidden: bool
    is_sanitized: bool

    @property
    def name(self) -> str:
        return ("hidden" if self.is_hidden else "visible") + ", sanitized" * self.is_sanitized

    def name_of(self, framework_name: str) -> str:
        return SANITIZED_PREFIX * self.is_sanitized + framework_name


# What a student may read is all settled before a hidden file is in any box.
STAGES = [Stage(hidden, sanitized) for hidden in (False, True) for sanitized in (False, True)]


def matches(pattern: str, name: str) -> bool:
    """Whether the glob matches whole parts of the name: a folder, file, class, test or case."""
    return bool(_expression(pattern).search(name))


@lru_cache(maxsize=1024)
def _expression(pattern: str) -> re.Pattern[str]:
    text = re.escape(re.sub(r"\*+", "*", pattern.removeprefix("tests/").rstrip("/")))
    text = text.replace(r"\*", ".*").replace(r"\?", ".")
    # `test_add` is a test, and not the file test_add.py, which may hold others.
    return re.compile(rf"(?:^|(?<=[/:.#])){text}(?=$|[/:#\[(]|\.(?!py::))")


def is_hidden_by_rule(task: UnitTests, name: str) -> bool:
    rules = (r for r in reversed(task.rules) if r.visible is not None and matches(r.tests, name))
    return next((not rule.visible for rule in rules), False)


def group_tests(task: UnitTests, visible: Sequence[str], hidden: Sequence[str]) -> Group:
    """The names are those found in visible and in hidden files. Raises `JuryError`."""
    hidden_names = {*hidden, *(name for name in visible if is_hidden_by_rule(task, name))}
    groups, names = [], []
    for stage in STAGES:
        tests = [
            _test(task, stage.name_of(name), stage)
            for name in (*visible, *hidden)
            if (name in hidden_names) == stage.is_hidden
            and (not stage.is_sanitized or any(matches(each, name) for each in task.sanitized))
        ]
        if tests:
            groups.append(_group(stage.name, tests, [test.accept_score for test in tests]))
            names += [test.name for test in tests]
    patterns = dict.fromkeys([*(rule.tests for rule in task.rules), *task.sanitized])
    if faults := [_no_match(p, names) for p in patterns if not any(matches(p, n) for n in names)]:
        raise JuryError("\n".join(faults))
    root = _group("", groups, [group.max_score for group in groups])
    if not root.max_score:
        raise JuryError("adjudge.yaml: every test is worth 0 points.")
    return root


def _test(task: UnitTests, name: str, stage: Stage) -> Test:
    rules = (r for r in reversed(task.rules) if r.points is not None and matches(r.tests, name))
    points = next((rule.points for rule in rules), Decimal(1))
    return Test(name=name, is_sample=not stage.is_hidden, accept_score=points, is_unit_test=True)


def _group(name: str, members: Sequence[Group | Test], points: list[Decimal | None]) -> Group:
    total = sum(filter(None, points), Decimal(0))
    return Group(name=name, members=tuple(members), stop_on_reject=False, max_score=total)


def _no_match(pattern: str, names: list[str]) -> str:
    parts = {part for name in names for part in (name, *re.split(r"::|[/#\[]", name))}
    close = difflib.get_close_matches(pattern[:200], sorted(parts), 1)
    hint = f"did you mean `{close[0]}`?" if close else f"one of them is `{names[0]}`."
    return f"adjudge.yaml: `{pattern}` matches no test; {hint}"
