"""Changes the tests of a group, whose records are immutable."""

from collections.abc import Callable

from problems.model import Group, Test


def map_tests(group: Group, change: Callable[[Test], Test]) -> Group:
    members = (
        map_tests(member, change) if isinstance(member, Group) else change(member)
        for member in group.members
    )
    return group.model_copy(update={"members": tuple(members)})
