"""A command's standard streams are files in memory.

Unlike stored files they show no path and can be opened again as /dev/stdin or /dev/stdout, and
unlike pipes they never make a program wait for the judge.
"""

import ctypes
import fcntl
import os

EXCERPT_BYTES = 32 * 1024

# Portable builds of Python, such as conda's, have neither os.memfd_create nor these constants.
_LIBC = ctypes.CDLL(None, use_errno=True)
_MFD_CLOEXEC, _MFD_ALLOW_SEALING = 1, 2
_F_ADD_SEALS, _SEAL_SHRINK_GROW_AND_WRITE = 1033, 2 | 4 | 8


def input_stream(content: bytes) -> int:
    descriptor = _memory_file(b"input", _MFD_ALLOW_SEALING)
    written = os.pwrite(descriptor, content, 0)
    while written < len(content):
        written += os.pwrite(descriptor, memoryview(content)[written:], written)
    fcntl.fcntl(descriptor, _F_ADD_SEALS, _SEAL_SHRINK_GROW_AND_WRITE)
    return descriptor


def output_stream() -> int:
    descriptor = _memory_file(b"output", 0)
    # Appending makes writes through /dev/stdout and through descriptor 1 line up, as in a pipe.
    fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_APPEND)
    return descriptor


def pipe() -> tuple[int, int]:
    """A pipe that a box's user, who may not be ours, can open again as /dev/stdin."""
    read_end, write_end = os.pipe()
    os.fchmod(read_end, 0o666)
    return read_end, write_end


def read_stream(descriptor: int, limit_bytes: int) -> bytes:
    size = os.lseek(descriptor, 0, os.SEEK_END)
    return os.pread(descriptor, min(size, limit_bytes), 0) if size else b""


def read_excerpt(descriptor: int) -> bytes:
    size = os.lseek(descriptor, 0, os.SEEK_END)
    if size <= EXCERPT_BYTES:
        return os.pread(descriptor, size, 0) if size else b""
    half = EXCERPT_BYTES // 2
    return os.pread(descriptor, half, 0) + b"\n[...]\n" + os.pread(descriptor, half, size - half)


def _memory_file(name: bytes, flags: int) -> int:
    descriptor: int = _LIBC.memfd_create(name, _MFD_CLOEXEC | flags)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor
