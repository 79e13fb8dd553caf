"""testdata.yaml, test_group.yaml and a test's own YAML file."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from problems.reading.settings import Score, Settings, Words

LEGACY_SCORING_KEYS = {
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
}
# A group's share of the score is its own. Everything else passes down to what it holds.
_OWN_KEYS = {"max_score", "score_aggregation", "require_pass"}
GROUP_KEYS = LEGACY_SCORING_KEYS | _OWN_KEYS


def _in_order(bounds: tuple[Decimal, Decimal]) -> tuple[Decimal, Decimal]:
    if any(bound.is_nan() for bound in bounds) or bounds[0] > bounds[1]:
        raise ValueError("should be the lowest score and then the highest")
    return bounds


_Bound = Annotated[Decimal, Field(allow_inf_nan=True)]
_Range = Annotated[
    tuple[_Bound, _Bound],
    BeforeValidator(lambda text: text.split() if isinstance(text, str) else text),
    AfterValidator(_in_order),
]


class GroupSettings(Settings):
    unused_keys = (
        "hint description full_feedback input_visualizer_args output_visualizer_args "
        "visualizer_args static_validator_args"
    )

    args: Words = ()
    output_validator_args: Words = ()
    input_validator_args: Words | dict[str, Words] = ()
    static_validation_score: str | None = None

    on_reject: Literal["break", "continue"] = "break"
    grading: Literal["default", "custom"] = "default"
    grader_flags: Words = ()
    accept_score: Score = Decimal(1)
    reject_score: Score = Decimal(0)
    range: _Range | None = None

    max_score: Annotated[Score, Field(ge=0)] | Literal["unbounded"] | None = None
    score_aggregation: Literal["pass-fail", "sum", "min"] | None = None
    require_pass: Words = ()

    def beneath(self, parent: "GroupSettings") -> "GroupSettings":
        inherited = (parent.model_fields_set - _OWN_KEYS) - self.model_fields_set
        return self.model_copy(update={key: getattr(parent, key) for key in inherited})


def modernise(values: dict[str, Any]) -> dict[str, Any]:
    """Gives the keys of earlier versions their present names and shapes."""
    values = dict(values)
    for side in ("input", "output"):
        if (flags := values.pop(f"{side}_validator_flags", None)) is None:
            continue
        if isinstance(flags, dict) and flags.keys() <= {"name", "flags"}:
            name, flags = flags.get("name", ""), flags.get("flags", "")
            if side == "input":
                flags = {str(name): flags}
        values.setdefault(f"{side}_validator_args", flags)
    renamed = {"score": "max_score", "aggregation": "score_aggregation"}
    for block in ("scoring", "grading"):
        if isinstance(values.get(block), dict):
            values |= {renamed.get(key, key): value for key, value in values.pop(block).items()}
    if "require-pass" in values:
        values["require_pass"] = values.pop("require-pass")
    if values.get("on_reject") in ("first_error", "worst_error", "grade"):
        values["on_reject"] = "break" if values["on_reject"] == "first_error" else "continue"
    return values
