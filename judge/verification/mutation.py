"""Shows the checker changed outputs, and decides which of its answers are faults."""

import re
from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from checkers.default import SPACING_FLAGS
from checkers.outcome import Verdict
from judge.finding import Finding
from judge.jury import Jury
from judge.preparing import Progress, judging_programs
from judge.text import shorten
from judge.verification.asking import ask
from judge.verification.findings import blank, some_of
from judge.verification.mutants import WHITESPACE, Kind, Mutant, junk, mutate
from judge.verification.report import AcceptedMutant, Verification
from judge.verification.specimens import Specimen, find_specimens, small_tests
from problems.model import Problem, ProgramChecker, Test

CHECKER_TIME_MS = 10_000  # The tests are small, and a checker that hangs may do so on each mutant.
MAX_CRASHES = 5
_JUNK_TESTS = 3
_EXCERPT_BYTES = 60
_READS_LINES = re.compile(rb"(?<!inf)\.read(Line|String)")

_CRASHES = "fails instead of giving a verdict on"
_ACCEPTS_JUNK = "accepts, in place of a real answer,"
_IGNORES_PADDING = "does not check that the output ends, and accepts"
_MINDS_SPACES = "turns a right output wrong for"
_REJECTS_ALL = "accepts no output that is known to be right, not even"
_HINTS = {
    _MINDS_SPACES: "If spacing is part of the answer, give the checker `space_change_sensitive`.",
    _REJECTS_ALL: "If the answer files are only notes for the checker, add an accepted solution.",
}


class _Outcome(NamedTuple):
    mutant: Mutant
    finding: Finding
    is_accepted: bool = False

    @property
    def is_blank(self) -> bool:
        return not self.mutant.output.strip()

    def of_kind(self, kind: Kind) -> "_Outcome":
        return self._replace(mutant=self.mutant._replace(kind=kind))


def _rejects_blank(outcomes: dict[str, list[_Outcome]]) -> bool:
    return any(o.is_blank and not o.is_accepted for o in chain(*outcomes.values()))


def _excusing_blank(outcomes: list[_Outcome]) -> list[_Outcome]:
    return [o.of_kind(Kind.NEAR) if o.is_blank else o for o in outcomes]


def impatient(problem: Problem) -> Problem:
    time_ms = min(problem.limits.checker_time_ms, CHECKER_TIME_MS)
    limits = problem.limits.model_copy(update={"checker_time_ms": time_ms})
    return problem.model_copy(update={"limits": limits})


