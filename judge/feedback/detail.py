"""All that can be shown of one run, in bounded size. It quotes the test, so it may be secret."""

from decimal import Decimal

from pydantic import BaseModel, Field

from checkers.explanation import Explanation
from checkers.outcome import Verdict
from judge.text import printable

EXCERPT_CHARACTERS = 6000


class Excerpt(BaseModel):
    text: str
    size_bytes: int  # Of the whole.
    is_cut: bool


class TestDetail(BaseModel):
    """A site stores this as JSON: fields may be added with defaults, but not renamed or removed."""

    __test__ = False  # Not for pytest to collect.

    name: str  # The test's. Empty for an input that is not one.
    verdict: Verdict | None  # None: the program ended well, but nothing could check its output.
    message: str
    public_message: str  # It quotes neither the test nor the answer.
    input: Excerpt
    output: Excerpt | None = None  # None in an interactive problem.
    answer: Excerpt | None = None
    stderr: Excerpt | None = None
    cpu_ms: int | None = None  # None where no program ran.
    memory_kib: int | None = None
    explanation: Explanation = Explanation()
    image: str = ""  # What a Kattis validator drew, as a data URL.
    # Only an assignment's visible tests have these.
    score: Decimal | None = Field(default=None, exclude_if=lambda score: score is None)
    max_score: Decimal | None = Field(default=None, exclude_if=lambda score: score is None)


def excerpt_of(content: bytes, limit_characters: int = EXCERPT_CHARACTERS) -> Excerpt:
    text = printable(content[: 4 * limit_characters])
    is_cut = len(text) > limit_characters or len(content) > 4 * limit_characters
    return Excerpt(text=text[:limit_characters], size_bytes=len(content), is_cut=is_cut)
