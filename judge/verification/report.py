"""What the bench found. It quotes secret tests, so all of it is for staff only.

A site stores this as JSON: fields may be added with defaults, but not renamed or removed.
"""

from decimal import Decimal

from pydantic import BaseModel

from checkers.outcome import Verdict


class SolutionResult(BaseModel):
    path: str
    expected: str  # The package's own word: "accepted", "wrong_answer".
    ok: bool
    skipped: bool = False  # This machine lacks its language. Not ok, but only a warning.
    reason: str = ""  # Why it is not ok.
    language: str | None = None
    verdict: Verdict | None = None  # None if skipped.
    score: Decimal | None = None  # None if skipped, or stopped once it had proved too slow.
    slowest_ms: int | None = None  # None if it ran no test.
    slowest_test: str = ""
    limit_ms: int | None = None  # With its language's factor.


class ValidatorResult(BaseModel):
    path: str
    ok: bool
    skipped: bool = False
    reason: str = ""
    inputs: int = 0  # How many it was shown; equal inputs count once.
    rejected: list[str] = []  # Names of tests.


class CaseResult(BaseModel):
    """An output or an input that the package itself calls valid or invalid."""

    name: str
    valid: bool
    ok: bool
    message: str = ""


class AcceptedMutant(BaseModel):
    test: str
    change: str  # "the last number replaced by nan"
    excerpt: str
    is_fault: bool = False  # False: it may be a right answer, which only a person can tell.


class Verification(BaseModel):
    ok: bool  # There are no errors.
    errors: list[str] = []  # Every fault below is also here, as "path: cause".
    warnings: list[str] = []
    time_limit_ms: int | None = None
    max_score: Decimal | None = None
    solutions: list[SolutionResult] = []
    validators: list[ValidatorResult] = []
    invalid_inputs: list[CaseResult] = []
    checker_cases: list[CaseResult] = []
    mutants_tried: int = 0
    accepted_mutants: list[AcceptedMutant] = []  # Not those that only changed whitespace.
