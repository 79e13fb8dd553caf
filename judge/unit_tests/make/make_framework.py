"""Builds C and C++ tests with the assignment's makefile, and runs each in a process of its own."""

import re
import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from checkers.outcome import Verdict
from judge.compiling.builder import CompileError
from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.running.outcome import JuryError
from judge.sandbox.host import tracing_trouble
from judge.unit_tests.framework import (
    CaseResult,
    FoundTest,
    Framework,
    Layout,
    beside_visible,
    without_clashes,
)
from judge.unit_tests.make import sources
from judge.unit_tests.make.building import Build, Program, build
from judge.unit_tests.make.explaining import result_of
from judge.unit_tests.make.running import ProgramRun, ProgramRunner, is_tests_own
from judge.unit_tests.make.selecting import SELECTORS, Selector
from judge.unit_tests.reference import rule_out_machine
from judge.unit_tests.reports import read_tap
from problems.model import Limits

_PRINTS_TAP = re.compile(rb'"not(?: ok| ?")|\btap\.h')
_NOT_DATA = (*sources.CODE_ENDINGS, *sources.MAKEFILES, ".o", ".a", ".so")
_NAMES_HIDDEN = re.compile(r"(?m)^[^#\n]*(\bhidden/|(-C|\bcd) *hidden\b|= *hidden *$)")
_MISSING_LIBRARY = re.compile(
    r"(?m)^/\S*ld: cannot find (-l[\w+-]+)"
    r"|fatal error: ((?:gtest|gmock|catch2|doctest)/[\w.]+|cmocka\.h): No such file"
)
_PROOF = {
    "makefile": b"test: proof.c\n\t$(CC) -o proof proof.c\n",
    "proof.c": b"#include <stdlib.h>\nint main(void) { malloc(1); return !malloc(1); }\n",
}


class Listing(NamedTuple):
    selector: Selector
    run: ProgramRun
    tests: dict[FoundTest, list[int]]  # With their numbers. A test that is run twice has two.


class Make(Framework):
    """A test is named `source::test`, or `source` where it is a whole program."""

    @classmethod
    def prove(cls, machine: Machine) -> str:
        _prove(machine, is_sanitized=False)
        _prove(machine, is_sanitized=True)
        version = machine.toolchain("c").version(machine.cache_dir)
        return f"gcc {version}, with AddressSanitizer and UBSan"

    def find_tests(self, layout: Layout) -> list[FoundTest]:
        try:
            with self._runner(layout) as runner:
                found = [
                    test
                    for program in runner.build.programs
                    if program.sources
                    for test in self._tests_in(runner, program)
                ]
        except (CompileError, JuryError):
            if self.problem.solutions:
                raise
            return _declared_tests(layout.files)
        return [*{test.name: test for test in found}.values()]

    def run(self, layout: Layout, names: Sequence[str]) -> Iterator[CaseResult]:
        with self._runner(layout, is_lenient=layout.has_hidden) as runner:
            for program in runner.build.programs:
                owners = {program.name, *map(sources.stem, program.sources)}
                wanted = [name for name in names if name.partition("::")[0] in owners]
                if program.sources and wanted:
                    yield from self._run_program(runner, program, wanted)
        if runner.build.errors:
            raise CompileError(runner.build.errors)

    def _tests_in(self, runner: ProgramRunner, program: Program) -> list[FoundTest]:
        selector, run, tests = _list(runner, program)
        if not tests and (tap := _tap_results(program, run)):
            if run.status is None:
                ending = result_of("", run, runner.time_ms, has_passed=False)
                raise JuryError(f"{program.path} stops early. {ending.summary}\n{ending.details}")
            tests = {FoundTest(result.name, program.sources[0]): [] for result in tap}
        return [*tests] or [FoundTest(program.name, program.sources[0])] * (not selector.sign)

    def _run_program(
        self, runner: ProgramRunner, program: Program, wanted: Collection[str]
    ) -> Iterator[CaseResult]:
        selector, run, tests = _list(runner, program)
        for test, numbers in tests.items():
            if test.name not in wanted:
                continue
            for number in numbers:
                arguments = selector.arguments(test.name.partition("::")[2], number)
                run = runner.run(program, arguments, number)
                has_passed = selector.has_passed(run) or _was_told_to_pass(
                    run, runner.build.sources[test.file]
                )
                result = result_of(test.name, run, runner.time_ms, has_passed=has_passed)
                if result.verdict is not Verdict.AC:
                    break
            yield result
        if tests:
            return
        if selector.sign and program.own_main and run.status is not None:
            # The linker takes it in place of a library's, such as gtest_main, and says nothing.
            raise CompileError(
                f"{program.own_main} has a main function, which runs in place of the tests. "
                "Remove it, or move it to a file of its own."
            )
        # It was one whole program, which may have printed TAP, or it ended before it listed tests.
        tap = _tap_results(program, run)
        has_passed = not selector.sign and all(each.verdict is Verdict.AC for each in tap)
        whole = result_of(program.name, run, runner.time_ms, has_passed=has_passed)
        yield whole
        if run.of_kind("leaked"):
            tap = []  # Any of them may have leaked.
        yield from tap
        if whole.verdict is not Verdict.AC:
            yield from (whole._replace(name=name, is_own_run=False) for name in wanted)

    @contextmanager
    def _runner(self, layout: Layout, *, is_lenient: bool = False) -> Iterator[ProgramRunner]:
        try:
            built = self._build(layout, is_lenient=is_lenient)
        except CompileError as error:
            self._rule_out_machine(layout, str(error))
            raise
        if built.errors:
            self._rule_out_machine(layout, built.errors)
        files = {**layout.hand_in, **layout.files, **beside_visible(layout.files)}
        prints_tap = any(map(_PRINTS_TAP.search, built.sources.values()))
        with self.machine.sandbox.open_box(built.readable, scripting=True) as box:
            yield ProgramRunner(
                box,
                built,
                _working_files(files, built),
                self.problem.limits,
                layout.is_sanitized,
                prints_tap,
            )

    def _rule_out_machine(self, layout: Layout, errors: str) -> None:
        for name in map("".join, _MISSING_LIBRARY.findall(errors)):
            is_named = any(name.encode() in text for text in layout.files.values())
            # A hand-in can make the compiler say anything, so the reference has the last word.
            if is_named and not (self.problem.solutions and self.task.is_prepared):
                raise LanguageError(f"The tests need {name}, which this machine lacks.")
        if not self.problem.solutions:
            _prove(self.machine, is_sanitized=layout.is_sanitized, salt=secrets.token_hex())
        rule_out_machine(self, layout, self._build)

    def _build(self, layout: Layout, *, is_lenient: bool = False) -> Build:
        given, hidden = layout.files, self.store.read_all(self.task.hidden_files)
        if not _NAMES_HIDDEN.search(sources.makefile_of(given)):
            given, hidden = beside_visible(given), beside_visible(hidden)
        left_out = {path: text for path, text in hidden.items() if path not in given}
        mains = {
            path
            for path, text in given.items()
            if path.endswith(sources.SOURCE_ENDINGS) and sources.has_main(text)
        }
        if layout.has_hidden and mains & hidden.keys() and not self._hides_visible_tests:
            # A makefile that links every source into one program can have only one main function.
            left_out = {path: given[path] for path in mains - hidden.keys()}
        models = (path for each in self.problem.solutions for path in each.program.files)
        expected = [*self.problem.required_files, *self.problem.starter, *models]
        code = sources.students_code(layout.hand_in, given, expected)
        return build(
            self.machine,
            code,
            given,
            left_out,
            is_sanitized=layout.is_sanitized,
            is_lenient=is_lenient,
        )

    @property
    def _hides_visible_tests(self) -> bool:
        """Then a visible program may hold tests that run with the hidden ones."""
        return any(rule.visible is False for rule in self.task.rules)


