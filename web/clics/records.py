"""The parts of a feed's objects that standings depend on, from 2019 to the draft after 2026-01."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from web.clics.times import read_instant, read_relative
from web.core.standings.model import MINUTE_MS

MAX_SCORE = 10**9


def _rounded(score: Decimal) -> Decimal:
    return round(score, 9)


Id = Annotated[str, Field(min_length=1)]
Milliseconds = Annotated[int, BeforeValidator(read_relative)]
Instant = Annotated[AwareDatetime, BeforeValidator(read_instant)]
Score = Annotated[Decimal, Field(ge=-MAX_SCORE, le=MAX_SCORE), AfterValidator(_rounded)]


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise PydanticCustomError("object", "it must be an object")
        return {name: value for name, value in data.items() if value is not None}


class Contest(Record):
    id: str = ""
    name: str = ""
    start_time: Instant | None = None
    duration: Milliseconds = Field(gt=0)
    scoreboard_freeze_duration: Milliseconds = 0
    scoreboard_type: Literal["pass-fail", "score"] = "pass-fail"
    main_scoreboard_group_id: Id | None = None
    penalty_time: int = Field(20, ge=0, le=10**6)

    @field_validator("penalty_time", mode="before")
    @classmethod
    def _in_minutes(cls, value: object) -> object:
        if ":" not in str(value):
            return value
        minutes, rest_ms = divmod(read_relative(value), MINUTE_MS)
        if rest_ms:
            raise ValueError("Adjudge can count only whole minutes of penalty")
        return minutes


class RemovedInterval(Record):
    """A time for which the contest's clock stood still."""

    start: Instant
    end: Instant | None = None


class State(Record):
    started: Instant | None = None
    frozen: Instant | None = None
    ended: Instant | None = None
    thawed: Instant | None = None
    finalized: Instant | None = None
    end_of_updates: Instant | None = None
    removed_intervals: list[RemovedInterval] = Field([], exclude=True, max_length=1000)


class Member(Record):
    """Of a collection."""

    id: Id


class JudgementType(Member):
    solved: bool
    penalty: bool | None = None


class Problem(Member):
    label: str = ""
    name: str = ""
    ordinal: int = 0
    max_score: Score | None = None
    score_places: int = Field(6, ge=0, le=6)  # Our own addition.


class Group(Member):
    name: str = ""
    hidden: bool = False
    sortorder: int = 0  # DOMjudge has a board for each.


class Team(Member):
    name: str = ""
    display_name: str = ""
    group_ids: list[Id] = []
    group_id: Id | None = None  # The older form.
    hidden: bool = False


class Submission(Member):
    team_id: Id | None = None
    problem_id: Id
    contest_time: Milliseconds
    time: Instant | None = None


class Subtask(Record):
    name: str
    score: Score


class Judgement(Member):
    submission_id: Id
    judgement_type_id: Id | None = None
    simplified_judgement_type_id: Id | None = None
    start_time: Instant | None = None
    start_contest_time: Milliseconds | None = None
    score: Score | None = None
    subtasks: tuple[Subtask, ...] = ()  # Our own addition.
    current: bool = True
    valid: bool = True  # DOMjudge's word for `current`.
