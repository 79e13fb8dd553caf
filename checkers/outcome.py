"""Verdicts, and what a checker says about one output."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RTE = "RTE"
    CE = "CE"
    JE = "JE"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Verdict.AC: "Accepted",
    Verdict.WA: "Wrong answer",
    Verdict.TLE: "Time limit exceeded",
    Verdict.MLE: "Memory limit exceeded",
    Verdict.OLE: "Output limit exceeded",
    Verdict.RTE: "Run-time error",
    Verdict.CE: "Compile error",
    Verdict.JE: "Judge error",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """`message` may quote the test or the output; `public_message` is fit for a secret test."""

    verdict: Verdict
    message: str = ""
    public_message: str = ""


# Arguments: the test's input, the output to judge, the jury's answer if any, the checker's flags.
Checker = Callable[[bytes, bytes, bytes | None, Sequence[str]], Outcome]
