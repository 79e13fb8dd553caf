"""The answers' shapes, for the OpenAPI description. The specification has the rest."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, RootModel


class ClicsVersion(BaseModel):
    version: str
    version_url: str
    provider: dict[str, str]


class ClicsObject(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str


class ClicsObjects(RootModel[list[ClicsObject]]):
    pass


class ClicsAccess(BaseModel):
    capabilities: list[str] = Field(description="None: this API only reads.")
    endpoints: list[dict[str, Any]] = Field(description="Each type, with its properties.")


class ClicsState(BaseModel):
    started: str | None
    frozen: str | None
    ended: str | None
    thawed: str | None
    finalized: str | None
    end_of_updates: str | None


class ClicsEvent(BaseModel):
    type: str
    id: str | None
    data: dict[str, Any] | None = Field(description="The whole object. Null deletes it.")
    token: str


class ScoreboardTotal(BaseModel):
    num_solved: int = Field(0, description="Under ICPC rules.")
    total_time: int = Field(0, description="Under ICPC rules: the penalty, in minutes.")
    score: float = Field(0, description="Under IOI rules.")
    time: int | None = Field(description="The minute of the last solve, or rise in score.")


class ScoreboardCell(BaseModel):
    problem_id: str = Field(description="The problem's slug.")
    num_judged: int = Field(description="Under ICPC rules, up to the first accepted.")
    num_pending: int = Field(description="Unjudged, a judge error, or sent in the freeze.")
    solved: bool = Field(False, description="Under ICPC rules.")
    score: float = Field(0, description="Under IOI rules.")
    time: int = Field(0, description="The minute of the solve, or of the last rise in score.")


class ScoreboardRow(BaseModel):
    rank: int = Field(description="Ties share a rank.")
    team_id: str = Field(description="What joining answered: for an individual, the username.")
    team_name: str
    score: ScoreboardTotal = Field(
        description="num_solved, total_time and time under ICPC rules; score and time under IOI."
    )
    problems: list[ScoreboardCell] = Field(description="Empty for the public before the start.")


class Scoreboard(BaseModel):
    time: str = Field(description="Of the last submission or change of state that it shows.")
    contest_time: str
    state: ClicsState
    rows: list[ScoreboardRow]
