"""Shows the tests' inputs to the input validators."""

from importlib.resources import files

from judge.preparation.preparer import Progress
from judge.running.jury import (
    MESSAGE_CHARACTERS,
    Jury,
    JuryBuildError,
    JuryProgram,
    MissingLanguageError,
)
from judge.running.outcome import JuryError
from judge.running.verdicts import describe_end
from judge.sandbox.command import Stop
from judge.text import shorten
from judge.verification.parts import empty_part, some_of
from judge.verification.report import CaseResult, ValidatorResult, Verification
from problems.model import InputValidator, Program, Test

_VALID_EXIT = {"kattis": 42, "testlib": 0}
_GRAMMAR_RUNNER = b"""\
import sys
from pathlib import Path

from checktestdata.pyctd import main

sys.argv[1:] = [str(Path(__file__).with_name("grammar.ctd"))]
main()
sys.exit(42)
"""


class Validator:
    def __init__(self, jury: Jury, validator: InputValidator) -> None:
        self._jury, self._valid_exit = jury, _VALID_EXIT[validator.protocol]
        self._program: JuryProgram = jury.start(_runnable(jury, validator.program))

    def args(self, test: Test) -> tuple[str, ...]:
        return test.validator_args.get("", ()) + test.validator_args.get(self._program.name, ())

    def objection(self, test: Test) -> str | None:
        run = self._program.run(self.args(test), self._jury.store.read(test.input or ""))
        measurement = run.measurement
        if measurement.stop is not Stop.NONE:
            return "it went past a limit of time or memory"
        if measurement.exit_code == self._valid_exit:
            return None
        self._program.rule_out_machine()
        said = shorten(run.stdout + run.stderr, MESSAGE_CHARACTERS // 2)
        return said or f"it {describe_end(measurement.exit_code)}, not {self._valid_exit}"


def verify_inputs(jury: Jury, validator: InputValidator, progress: Progress) -> Verification:
    found, path = empty_part(), validator.program.name
    result = ValidatorResult(path=path, ok=False)
    found.validators.append(result)
    progress(f"Compiling {path}")
    try:
        running = Validator(jury, validator)
    except MissingLanguageError as error:
        result.skipped, result.reason = True, f"was not run: {error.cause}"
        found.warnings.append(f"{path}: {result.reason}")
        return found
    except JuryBuildError as error:
        result.reason = error.reason
        found.errors.append(f"{path}: {result.reason}")
        return found

    objections: dict[tuple[str | None, tuple[str, ...]], str | None] = {}
    for test in jury.problem.tests:
        key = (test.input, running.args(test))
        if key not in objections:
            progress(f"Validating {test.name} with {path}")
            objections[key] = running.objection(test)
        if objections[key]:
            result.rejected.append(test.name)
            result.reason = result.reason or f"{objections[key]}"
    result.inputs, result.ok = len(objections), not result.rejected
    if result.rejected:
        result.reason = f"rejects {some_of(result.rejected)}: {result.reason}"
        found.errors.append(f"{path}: {result.reason}")
    return found


def verify_invalid_inputs(jury: Jury, progress: Progress) -> Verification:
    """Some validator must reject each."""
    found, problem = empty_part(), jury.problem
    validators = []
    for validator in problem.input_validators if problem.invalid_inputs else ():
        try:
            validators.append(Validator(jury, validator))
        except JuryError:
            continue  # `verify_inputs` says why.
    all_can_run = len(validators) == len(problem.input_validators)
    for test in problem.invalid_inputs:
        progress(f"Validating {test.name}")
        objection = next(filter(None, (each.objection(test) for each in validators)), "")
        case = CaseResult(name=test.name, valid=False, ok=bool(objection), message=objection)
        found.invalid_inputs.append(case)
        if not case.ok and all_can_run:
            found.errors.append(f"{test.name}: is an invalid input, but no validator rejects it")
        elif not case.ok:
            case.skipped = True
            found.warnings.append(f"{test.name}: no validator that can run here rejects it")
    return found


def _runnable(jury: Jury, program: Program) -> Program:
    """A Checktestdata grammar is run by the library, which goes into the sandbox with it."""
    grammars = [digest for name, digest in program.files.items() if name.endswith(".ctd")]
    if len(program.files) > 1 or not grammars:
        return program
    modules = (module for module in files("checktestdata").iterdir() if module.name.endswith(".py"))
    library = {f"checktestdata/{m.name}": jury.store.add(m.read_bytes()) for m in modules}
    own = {"main.py": jury.store.add(_GRAMMAR_RUNNER), "grammar.ctd": grammars[0]}
    return Program(name=program.name, files=library | own, language="python3", entry="main.py")
