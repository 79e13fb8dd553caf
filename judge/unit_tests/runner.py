"""Runs tests in one process, and carries on in another after a test hangs, crashes or exits.

The sandbox's limits are on the whole process, and are those of one test, with some time to start.
A test that meets a limit which earlier tests may have used up is run again, first in a new process.
"""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from checkers.outcome import Verdict
from judge.running.verdicts import describe_end, describe_refusal, failure_of
from judge.sandbox.box import Box
from judge.sandbox.command import Command, Measurement, Refusal, SandboxError, Stop
from judge.unit_tests.channel import Channel, Event
from judge.unit_tests.framework import CaseResult
from problems.model import Limits

START_MS = 3000
SKIPPED = "The test was skipped, which earns nothing."
_ENDINGS = {
    "passed": (Verdict.AC, ""),
    "failed": (Verdict.WA, ""),
    "error": (Verdict.RTE, ""),
    "skipped": (Verdict.WA, SKIPPED),
    "memory": (Verdict.MLE, "The program asked for more memory than it may have."),
}


def runner_command(
    argv: Sequence[str], env: Mapping[str, str], limits: Limits, own_mib: int
) -> Command:
    """`own_mib` is the memory that the runner itself needs."""
    time_ms = (limits.time_ms or 0) + START_MS
    memory_kib = (limits.memory_mib + own_mib) * 1024
    output_bytes = limits.output_mib << 20
    return Command(argv, time_ms, time_ms, memory_kib, output_bytes, env, wall_excludes_cpu=True)


@dataclass(frozen=True)
class _Running:
    names: list[str]
    printed_bytes: int
    is_first: bool  # No test had run in this process.
    has_full_time: bool


class Runner:
    """For a program that speaks as `channel.py` says."""

    def __init__(
        self, box: Box, command: Command, time_ms: int, set_up: Callable[[], object] = lambda: None
    ) -> None:
        """`set_up` renews the scratch folder before each start: what is left counts as memory."""
        self._box, self._command, self._time_ms, self._set_up = box, command, time_ms, set_up
        self._channel: Channel | None = None
        self._has_tested = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(SandboxError):  # Every result is in.
            self._stop()

    def run(
        self,
        names: Sequence[str],
        request: Callable[[list[str]], bytes],
        on_note: Callable[[Event], object] = lambda _: None,
    ) -> Iterator[CaseResult]:
        """`request` asks for the tests that are left. It is sent at least once."""
        left = dict.fromkeys(names)
        while (yield from self._attempt(left, request([*left]), on_note)):
            pass

    def _attempt(
        self, left: dict[str, None], request: bytes, on_note: Callable[[Event], object]
    ) -> Generator[CaseResult, None, bool]:
        """Takes tests from `left` as they end. Returns whether to make another attempt."""
        if is_new := not self._channel:
            self._set_up()
        channel = self._channel = self._channel or Channel(self._box, self._command)
        count, exit_code, is_ready, is_done, is_spent = len(left), 0, False, False, False
        running = self._running(channel, [*left], None)
        for event in channel.ask(request):
            if event.event == "ready":
                is_ready = True
            elif event.event == "start":
                running = self._running(channel, event.names, event.printed)
            elif event.event == "result":
                result = self._result(event, channel, running)
                yield from _take(left, event.names, result)
                self._has_tested |= len(left) < count
                is_spent |= result.verdict is Verdict.TLE and result.is_own_run
                running = self._running(channel, [], event.printed)
            elif event.event == "done":
                is_done = True
            elif event.event == "exit":
                exit_code = event.exit_code
            else:
                on_note(event)
        ending = channel.measurement or Measurement(exit_code, Stop.NONE, Refusal.NONE, 0, 0, 0, 0)
        printed = "" if is_done else channel.printed(running.printed_bytes)
        self._has_tested = True
        if channel.measurement or is_spent:
            self._stop()
        if is_done:
            return False
        if not is_ready:
            self._stop()
            if is_new:
                cause = self._ended(ending, printed)
                raise SandboxError(f"the test runner did not start. {cause.summary}\n{printed}")
            return True
        is_slow = ending.stop in (Stop.CPU, Stop.WALL)
        if ending.stop and not (running.is_first or (is_slow and running.has_full_time)):
            return True
        blamed = [name for name in running.names if name in left]
        if not blamed and len(left) == count:
            blamed = [*left]
        yield from _take(left, blamed, self._ended(ending, printed))
        return bool(left)

    def _running(self, channel: Channel, names: list[str], printed: int | None) -> _Running:
        printed = channel.printed_bytes if printed is None else printed
        return _Running(names, printed, not self._has_tested, channel.age_ms <= START_MS)

    def _result(self, event: Event, channel: Channel, running: _Running) -> CaseResult:
        if event.status == "timeout" or event.cpu_ms > self._time_ms:
            verdict, summary = Verdict.TLE, too_slow(self._time_ms)
        else:
            verdict, summary = _ENDINGS[event.status or "error"]
        details = ""
        if verdict is not Verdict.AC:
            printed = channel.printed(running.printed_bytes, event.printed)
            details = with_printed(event.message, printed)
        # The hand-in shares a process with the runner, so its figures could be anything.
        cpu_ms = min(event.cpu_ms, self._command.cpu_ms)
        memory_kib = min(event.memory_kib, self._command.memory_kib)
        is_own_run = verdict is not Verdict.TLE or cpu_ms > self._time_ms // 2
        return CaseResult("", verdict, details, summary, cpu_ms, memory_kib, is_own_run)

    def _ended(self, ending: Measurement, printed: str) -> CaseResult:
        return ended_early("", ending, self._command, self._time_ms, printed)

    def _stop(self) -> None:
        channel, self._channel, self._has_tested = self._channel, None, False
        if channel:
            channel.close()


def _take(left: dict[str, None], names: list[str], result: CaseResult) -> Iterator[CaseResult]:
    for index, name in enumerate(name for name in names if name in left):
        del left[name]
        yield result._replace(name=name, is_own_run=result.is_own_run and not index)


def ended_early(
    name: str, ending: Measurement, command: Command, time_ms: int, printed: str
) -> CaseResult:
    """The result of a test whose process ended, or was stopped, before the test did."""
    verdict, cpu_ms = Verdict.RTE, 0
    summary = f"Before the test had ended, the program {describe_end(ending.exit_code)}."
    if ending.stop is Stop.CPU:
        verdict, summary, cpu_ms = Verdict.TLE, too_slow(time_ms), time_ms
    elif ending.stop is Stop.WALL:
        verdict = Verdict.TLE
        summary = f"The test was asleep or waiting for more than {time_ms / 1000:g} s."
    elif ending.stop and (failure := failure_of(ending._replace(cpu_us=0), b"", command, 1, None)):
        verdict, summary = failure.verdict, failure.message
    summary = f"{summary} {describe_refusal(ending.refusal, b'', None)}".strip()
    return CaseResult(name, verdict, with_printed("", printed), summary, cpu_ms, ending.memory_kib)


def too_slow(time_ms: int) -> str:
    return f"The test used more than {time_ms / 1000:g} s of CPU time."


def with_printed(message: str, printed: str) -> str:
    return f"{message}\nIt printed:\n{printed}".strip() if printed else message
