"""What one verification job found. Each job has its own, so the report's order is never a race."""

from judge.verification.report import Verification

_SHOWN_NAMES = 3


def empty_part() -> Verification:
    return Verification(ok=True, mutants_accepted=0)


def merge(parts: list[Verification]) -> Verification:
    whole = empty_part()
    for part in parts:
        for field, value in part:
            if isinstance(value, list):
                getattr(whole, field).extend(value)
            elif field.startswith("mutants_"):
                setattr(whole, field, getattr(whole, field) + value)
    whole.errors, whole.warnings = (list(dict.fromkeys(m)) for m in (whole.errors, whole.warnings))
    whole.ok = not whole.errors
    return whole


def some_of(names: list[str]) -> str:
    more = len(names) - _SHOWN_NAMES
    return ", ".join(names[:_SHOWN_NAMES]) + (f" and {more} more" if more > 0 else "")
