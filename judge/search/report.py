"""What a search for a small failing input found."""

from typing import Annotated

from pydantic import BaseModel, Field

from judge.aliases import JSON_BY_ALIAS
from judge.feedback.detail import TestDetail
from judge.wording import counted

DEFAULT_SECONDS = 10


class SearchReport(BaseModel):
    model_config = JSON_BY_ALIAS

    # Of the smallest failing input.
    detail: Annotated[TestDetail | None, Field(alias="exhibit")] = None
    tries: int = 0  # Different inputs that the program was judged on.
    largest_size: int = 0
    is_exhausted: bool = False  # The generator had nothing new left to give.

    @property
    def summary(self) -> str:
        tries = counted(self.tries, "input")
        if self.detail:
            return f"This is the smallest failure among {tries}."
        more = " The generator gave no others." if self.is_exhausted else ""
        return (
            f"No failing input was found among {tries} of size up to {self.largest_size}.{more} "
            "That does not show the program right: it may fail only on large or rare inputs."
        )


class CustomRunReport(BaseModel):
    """A site stores this as JSON: fields may be added with defaults, but not renamed or removed."""

    model_config = JSON_BY_ALIAS

    step: str = ""  # While it runs.
    details: Annotated[list[TestDetail], Field(alias="exhibits")] = []
    search: SearchReport | None = None
    compile_error: str = ""
    public_compile_error: str = ""  # It quotes no secret included file. Older workers give none.
    objection: str = ""  # The validator's, to the solver's own input.
    remark: str = ""
    failure: str = ""  # The jury's or ours, for staff.