class Mutation:
    def __init__(self, jury: Jury, progress: Progress) -> None:
        self._jury, self._progress = jury, progress
        self._found = blank()
        self._crashes = 0
        # By whether it is an error and by what it says: the changes, and the first one's details.
        self._complaints: dict[tuple[bool, str], dict[str, str]] = defaultdict(dict)
        problem = jury.problem
        programs = [p for p in judging_programs(problem) if p is not problem.grader]
        self._path = (problem.interactor.program.name if problem.interactor else "") or (
            ", ".join(program.name for program in programs) or "the checker"
        )

    def run(self) -> Verification:
        if self._jury.problem.interactor:
            self._try_interactor()
        else:
            self._try_checker()
        for (is_error, what), changes in self._complaints.items():
            [(first, details), *others] = changes.items()
            also = f"\nLikewise: {some_of([change for change, _ in others])}." if others else ""
            hint = f"\n{_HINTS[what]}" if is_error and what in _HINTS else ""
            messages = self._found.errors if is_error else self._found.warnings
            messages.append(f"{self._path}: {what} {first} {details}{also}{hint}")
        return self._found

    def _try_interactor(self) -> None:
        """What a solution should say depends on what it hears, so only junk can be tried."""
        self._judge_accepted(self._try_junk())

    def _try_junk(self) -> dict[str, list[_Outcome]]:
        tests = small_tests(self._jury, _JUNK_TESTS)
        return {test.name: self._try(test, list(junk())) for test in tests}

    def _try_checker(self) -> None:
        self._progress("Finding right outputs to change")
        specimens, refused = find_specimens(self._jury)
        for test, output, finding in refused:
            outcome = _Outcome(Mutant(Kind.NEAR, "the answer", output), finding)
            if finding.verdict is Verdict.JE:
                self._complain(True, _CRASHES, test.name, outcome)
            elif output.strip() and not specimens:
                self._complain(True, _REJECTS_ALL, test.name, outcome)
        if specimens:
            self._try_specimens(specimens)
            return
        cause = "was tried only on junk, as no right output is known"
        self._found.warnings.append(f"{self._path}: {cause}")
        outcomes = self._try_junk()
        if _rejects_blank(outcomes):  # Then where it takes one, a blank output may be right.
            outcomes = {name: _excusing_blank(own) for name, own in outcomes.items()}
        self._judge_accepted(outcomes)

    def _try_specimens(self, specimens: list[Specimen]) -> None:
        outcomes = {}
        for specimen in specimens:
            mutants = list(mutate(specimen.output))
            mutants += [
                Mutant(Kind.NEAR, f"the output of {other.test.name}", other.output)
                for other in specimens
                if other.output.strip() and other.output.split() != specimen.output.split()
            ][:2]
            if {*SPACING_FLAGS} & {*specimen.test.checker_args}:
                mutants = [mutant for mutant in mutants if mutant.kind not in WHITESPACE]
            tried = self._try(specimen.test, mutants)
            outcomes[specimen.test.name] = [o for o in tried if o.mutant.kind not in WHITESPACE]
            self._judge_whitespace(specimen, [o for o in tried if o.mutant.kind in WHITESPACE])
        rejects_blank = _rejects_blank(outcomes)
        for specimen in specimens:
            own = outcomes[specimen.test.name]
            if self._may_be_blank(specimen.test, own, rejects_blank):
                own[:] = _excusing_blank(own)
        self._judge_accepted(outcomes)

    def _may_be_blank(self, test: Test, own: list[_Outcome], rejects_blank: bool) -> bool:
        """The jury says so, or the answer is a list that on this test may be of any length."""
        problem, store = self._jury.problem, self._jury.store
        said = [c.output for c in problem.checker_cases if c.valid and c.test.input == test.input]
        if any(not store.read(output).strip() for output in said):
            return True
        has_blank_answer = test.answer and not store.read(test.answer).strip()
        takes_less = any(o.is_accepted for o in own if o.mutant.kind is Kind.CUT)
        return rejects_blank and bool(has_blank_answer or takes_less)

    def _try(self, test: Test, mutants: list[Mutant]) -> list[_Outcome]:
        self._progress(f"Trying {len(mutants)} changed outputs on {test.name}")
        outcomes = []
        for mutant in mutants:
            if self._crashes >= MAX_CRASHES:
                break
            outcome = self._ask(test, mutant)
            self._count(outcome)
            if outcome.finding.verdict is Verdict.JE:
                self._crashes += 1
                self._complain(True, _CRASHES, test.name, outcome)
                continue
            if mutant.control and outcome.is_accepted:
                control = self._ask(test, mutant._replace(output=mutant.control))
                if not control.is_accepted:
                    outcome = outcome.of_kind(Kind.JUNK)
            outcomes.append(outcome)
        return outcomes

    def _ask(self, test: Test, mutant: Mutant) -> _Outcome:
        """Some checkers accept anything, and give no points for it."""
        problem, finding = self._jury.problem, ask(self._jury, test, mutant.output)
        zero_is_worst = problem.scored and not problem.lower_is_better
        is_worthless = zero_is_worst and 0 in (finding.points, finding.fraction)
        return _Outcome(mutant, finding, finding.verdict is Verdict.AC and not is_worthless)

    def _count(self, outcome: _Outcome) -> None:
        found = self._found
        found.mutants_tried += 1
        if outcome.is_accepted:
            found.mutants_accepted = (found.mutants_accepted or 0) + 1
            found.mutants_respaced += outcome.mutant.kind in WHITESPACE
        else:
            found.mutants_unscored += outcome.finding.verdict is Verdict.AC

    def _judge_whitespace(self, specimen: Specimen, outcomes: list[_Outcome]) -> None:
        right, reads_lines = specimen.finding, self._reads_lines()
        for outcome in outcomes:
            kind, finding = outcome.mutant.kind, outcome.finding
            scores = [(each.points, each.fraction) for each in (finding, right)]
            is_same = finding.verdict is Verdict.AC and scores[0] == scores[1]
            if not is_same and not (reads_lines and kind is Kind.LAYOUT):
                is_error = kind is Kind.LINE_END or (kind is Kind.SPACING and not reads_lines)
                self._complain(is_error, _MINDS_SPACES, specimen.test.name, outcome)

    def _judge_accepted(self, outcomes: dict[str, list[_Outcome]]) -> None:
        # A test on which any output will do is a choice, if the checker is strict on others.
        # Samples do not show that: their answers are public, and are often worth nothing.
        samples = {test.name for test in self._jury.problem.tests if test.is_sample}
        is_strict_somewhere = any(
            own and not any(o.is_accepted for o in own if o.mutant.kind is Kind.JUNK)
            for name, own in outcomes.items()
            if name not in samples
        )
        for name, own in outcomes.items():
            if is_strict_somewhere and own and all(o.is_accepted for o in own):
                self._found.warnings.append(f"{self._path}: accepts any output on {name}")
                own[:] = [outcome.of_kind(Kind.NEAR) for outcome in own]
            for outcome in (outcome for outcome in own if outcome.is_accepted):
                self._show(name, outcome)

    def _show(self, test_name: str, outcome: _Outcome) -> None:
        kind, change, output, offset, _ = outcome.mutant
        if kind in (Kind.JUNK, Kind.PADDED):
            what = _ACCEPTS_JUNK if kind is Kind.JUNK else _IGNORES_PADDING
            self._complain(kind is Kind.JUNK, what, test_name, outcome)
        start = max(0, offset - _EXCERPT_BYTES // 3)
        end = start + _EXCERPT_BYTES
        excerpt = shorten(output[start:end], 4 * _EXCERPT_BYTES)
        excerpt = f"{'…' if start else ''}{excerpt}{'…' if end < len(output) else ''}"
        self._found.accepted_mutants.append(
            AcceptedMutant(
                test=test_name, change=change, excerpt=excerpt, is_fault=kind is Kind.JUNK
            )
        )

    def _complain(self, is_error: bool, what: str, test_name: str, outcome: _Outcome) -> None:
        message = outcome.finding.message
        details = f"(test {test_name})" + (f": {message}" if message else "")
        self._complaints[is_error, what].setdefault(outcome.mutant.change, details)

    def _reads_lines(self) -> bool:
        """A testlib checker that asks for whole lines means their spaces to count."""
        checker = self._jury.problem.checker
        if not isinstance(checker, ProgramChecker) or checker.protocol != "testlib":
            return False
        return any(
            _READS_LINES.search(self._jury.store.read(digest))
            for program in checker.programs
            for name, digest in program.files.items()
            if not name.startswith("testlib.")
        )
