"""Divides a submission's score among the problem's subtasks."""

from judge.report import Report
from problems.model import Group, Problem, Test
from web.core.standings.model import ZERO, Subtasks

REST = ""  # The points that are in no subtask: all of them, where a problem has none.


def subtask_scores(problem: Problem, report: Report) -> Subtasks:
    """They add up to the report's score. A name holds the worth too, since that may be changed."""
    scores = {group.name: group.score for group in report.groups}
    parts = tuple(
        (f"{group.name}/{group.max_score or ''}", scores.get(group.name, ZERO))
        for group in (subtasks(problem.root) if problem.scored else ())
    )
    rest = report.score - sum((score for _, score in parts), ZERO)
    # Each score was rounded by itself, and the crumbs that are left over are nobody's points.
    return (*parts, (REST, rest if not parts or abs(rest) * 10_000 > 1 else ZERO))


def subtasks(group: Group) -> list[Group]:
    """The groups whose scores are added up, below any wrapper such as Kattis's `secret`."""
    if group.score_rule != "sum" or group.grader_args is not None:
        return []
    worthy = [member for member in group.members if _can_score(member)]
    groups = [member for member in worthy if isinstance(member, Group)]
    return subtasks(groups[0]) if len(groups) == len(worthy) == 1 else groups


def _can_score(member: Group | Test) -> bool:
    if isinstance(member, Test):
        is_example = member.is_sample and not member.is_unit_test
        return not is_example and member.accept_score != 0
    return member.counts and any(map(_can_score, member.members))
