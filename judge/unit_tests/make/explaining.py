"""Turns a test program's run into a verdict and a message."""

import re
from textwrap import dedent

from checkers.outcome import Verdict
from judge.sandbox.command import Stop
from judge.text import shorten, without_colour
from judge.unit_tests.channel import PRINTED_CHARACTERS
from judge.unit_tests.framework import CaseResult
from judge.unit_tests.make.building import WORK
from judge.unit_tests.make.running import Frame, ProgramRun
from judge.unit_tests.runner import SKIPPED, ended_early

_MAX_FRAMES = 6
# The frameworks' banners and totals.
_NOISE = re.compile(
    r"^(?:\[ *(?:[=-]+|RUN|OK|PASSED|FAILED) *\].*|\[doctest\].*|[-=~.]{20,}|\d+ Tests \d+ Fail.*"
    r"|OK|FAIL|Note: Google Test filter.*|Running (?:main\(\)|suite\(s\)).*| *1 FAILED TEST.*"
    r"|\d+%: Checks: .*|Filters: .*|.* is a Catch.* host application\.|Run with -\? for options"
    r"|Randomness seeded.*|(?:test cases|assertions): .*|.*:\d+:\w+:PASS)?\n",
    re.MULTILINE,
)
_SKIP = re.compile(r":IGNORE\b|\[ +SKIPPED +\]")
_FAILED_ASSERTION = re.compile(r": Assertion `.*' failed\.$", re.MULTILINE)
_ADDRESS_FINDING = re.compile(r"^=+\d+=+ERROR: AddressSanitizer: (?:attempting )?([\w-]+)", re.M)
_UNDEFINED_FINDING = re.compile(r"^.*: runtime error: ", re.MULTILINE)
_FINDINGS = {
    "heap-buffer-overflow": "read or wrote outside a block that it allocated",
    "stack-buffer-overflow": "read or wrote outside a local array",
    "stack-buffer-underflow": "read or wrote outside a local array",
    "dynamic-stack-buffer-overflow": "read or wrote outside a local array",
    "global-buffer-overflow": "read or wrote outside a global array or a string literal",
    "heap-use-after-free": "used memory after freeing it",
    "stack-use-after-scope": "used a local variable after its end",
    "double-free": "freed the same memory twice",
    "free": "freed memory that it had not allocated",
    "alloc-dealloc-mismatch": "mixed up free, delete and delete[]",
    "stack-overflow": "ran out of stack, usually from recursion that never ends",
    "SEGV": "followed a null or bad pointer",
    "FPE": "divided an integer by zero",
}
_SANITIZER_FRAME = re.compile(r" *#\d+ 0x\w+ +(?:in (.*) (/work/\S+))?")
_SANITIZER_FACT = re.compile(r"(READ|WRITE) of size \d+|.* is located .*region|.* here:|.*<== .*")


def result_of(name: str, run: ProgramRun, time_ms: int, *, has_passed: bool) -> CaseResult:
    """`has_passed` is what the framework says, which counts only if the program ends well."""
    measured, cpu_ms = run.measurement, run.measurement.cpu_us // 1000
    if cpu_ms > time_ms and not measured.stop:
        measured = measured._replace(stop=Stop.CPU)
    printed = without_colour(run.printed)
    verdict, summary, details = Verdict.WA, "", _tidy(printed)
    if not measured.stop and measured.exit_code and (finding := _sanitizer_finding(printed)):
        verdict, (summary, details) = Verdict.RTE, finding
    elif run.status is None and not measured.stop and _FAILED_ASSERTION.search(printed):
        pass
    elif run.status is None or measured.stop or measured.exit_code != run.status % 256:
        ending = ended_early(name, measured, run.command, time_ms, details)
        verdict, summary = ending.verdict, ending.summary
        places = [dedent(_places(note.frames)) for note in run.of_kind("crashed", "exited")[:1]]
        details = "\n".join(filter(None, (*places, ending.details)))
    elif run.status or not has_passed:
        summary = SKIPPED if _SKIP.search(printed) else ""
        details = details or f"The test failed, and its program ended with status {run.status}."
    elif leaked := run.of_kind("leaked"):
        verdict, summary = (
            Verdict.RTE,
            "The program leaked memory: it lost blocks without freeing them.",
        )
        blocks, _, size = leaked[0].text.partition(" ")
        stacks = dict.fromkeys(_places(note.frames) for note in run.of_kind("leak"))
        details = "\nOne was allocated\n".join((f"Blocks lost: {blocks}. Bytes: {size}.", *stacks))
    else:
        verdict, details = Verdict.AC, ""
    return CaseResult(name, verdict, details, summary, cpu_ms, measured.memory_kib)


def _tidy(printed: str) -> str:
    ends = printed if len(printed) < 100_000 else printed[:50_000] + printed[-50_000:]
    return shorten(_NOISE.sub("", ends + "\n").encode(), PRINTED_CHARACTERS)


def _places(frames: list[Frame]) -> str:
    lines = dict.fromkeys(f"  at {f.function} ({f.file}:{f.line})" for f in frames)
    return "\n".join([*lines][:_MAX_FRAMES])


def _sanitizer_finding(printed: str) -> tuple[str, str] | None:
    """A sentence, and the report without its addresses, memory maps and libraries' frames."""
    if found := _ADDRESS_FINDING.search(printed):
        what = _FINDINGS.get(found[1], "used memory wrongly")
        summary, first = f"AddressSanitizer found that the program {what}.", found[1]
    elif found := _UNDEFINED_FINDING.search(printed):
        summary = "UndefinedBehaviorSanitizer found that the program did something undefined."
        first = printed[found.start() :].partition("\n")[0]
    else:
        return None
    lines, depth = [first], 0
    for line in printed[found.end() :].splitlines()[1:1000]:
        if frame := _SANITIZER_FRAME.match(line):
            depth += bool(frame[1])
            if frame[1] and depth <= _MAX_FRAMES:
                lines.append(f"  at {frame[1]} ({WORK.sub('', frame[2])})")
        elif fact := _SANITIZER_FACT.match(line.strip()[:300]):
            lines.append(re.sub(r"0x\w+", "The address", fact[0]).replace(" by thread T0", ""))
            depth = 0
    return summary, "\n".join(lines)
