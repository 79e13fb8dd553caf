"""What judging a submission found.

A `message` may quote a secret test, so it is for staff and the command line. Its `public_message`
is what the submitter may read.
"""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field

from checkers.outcome import Verdict
from judge.aliases import JSON_BY_ALIAS
from judge.feedback.detail import TestDetail


class TestResult(BaseModel):
    __test__ = False  # Not for pytest to collect.

    name: str
    verdict: Verdict
    cpu_ms: int
    memory_kib: int
    message: str = ""
    public_message: str = ""
    score: Decimal | None = None  # Only in a scored problem.


class GroupResult(BaseModel):
    name: str
    verdict: Verdict | None  # None: skipped, as a group that it requires was not accepted.
    score: Decimal
    max_score: Decimal | None = None


class Report(BaseModel):
    model_config = JSON_BY_ALIAS

    verdict: Verdict
    score: Decimal = Decimal(0)
    max_score: Decimal | None = None  # None: the problem names no best score.
    message: str = ""
    public_message: str = ""
    tests: list[TestResult] = []  # Those that ran, in order.
    groups: list[GroupResult] = []  # Only in a scored problem.
    detail: Annotated[TestDetail | None, Field(alias="exhibit")] = None  # As secret as `message`.
    blames_machine: bool = Field(False, exclude=True)  # Of a judge error, not the problem.

    @property
    def is_solved(self) -> bool:
        """Accepted with only part of the points is not solved."""
        has_all_points = self.max_score is None or self.score >= self.max_score
        return self.verdict is Verdict.AC and has_all_points
