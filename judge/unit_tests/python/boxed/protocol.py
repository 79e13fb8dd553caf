"""The runner's end of the channel to the judge."""

from json import JSONEncoder
from os import _exit, fstat, getpid, write
from typing import Literal, TypedDict

_encode = JSONEncoder().encode


class Request(TypedDict):
    """It travels as its size in 8 bytes, and then in marshal's format."""

    action: Literal["find", "run"]
    files: dict[str, bytes]  # To lay out.
    hand_in: list[str]  # The paths among them of the hand-in's.
    code: dict[str, bytes]  # The assignment's Python files, compiled.
    test_files: list[str]
    search_folders: list[str]  # For the assignment's modules.
    settings_file: str
    names: list[str]  # Of the tests to run.
    all_names: list[str]  # With those of the same layout that have already run.
    checked_files: list[str]  # A syntax error in one is a compile error.
    expected_modules: list[str]  # Those of the starter and the reference.
    imported_modules: list[str]  # By the assignment's files.
    may_lack_modules: bool  # Tests are being found, and there is no reference.
    hanging_files: list[str]
    plugin_folder: str
    time_ms: int


class Reporter:
    """It binds all that it calls beforehand, as tests replace things with mocks."""

    def __init__(self, descriptor: int, output: int, word: bytes) -> None:
        self._descriptor, self._output, self._word = descriptor, output, word
        self._process = getpid()

    def send(self, event: str, **fields: object) -> None:
        if getpid() != self._process:  # The hand-in forked, and its copy has come back here.
            _exit(0)
        text = _encode({"event": event, "printed": fstat(self._output).st_size, **fields})
        line = b"\n" + self._word + text.encode() + b"\n"
        while line:
            line = line[write(self._descriptor, line) :]
