"""How much solvers are told about secret tests."""

from enum import StrEnum

from web.core.errors import RefusalError


class Level(StrEnum):
    """From the least to the most."""

    VERDICT = "verdict"
    MESSAGE = "message"
    FULL = "full"

    @property
    def label(self) -> str:
        return _WORDS[self][0]

    @property
    def description(self) -> str:
        return _WORDS[self][1]


_WORDS = {
    Level.VERDICT: (
        "Verdicts only",
        "Nothing about secret tests. Runs on the samples and on own input are allowed.",
    ),
    Level.MESSAGE: (
        "Verdicts and messages",
        "Also each test's verdict, time and a message that quotes no test; and the playground.",
    ),
    Level.FULL: (
        "Everything",
        "Also the failing test with its answer and replay, and the search for a small input.",
    ),
}


def read_level(text: str) -> Level:
    if text not in list(Level):
        raise RefusalError("Choose one of the feedback levels.", field="feedback")
    return Level(text)
