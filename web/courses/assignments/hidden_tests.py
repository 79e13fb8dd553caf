"""Which of a problem's results an assignment shows to a student."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from judge.report import Visibility
from problems.model import Group, Problem
from web.access.activity import ShownNames
from web.catalog.groups import marked_groups, running_all_tests
from web.courses.grading.rules import Reveal, strictest


class Reveals(NamedTuple):
    """By name."""

    tests: dict[str, Reveal]
    groups: dict[str, Reveal]


def shown_visibilities(*, is_closed: bool, is_released: bool) -> list[Visibility]:
    """Of an autograder's tests. As on Gradescope, the due date is the last one for late work."""
    conditions = {
        Visibility.VISIBLE: True,
        Visibility.AFTER_DUE_DATE: is_closed,
        Visibility.AFTER_PUBLISHED: is_closed and is_released,
    }
    return [visibility for visibility, holds in conditions.items() if holds]


def shown_names(
    by_group: Mapping[str, str], otherwise: Reveal, open_now: Collection[Reveal], problem: Problem
) -> ShownNames:
    found = reveals(problem, lambda name: Reveal(by_group.get(name, otherwise)), otherwise)
    return ShownNames(*({name for name in each if each[name] in open_now} for each in found))


def reveals(problem: Problem, chosen: Callable[[str], Reveal], otherwise: Reveal) -> Reveals:
    """A result waits for all that decides whether it is run, as being skipped would tell of that.

    `chosen` gives a marked group's setting. `otherwise` is for secret tests in none of them.
    """
    own = {test: chosen(group.name) for group in marked_groups(problem) for test in group.tests}
    found = Reveals({}, {})

    def visit(group: Group, gate: Reveal) -> Reveal:
        gate = whole = strictest(gate, *(found.groups.get(n, otherwise) for n in group.requires))
        for member in group.members:
            if isinstance(member, Group):
                reveal = visit(member, gate)
            else:
                setting = Reveal.ALWAYS if member.is_sample else own.get(member.name, otherwise)
                reveal = found.tests[member.name] = strictest(gate, setting)
            whole = strictest(whole, reveal)
            if group.stop_on_reject:
                gate = whole
        found.groups[group.name] = whole
        return whole

    visit(running_all_tests(problem).root, Reveal.ALWAYS)
    return found
