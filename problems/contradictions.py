"""Finds tests that give a solution the same input and demand different outputs."""

import hashlib
from collections.abc import Iterator

from checkers.default import IGNORING_FLAGS, SPACING_FLAGS, check, parse_flags
from checkers.outcome import Verdict
from problems.model import BuiltinChecker, Group, Problem, Test
from problems.reading.reader import Reader

_MAX_TYPED_BYTES = 16 << 10  # A larger input was generated, and has no stray spaces.


def report_contradictions(reader: Reader, problem: Problem) -> None:
    """An error where both tests must be passed, and their inputs are the very same."""
    faults, read = reader.faults, reader.read_kept
    if problem.checker != BuiltinChecker() or problem.interactor or faults.errors:
        return
    firsts: dict[object, Test] = {}
    # Tests that must be passed come first, so that each of them is compared with another such.
    for test, is_required in sorted(_tests(problem.root), key=lambda each: not each[1]):
        if not (test.input and test.answer):
            continue
        context = (test.args, frozenset(test.files.items()))
        first = firsts.setdefault((test.input, context), test)
        if first is test and reader.size_bytes(test.input) <= _MAX_TYPED_BYTES:
            trimmed = hashlib.sha256(read(test.input).rstrip()).digest()
            first = firsts.setdefault((trimmed, context), test)
        if not first.answer or first.answer == test.answer:
            continue
        flags = _widest_flags(first, test)
        if check(b"", read(first.answer), read(test.answer), flags).verdict is not Verdict.WA:
            continue
        same = f"has the same input as test {first.name}"
        if first.input != test.input:
            faults.warn(test.name, f"{same}, apart from blanks at the end, but a different answer")
        else:
            report = faults.error if is_required else faults.warn
            fix = "correct one, or add a checker if both are right"
            report(test.name, f"{same} but a different answer, so no solution can pass both; {fix}")


def _tests(group: Group, is_required: bool = True) -> Iterator[tuple[Test, bool]]:
    """Each with whether a solution that fails it is sure to be rejected."""
    may_forgive = (
        not group.counts
        or group.grader_args is not None
        or group.verdict_rule == "always_accept"
        or (group.accept_if_any_accepted and len(group.members) > 1)
    )
    is_required = is_required and not may_forgive
    for member in group.members:
        if isinstance(member, Group):
            yield from _tests(member, is_required)
        else:
            yield member, is_required


def _widest_flags(*tests: Test) -> list[str]:
    """Flags under which the answers match if any one output could match both."""
    all_args = [test.checker_args for test in tests]
    rules = [parse_flags(args) for args in all_args]
    ignoring = [flag for flag in IGNORING_FLAGS if any(flag in args for args in all_args)]
    absolutes = [each.absolute_tolerance for each in rules if each.absolute_tolerance is not None]
    relatives = [each.relative_tolerance for each in rules if each.relative_tolerance is not None]
    if max(relatives, default=0) >= 0.5 or (ignoring and (absolutes or relatives)):
        return ["ignore_output"]  # There is no telling.
    shared = ("case_sensitive", *SPACING_FLAGS)
    flags = ignoring + [flag for flag in shared if all(flag in args for args in all_args)]
    # An output may lie between the answers, a whole tolerance from each.
    margin = 2.000001 / (1 - max(relatives, default=0))
    for kind, tolerances in (("absolute", absolutes), ("relative", relatives)):
        if tolerances:
            flags += [f"float_{kind}_tolerance", repr(margin * max(tolerances))]
    return flags
