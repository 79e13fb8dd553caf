"""Limits that the judge itself was started under, which its boxes cannot raise."""

import resource
import signal

from judge.sandbox.command import Command, Measurement, SandboxError


def check_inherited_limits(command: Command, crash: Measurement) -> None:
    """Raises `SandboxError` if one is below the command's own, and may have ended it."""
    memory_bytes, stack_bytes = command.memory_kib * 1024, _hard(resource.RLIMIT_STACK)
    has_filled_stack = crash.exit_code == -signal.SIGSEGV and crash.memory_kib * 1024 >= stack_bytes
    for option, limit_bytes, needed_bytes in (
        ("-s", stack_bytes, memory_bytes if has_filled_stack else 0),
        ("-f", _hard(resource.RLIMIT_FSIZE), command.output_bytes),
        ("-v", resource.getrlimit(resource.RLIMIT_AS)[0], memory_bytes),
        ("-d", resource.getrlimit(resource.RLIMIT_DATA)[0], memory_bytes),
    ):
        if limit_bytes != resource.RLIM_INFINITY and limit_bytes < needed_bytes:
            raise SandboxError(
                f"Adjudge runs under `ulimit {option}` of {limit_bytes >> 20} MiB, and a program "
                f"that may use {needed_bytes >> 20} MiB failed. Start Adjudge without that limit."
            )


def _hard(limit: int) -> int:
    return resource.getrlimit(limit)[1]
