"""What a built-in checker can show of one output, beside its verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from checkers.trace import Replay


@dataclass(frozen=True)
class Passage:
    """A few lines round one token, with every invisible character made visible."""

    line: int  # The token's.
    before: str
    token: str  # Empty where the text ends.
    after: str


@dataclass(frozen=True)
class Difference:
    found: Passage
    expected: Passage


@dataclass(frozen=True)
class Explanation:
    replay: Replay | None = None
    solution: Replay | None = None  # One that exists, where the output says that none does.
    difference: Difference | None = None


# It takes what a `Checker` takes.
Explainer = Callable[[bytes, bytes, bytes | None, Sequence[str]], Explanation]
