"""Puts outputs that no program wrote to a problem's checker or interactor."""

from checkers.outcome import Verdict
from judge.checking import check_output
from judge.finding import Finding, JuryError
from judge.interaction import replay
from judge.jury import Jury
from judge.preparing import Progress
from judge.scoring import score_test
from judge.verification.findings import blank
from judge.verification.report import CaseResult, Verification
from problems.model import Test


def ask(jury: Jury, test: Test, output: bytes) -> Finding:
    """A failure of the checker is the verdict JE."""
    problem, store = jury.problem, jury.store
    given, answer = store.read(test.input or ""), store.read(test.answer) if test.answer else None
    finding = None
    try:
        if problem.interactor:
            finding, output = replay(jury, problem.interactor, test, given, output)
        finding = finding or check_output(jury, given, output, answer, test.checker_args)
        return score_test(problem, test, finding)[0]
    except JuryError as error:
        return Finding(Verdict.JE, str(error))


def verify_checker_cases(jury: Jury, progress: Progress) -> Verification:
    found = blank()
    for case in jury.problem.checker_cases:
        name = case.test.name
        progress(f"Checking {name}")
        finding = ask(jury, case.test, jury.store.read(case.output))
        ok = finding.verdict is (Verdict.AC if case.valid else Verdict.WA)
        result = CaseResult(name=name, valid=case.valid, ok=ok, message=finding.message)
        found.checker_cases.append(result)
        if not ok:
            kind = "a valid" if case.valid else "an invalid"
            cause = f": {finding.message}" if finding.message else ""
            found.errors.append(f"{name}: is {kind} output, but gets {finding.verdict}{cause}")
    return found
