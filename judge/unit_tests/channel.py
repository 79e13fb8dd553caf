"""Talks with a test runner in a box, through a socket that is the runner's standard input.

The judge sends a secret word on a line, and then a request in the runner's own format. The runner
writes events to the same socket: a newline, the word, an `Event` as JSON, and a newline. Anything
else is ignored. A socket cannot be opened again or read back, so other code in the box cannot
learn the word from it. The runner's standard output and error are one file, of what tests print.
"""

import os
import secrets
import select
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, Self

from pydantic import BaseModel, NonNegativeInt, ValidationError

from judge.sandbox import streams
from judge.sandbox.box import Box
from judge.sandbox.command import Command, Measurement
from judge.text import shorten

MAX_LINE_BYTES = 1 << 20
PRINTED_CHARACTERS = 2000
_CHUNK_BYTES = 1 << 16


class Event(BaseModel):
    """
    ready:  the runner works, and none of the hand-in's code has run yet.
    start:  if the runner ends before the next event, the tests in `names` are to blame.
    result: of the tests in `names`.
    done:   it has run all that it can of the request.
    exit:   the process that ran the request has ended, and the runner takes another request.
    note:   anything else that a framework has to say.
    """

    event: Literal["ready", "start", "result", "done", "exit", "note"]
    names: list[str] = []
    status: Literal["passed", "failed", "error", "skipped", "timeout", "memory"] | None = None
    message: str = ""
    printed: NonNegativeInt | None = None  # The size of standard output so far.
    cpu_ms: NonNegativeInt = 0
    memory_kib: NonNegativeInt = 0
    exit_code: int = 0


class Channel:
    """Starts the command. A request goes to it for as long as it has not ended."""

    def __init__(self, box: Box, command: Command) -> None:
        self.command = command
        self.measurement: Measurement | None = None  # Once it has ended.
        self._box, self._started_s = box, time.monotonic()
        self._output = streams.output_stream()
        self._socket, far_end = socket.socketpair()
        self._socket.setblocking(False)
        with far_end:
            box.start(command, (far_end.fileno(), self._output, self._output))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def age_ms(self) -> int:
        return int((time.monotonic() - self._started_s) * 1000)

    @property
    def printed_bytes(self) -> int:
        return os.fstat(self._output).st_size

    def printed(self, start: int = 0, end: int | None = None) -> str:
        """Of a long text, the start and the end."""
        end = self.printed_bytes if end is None else min(end, self.printed_bytes)
        if end <= start:
            return ""
        half = min(4 * PRINTED_CHARACTERS, end - start)
        rest = max(start + half, end - half)
        text = os.pread(self._output, half, start) + os.pread(self._output, end - rest, rest)
        return shorten(text, PRINTED_CHARACTERS)

    def all_printed(self) -> bytes:
        return streams.read_stream(self._output, self.command.output_bytes)

    def ask(self, request: bytes) -> Iterator[Event]:
        """Ends after an `exit` event, or when the command does."""
        word = secrets.token_hex(16).encode()
        for line in self._exchange(word + b"\n" + request):
            if line.startswith(word):
                with suppress(ValidationError):
                    event = Event.model_validate_json(line[len(word) :])
                    yield event
                    if event.event == "exit":
                        return

    def close(self) -> None:
        if self._socket.fileno() < 0:
            return
        try:
            if not self.measurement:
                self._box.stop()
                self.measurement = self._box.finish()
        finally:
            self._socket.close()
            os.close(self._output)

    def _exchange(self, request: bytes) -> Iterator[bytes]:
        unsent, unended = memoryview(request), b""
        waiting = select.poll()
        waiting.register(self._box, select.POLLIN)
        waiting.register(self._socket, select.POLLIN | select.POLLOUT)
        while True:
            ready = dict(waiting.poll())
            if ready.get(self._socket.fileno(), 0) & select.POLLOUT:
                try:
                    unsent = unsent[self._socket.send(unsent) :]
                except ConnectionError:
                    unsent = unsent[:0]
                if not unsent:
                    waiting.modify(self._socket, select.POLLIN)
            try:
                chunk = self._socket.recv(_CHUNK_BYTES)
            except BlockingIOError:
                if self._box.fileno() in ready:
                    break
                continue
            except ConnectionError:
                break
            if not chunk:
                break
            *lines, unended = (unended + chunk).split(b"\n")
            unended = unended[:MAX_LINE_BYTES]
            yield from lines
        self.measurement = self._box.finish()
