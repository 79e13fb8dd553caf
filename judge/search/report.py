"""What a search for a small failing input found."""

from pydantic import BaseModel

from judge.exhibit import Exhibit

DEFAULT_SECONDS = 10


class SearchReport(BaseModel):
    exhibit: Exhibit | None = None  # Of the smallest failing input.
    tries: int = 0  # Different inputs that the program was judged on.
    largest_size: int = 0
    is_exhausted: bool = False  # The generator had nothing new left to give.

    @property
    def summary(self) -> str:
        tries = f"{self.tries:,} input{'' if self.tries == 1 else 's'}"
        if self.exhibit:
            return f"This is the smallest failure among {tries}."
        more = " The generator gave no others." if self.is_exhausted else ""
        return (
            f"No failing input was found among {tries} of size up to {self.largest_size}.{more} "
            "That does not show the program right: it may fail only on large or rare inputs."
        )


class TrialReport(BaseModel):
    """A site stores this as JSON: fields may be added with defaults, but not renamed or removed."""

    step: str = ""  # While it runs.
    exhibits: list[Exhibit] = []
    search: SearchReport | None = None
    compile_error: str = ""
    objection: str = ""  # The validator's, to the solver's own input.
    remark: str = ""
    failure: str = ""  # The jury's or ours, for staff.