def _working_files(files: Mapping[str, bytes], built: Build) -> dict[str, bytes]:
    """The data, and the programs that a test may start. No source is among them."""
    data = {path: text for path, text in files.items() if not path.endswith(_NOT_DATA)}
    others = (each for each in built.programs if not each.sources and ".." not in each.path)
    return without_clashes(data | {each.path: each.file.read_bytes() for each in others})


def _list(runner: ProgramRunner, program: Program) -> Listing:
    binary = program.file.read_bytes()
    selector = next(each for each in SELECTORS if each.sign in binary)
    run = runner.run(program, selector.list_arguments)
    declared = {
        path: sources.declared_tests(runner.build.sources[path]) for path in program.sources
    }
    owners = {name: path for path in reversed(declared) for name in declared[path]}
    tests: dict[FoundTest, list[int]] = {}
    for number, name in enumerate(selector.read_names(run), 1):
        owner = sources.stem(owners[name]) if name in owners else program.name
        test = FoundTest(f"{owner}::{name}", owners.get(name, program.sources[0]))
        tests.setdefault(test, []).append(number)
    return Listing(selector, run, tests)


def _tap_results(program: Program, run: ProgramRun) -> list[CaseResult]:
    lines = (note.text for note in run.of_kind("tap") if is_tests_own(note))
    return [each._replace(name=f"{program.name}::{each.name}") for each in read_tap(lines)]


def _was_told_to_pass(run: ProgramRun, source: bytes) -> bool:
    """Unity's TEST_PASS jumps out of a test, just as skipping does."""
    is_reported = ":PASS" in run.printed and ":IGNORE" not in run.printed
    return b"TEST_PASS" in source and is_reported and not run.of_kind("failed")


def _declared_tests(files: Mapping[str, bytes]) -> list[FoundTest]:
    """For when there is nothing to build the tests with."""
    found = []
    for path, text in sorted(files.items()):
        if path.endswith(sources.SOURCE_ENDINGS) and not sources.is_framework(path):
            owner = sources.stem(path)
            names = [f"{owner}::{name}" for name in sources.declared_tests(text)]
            is_whole = sources.has_main(text) and not sources.includes_framework(text)
            found += [FoundTest(name, path) for name in names or [owner] * is_whole]
    return found


def _prove(machine: Machine, *, is_sanitized: bool, salt: str = "") -> None:
    """The program leaks, which only the sanitizers' build must report."""
    what = "The sanitizers do" if is_sanitized else "make does"
    fix = "To get them: sudo apt install --reinstall make gcc g++ binutils"
    try:
        files = {**_PROOF, "salt": salt.encode()}
        built = build(machine, {}, files, {}, is_sanitized=is_sanitized)
    except CompileError as error:
        raise LanguageError(f"{what} not work here. {fix}\n{error}") from error
    with machine.sandbox.open_box(built.readable, scripting=True) as box:
        runner = ProgramRunner(box, built, {}, Limits(time_ms=10_000), is_sanitized, False)
        run = runner.run(built.programs[0])
    if run.status != 0 or bool(run.of_kind("leaked")) != is_sanitized:
        cause = tracing_trouble() or run.printed[:600]
        raise LanguageError(f"{what} not work in the sandbox. {cause}")
