"""Runs a command of the lecturer's own, and reads the JUnit XML or the TAP that it leaves."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from checkers.outcome import Verdict
from judge.compiling.builder import CompileError
from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.running.outcome import JuryError
from judge.sandbox.command import Run
from judge.sandbox.scratch import Scratch
from judge.text import shorten
from judge.unit_tests.channel import PRINTED_CHARACTERS
from judge.unit_tests.framework import CaseResult, FoundTest, Framework, Layout
from judge.unit_tests.python.runtime import python_runtime
from judge.unit_tests.reference import rule_out_machine
from judge.unit_tests.reports import ReportError, read_junit_xml, read_tap
from judge.unit_tests.runner import ended_early, runner_command, with_printed
from problems.decoding import decode
from problems.model import Limits

TOOLS_MIB = 256  # Of memory, beside the assignment's limit.
MAX_REPORTS = 1000
_NO_RESULT = "The command reported no result for this test."
# Build tools and test runners obey or run these unasked.
_NOT_THE_STUDENTS = re.compile(
    r"(?i:(gnu)?makefile)|conftest\.py|(site|user)customize\.py|pytest\.\w+|tox\.ini|.*\.(o|pyc|class)"
)


class OwnCommand(Framework):
    @classmethod
    def prove(cls, machine: Machine) -> str:
        command = runner_command(["/bin/sh", "-c", "echo ok | cat"], {}, Limits(time_ms=5000), 0)
        with machine.sandbox.open_box(scripting=True) as box:
            run = box.run(command)
        if run.stdout != b"ok\n":
            raise LanguageError(f"/bin/sh does not work in the sandbox: {shorten(run.stderr, 600)}")
        return "any that writes JUnit XML or TAP"

    def find_tests(self, layout: Layout) -> list[FoundTest]:
        if self.task.sanitized:
            raise JuryError("adjudge.yaml: `sanitized` works with a makefile, not with `command`.")
        results, rest = self._run(layout)
        if rest.summary != _NO_RESULT or (not results and not self._needs_hidden(layout)):
            raise JuryError(
                "The command must run to its end and report its tests, in JUnit XML or TAP, for "
                f"the {'reference' if self.problem.solutions else 'starter'}. "
                + "\n".join(filter(None, (rest.summary.removeprefix(_NO_RESULT), rest.details)))
            )
        return [FoundTest(name) for name in results]

    def run(self, layout: Layout, names: Sequence[str]) -> Iterator[CaseResult]:
        if not names:
            return
        results, rest = self._run(layout)
        if not results:
            rule_out_machine(self, layout, self._expect_results)
        for index, name in enumerate(names):
            # The time limit is on the whole command, so the first test carries its time.
            yield results.get(name, rest)._replace(
                name=name,
                cpu_ms=rest.cpu_ms * (not index),
                memory_kib=rest.memory_kib,
                is_own_run=not index,
            )

    def _needs_hidden(self, layout: Layout) -> bool:
        return bool(self.task.hidden_files) and not layout.has_hidden

    def _expect_results(self, layout: Layout) -> None:
        results, rest = self._run(layout)
        if not results:
            raise CompileError(rest.details or rest.summary)

    def _run(self, layout: Layout) -> tuple[dict[str, CaseResult], CaseResult]:
        """With the result of any test that was not reported."""
        files = {
            path: content
            for path, content in layout.hand_in.items()
            if path in self.problem.required_files
            or not _NOT_THE_STUDENTS.fullmatch(PurePosixPath(path).name)
        }
        files |= layout.files
        files |= {f"lib/{path}": self.store.read(jar) for path, jar in self.task.jars.items()}
        readable, env = self._tools()
        argv = ["/bin/sh", "-c", self.task.command]
        command = runner_command(argv, env, self.problem.limits, TOOLS_MIB)
        with self.machine.sandbox.open_box(readable, scripting=True) as box:
            for path, content in files.items():
                box.scratch.put(path, content)
            run = box.run(command)
            results, fault = _read_reports(box.scratch, files, run, command.output_bytes)
            printed = (run.stdout + run.stderr).replace(f"{box.scratch.path}/".encode(), b"")
        measured, shown = run.measurement, shorten(printed, PRINTED_CHARACTERS)
        rest = CaseResult("", Verdict.RTE, with_printed(fault, shown), _NO_RESULT)
        if measured.stop:
            rest = ended_early("", measured, command, self.time_ms, shown)
        return results, rest._replace(
            cpu_ms=measured.cpu_us // 1000, memory_kib=measured.memory_kib
        )

    def _tools(self) -> tuple[list[Path], dict[str, str]]:
        """The assignment's language must be here. A command may also use any other that is."""
        own = self.machine.toolchain(self.problem.languages[0])
        toolchains = [own]
        for language_id in ("c", "cpp", "java", "python3"):
            with suppress(LanguageError):
                toolchains.append(self.machine.toolchain(language_id))
        readable = [path for toolchain in toolchains for path in toolchain.readable]
        bins = [*(str(toolchain.home / "bin") for toolchain in toolchains), "/usr/bin", "/bin"]
        env = {"LC_ALL": "C.UTF-8", "ASAN_OPTIONS": "detect_leaks=0"}
        if own.language.id == "python3" or self.problem.libraries:
            python = python_runtime(self.machine, self.problem.libraries, self.store)
            readable += python.readable
            paths = (python.site_packages, python.folder / "lib")
            env |= python.env | {"PYTHONPATH": ":".join(str(path) for path in paths if path)}
            bins.insert(0, python.env["PATH"].removesuffix(":/usr/bin:/bin"))
        return readable, env | {"PATH": ":".join(dict.fromkeys(bins))}


def _read_reports(
    scratch: Scratch, given: Mapping[str, bytes], run: Run, limit_bytes: int
) -> tuple[dict[str, CaseResult], str]:
    """From the files that it wrote, or else from its output. With why one cannot be read."""
    names = sorted(str(path.relative_to(scratch.path)) for path in scratch.files())
    found, fault = [], ""
    for name in [name for name in names if name.endswith((".xml", ".tap"))][:MAX_REPORTS]:
        content = scratch.read(name, limit_bytes) or b""
        if content != given.get(name):
            limit_bytes -= len(content)
            try:
                found += _read_report(content, is_xml=name.endswith(".xml"))
            except ReportError as error:
                fault = f"{name}: {error}"
    if not found:
        try:
            found = _read_report(run.stdout, is_xml=run.stdout.lstrip().startswith(b"<"))
        except ReportError as error:
            fault = f"Its output: {error}"
    results: dict[str, CaseResult] = {}
    for result in found:
        # A test in several reports must pass in all.
        if result.verdict is not Verdict.AC or result.name not in results:
            results[result.name] = result
    return results, fault


def _read_report(content: bytes, *, is_xml: bool) -> list[CaseResult]:
    return read_junit_xml(content) if is_xml else read_tap(decode(content).splitlines())
