"""Tries the generator that the search uses, before a solver does."""

from judge.preparation.preparer import Progress
from judge.running.jury import Jury, MissingLanguageError
from judge.running.outcome import JuryError
from judge.search.cases import Cases
from judge.verification.parts import empty_part
from judge.verification.report import Verification

SIZES_TRIED = 4


def verify_generator(jury: Jury, progress: Progress) -> Verification:
    """Its faults are warnings, as no verdict depends on it."""
    found, search = empty_part(), jury.problem.search
    if not search:
        return found
    name = search.generator.name
    progress(f"Trying {name}")
    try:
        with Cases(jury.machine, jury.problem, jury.store) as cases:
            for size in (*search.sizes[:-1][: SIZES_TRIED - 1], search.sizes[-1]):
                test = cases.test_of(cases.generated(size, seed=1))
                if objection := cases.objection(test):
                    raise JuryError(f"its input of size {size} is invalid: {objection}")
                cases.answered(test)
    except MissingLanguageError as error:
        found.warnings.append(f"{name}: was not run: {error.cause}")
    except JuryError as error:
        found.warnings.append(f"{name}: the search for small inputs is at fault: {error}")
    return found
