"""Reads results.json, by Gradescope's specification."""

import html
import json
import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from judge.report import Visibility
from judge.running.points import ZERO, tidy
from judge.text import shorten, without_colour
from problems.decoding import decode

MAX_RESULTS_BYTES = 32 << 20
MAX_TESTS = 5000
_ROUNDING = Decimal("0.001")  # Scripts add their scores up as floats.
_BREAK = re.compile(r"(?i)<br\s*/?>|</(p|div|li|tr|h[1-6]|pre|summary)>\n?")
# Only these, since a compiler's message has <iostream> in it.
_TAG = re.compile(
    r"(?i)</?(a|b|blockquote|code|details|div|em|font|h[1-6]|hr|i|img|li|ol|p|pre|small|span"
    r"|strong|sub|summary|sup|table|tbody|td|th|thead|tr|tt|u|ul)(\s[^<>]*+|/)?>"
)


class UnreadableResultsError(Exception):
    """The text follows "results.json", and quotes none of it."""


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return str(value)


def _as_visibility(value: Any) -> Visibility:
    """One that is mistyped must not show a test."""
    word = str(value).strip().lower()
    return Visibility(word) if word in list(Visibility) else Visibility.HIDDEN


_Points = Annotated[Decimal, Field(ge=-(10**9), le=10**9)]
_Text = Annotated[str, BeforeValidator(_as_text)]
_Visibility = Annotated[Visibility, BeforeValidator(_as_visibility)]


class _Part(BaseModel):
    score: _Points | None = None
    output: _Text = ""
    output_format: _Text = ""
    visibility: _Visibility | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return {key: value for key, value in values.items() if value not in (None, "")}


class ReportedTest(_Part):
    max_score: _Points | None = None
    status: _Text = ""
    name: _Text = ""
    name_format: _Text = ""
    number: _Text = ""

    @property
    def worth(self) -> Decimal:
        return max(ZERO, (self.score or ZERO) if self.max_score is None else self.max_score)

    @property
    def has_passed(self) -> bool:
        if (status := self.status.lower()) in ("passed", "failed"):
            return status == "passed"
        return tidy(self.score or ZERO) >= tidy(self.max_score or ZERO)


class Results(_Part):
    tests: list[ReportedTest] = Field(default=[], max_length=MAX_TESTS)
    test_output_format: _Text = ""
    test_name_format: _Text = ""
    stdout_visibility: _Visibility = Visibility.HIDDEN

    @property
    def total(self) -> Decimal:
        return tidy(self._sum if self.score is None else self.score)

    @property
    def worth(self) -> Decimal:
        """Of the tests that this run names."""
        return tidy(sum((test.worth for test in self.tests), ZERO))

    @property
    def states_worth(self) -> bool:
        return all(test.max_score is not None for test in self.tests if test.score is not None)

    @property
    def overrides_sum(self) -> bool:
        return abs(self.total - self._sum) > _ROUNDING

    @property
    def _sum(self) -> Decimal:
        return sum((test.score or ZERO for test in self.tests), ZERO)


def read_results(content: bytes | None) -> Results:
    if content is None:
        raise UnreadableResultsError("was not written")
    if len(content) > MAX_RESULTS_BYTES:
        raise UnreadableResultsError(f"is over {MAX_RESULTS_BYTES >> 20} MiB")
    if not (text := decode(content)).strip():
        raise UnreadableResultsError("is empty")
    try:
        # Shell scripts put line breaks into strings as they are.
        values = json.loads(text, parse_float=Decimal, strict=False)
    except json.JSONDecodeError as error:
        raise UnreadableResultsError(f"is not JSON (line {error.lineno}: {error.msg})") from None
    except (ValueError, ArithmeticError, RecursionError):
        raise UnreadableResultsError("is nested too deeply, or has a huge number") from None
    if not isinstance(values, dict) or all(values.get(key) is None for key in ("score", "tests")):
        raise UnreadableResultsError("has neither `score` nor `tests`")
    try:
        return Results.model_validate(values)
    except RecursionError:
        raise UnreadableResultsError("is nested too deeply") from None
    except ValidationError as error:
        first = error.errors()[0]
        key = next(part for part in reversed(first["loc"]) if isinstance(part, str))
        raise UnreadableResultsError(f"has a bad `{key}`: {first['msg'].lower()}") from None


def as_plain_text(text: str, text_format: str, limit_characters: int) -> str:
    text = without_colour(text)
    if text_format in ("html", "simple_format"):
        text = html.unescape(_TAG.sub("", _BREAK.sub("\n", text)))
    return shorten(text.encode(errors="replace"), limit_characters)
