"""How much solvers are told about secret tests."""

from enum import StrEnum

from pydantic import BaseModel

from web.core.fields import Checkbox


class FeedbackLevel(StrEnum):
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
    FeedbackLevel.VERDICT: (
        "Verdicts only",
        "Nothing about secret tests. Runs on the samples and on own input are allowed.",
    ),
    FeedbackLevel.MESSAGE: (
        "Verdicts and messages",
        "Also each test's verdict, time and a message that quotes no test; and the playground.",
    ),
    FeedbackLevel.FULL: (
        "Everything",
        "Also the failing test with its answer and replay, and the search for a small input.",
    ),
}


class FeedbackSetting(BaseModel):
    feedback: FeedbackLevel
    public_included_files: Checkbox
