"""Which worker suits a problem's chores: one that can run the most of the jury's programs."""

from collections.abc import Iterable, Sequence

from judge.protocol import LanguageOffer
from judge.source import language_of
from problems.model import Problem, Program, ProgramChecker

Offers = Sequence[LanguageOffer]


def is_outdone(problem: Problem, own: Offers, others: Iterable[Offers]) -> bool:
    fitness = _fitness(problem, own)
    return any(_fitness(problem, offers) > fitness for offers in others)


def _fitness(problem: Problem, offers: Offers) -> tuple[int, int]:
    """Those that the problem cannot do without count first."""
    checker, interactor = problem.checker, problem.interactor
    needed = (
        *(checker.programs if isinstance(checker, ProgramChecker) else ()),
        interactor.program if interactor else None,
        problem.grader,
        *problem.generators.values(),
        *(solution.program for solution in problem.solutions if solution.is_model),
    )
    rest = [each.program for each in problem.solutions]
    rest += [each.program for each in problem.input_validators]
    return (
        sum(any(_takes(offer, each) for offer in offers) for each in filter(None, needed)),
        sum(_takes(offer, each) for offer in offers for each in rest),
    )


def _takes(offer: LanguageOffer, program: Program) -> bool:
    if program.language:
        return program.language == offer.id
    return any(language_of(name, {offer.id: offer.extensions}) for name in program.files)
