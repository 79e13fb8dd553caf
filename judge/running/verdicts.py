"""Turns the sandbox's measurements into a verdict and plain words."""

import signal

from checkers.outcome import Verdict
from judge.feedback.crashes import describe_exception
from judge.languages.definition import Language
from judge.running.outcome import TestOutcome
from judge.sandbox.command import Command, Measurement, Refusal, Stop

_REFUSED = {
    Refusal.PROCESS: "start another process (threads are allowed)",
    Refusal.NETWORK: "use the network",
    Refusal.SIGNAL: "signal another process",
    Refusal.LINK: "make a symbolic link, a named pipe or a device",
    Refusal.OUTSIDE: "write outside its working folder and /tmp",
    Refusal.TRACE: "look into another process",
}
_USUAL_CAUSES = {
    signal.SIGSEGV: "a bad pointer, an index out of range or a huge local array",
    signal.SIGBUS: "a bad pointer",
    signal.SIGABRT: "abort(), a failed assertion or an uncaught exception",
    signal.SIGFPE: "an integer division by zero",
    signal.SIGILL: "a function that ends without returning its value",
    signal.SIGTRAP: "a function that ends without returning its value",
    signal.SIGXFSZ: "a file that grew too large",
    signal.SIGSYS: "a system call for another processor",
}


def failure_of(
    measurement: Measurement,
    stderr: bytes,
    command: Command,
    time_ms: int,
    language: Language | None,
    waiting_hint: str = "",
) -> TestOutcome | None:
    """None if the program ended well and within its limits, so that its output decides."""
    stop, exit_code = measurement.stop, measurement.exit_code
    if not stop and not exit_code and measurement.cpu_us <= time_ms * 1000:
        return None
    memory = f"{command.memory_kib // 1024} MiB"
    if stop is Stop.OUTPUT:
        return _plain(
            Verdict.OLE,
            f"The program wrote more than {command.output_bytes >> 20} MiB of output. The same "
            "limit holds for standard error.",
        )
    if stop is Stop.MEMORY:
        return _plain(Verdict.MLE, f"The program needed more than {memory}, counting its files.")
    if stop is Stop.CPU or measurement.cpu_us > time_ms * 1000:
        return _plain(Verdict.TLE, f"The program used more than {time_ms / 1000:g} s of CPU time.")
    if stop is Stop.WALL:
        return _plain(
            Verdict.TLE,
            f"The program was asleep or waiting when {command.wall_ms / 1000:g} s had passed. "
            + waiting_hint,
        )
    if stop is Stop.DEADLOCK:
        return _plain(
            Verdict.TLE, f"The program and the judge waited for each other. {waiting_hint}"
        )
    if stop is Stop.HIDING:
        return _plain(
            Verdict.MLE,
            "The program's files cannot be counted: it has folders over 100 deep, or holds on to "
            "too many that it has deleted.",
        )
    if stop is Stop.THREADS:
        return _plain(Verdict.RTE, f"The program started more than {command.max_threads} threads.")
    if stop:
        return _plain(Verdict.RTE, "The program was stopped after 100 refused calls.")
    is_c = language and ".c" in language.extensions
    hint = " In C, `main` must be an `int` and return 0." if is_c and exit_code > 0 else ""
    return _crash(f"The program {describe_end(exit_code)}.{hint}", stderr, command, language)


def thread_crash_of(
    stderr: bytes, command: Command, language: Language | None
) -> TestOutcome | None:
    """Why an output was wrong, where a thread's death leaves the exit status at 0."""
    if language and _says(stderr, language.thread_crash):
        return _crash("A thread died of an uncaught exception.", stderr, command, language)
    return None


def _crash(message: str, stderr: bytes, command: Command, language: Language | None) -> TestOutcome:
    if language and _says(stderr, language.out_of_memory):
        # The allowance is the runtime's, and a heap that it caps does not get it.
        own_mib = command.memory_kib // 1024 - language.extra_memory_mib
        return _plain(Verdict.MLE, f"The program asked for more memory than its {own_mib} MiB.")
    exception = describe_exception(stderr, language.id) if language else ""
    return _plain(Verdict.RTE, f"{message} {exception}")


def describe_end(exit_code: int) -> str:
    if exit_code >= 0:
        return f"exited with status {exit_code}"
    if -exit_code not in set(signal.Signals):
        return f"was ended by signal {-exit_code}"
    ending = signal.Signals(-exit_code)
    cause = f", usually from {_USUAL_CAUSES[ending]}" if ending in _USUAL_CAUSES else ""
    return f"was ended by {ending.name} ({signal.strsignal(ending)}){cause}"


def describe_refusal(refusal: Refusal, stderr: bytes, language: Language | None) -> str:
    signs = language.network_error if language else ()
    if refusal is Refusal.NETWORK and signs and not _says(stderr, signs):
        return ""  # It was only the runtime, probing.
    return f"The program tried to {_REFUSED[refusal]}, which is not allowed." if refusal else ""


def _says(stderr: bytes, phrases: tuple[str, ...]) -> bool:
    return any(phrase.encode() in stderr for phrase in phrases)


def _plain(verdict: Verdict, message: str) -> TestOutcome:
    return TestOutcome(verdict, message.strip(), message.strip())
