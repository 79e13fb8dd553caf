from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from problems import model
from tests.web.courses.teaching import report_on
from web.catalog.groups import can_be_marked, group_scores, marked_groups, running_all_tests
from web.courses.assignments.hidden_tests import reveals
from web.courses.grading.rules import Reveal

NAMES = ["a", "b", "c"]


def subtask(name, points, rule="min", **more):
    each = Decimal(points) / (1 if rule == "min" else 2)
    tests = tuple(
        model.Test(name=f"{name}/{n}", args=(name, str(n)), accept_score=each) for n in (1, 2)
    )
    fields = {"score_rule": rule, "stop_on_reject": rule == "min", "max_score": Decimal(points)}
    return model.Group(name=name, members=tests, **fields | more)


def problem_of(*members, scored=True, **root):
    root = model.Group(members=members, **{"stop_on_reject": False} | root)
    return model.Problem(slug="p", title="P", scored=scored, root=root)


def scores(problem, fails):
    return [
        tuple(each) for each in group_scores(problem, report_on(running_all_tests(problem), fails))
    ]


def test_a_scored_problem_keeps_its_own_groups_and_rules():
    problem = problem_of(subtask("a", 30), subtask("b", 70, "sum"))
    assert scores(problem, "a/2 b/1") == [("a", 0, 30), ("b", 35, 70)]


def test_points_outside_the_groups_make_it_one_group():
    problem = problem_of(subtask("a", 30), model.Test(name="loose", accept_score=Decimal(10)))
    assert scores(problem, "a/1") == [("", 10, 40)]


def test_a_pass_fail_problem_runs_on_after_a_failure():
    problem = problem_of(subtask("a", 0), subtask("b", 0), scored=False, stop_on_reject=True)
    assert scores(problem, "a/1") == [("a", 1, 2), ("b", 2, 2)]
    assert report_on(running_all_tests(problem), "a/1").verdict == report_on(problem, "a/1").verdict


def test_a_group_whose_points_do_not_end_can_still_be_passed_whole():
    third = Decimal(100) / 3
    ((_, earned, possible), _) = scores(problem_of(subtask("a", third), subtask("b", third)), "")
    assert earned == possible


def test_a_problem_with_no_full_score_cannot_be_marked():
    assert not can_be_marked(problem_of(model.Test(name="1", accept_score=None)))
    assert not can_be_marked(
        problem_of(subtask("a", 9)).model_copy(update={"lower_is_better": True})
    )
    assert can_be_marked(problem_of(model.Test(name="1")))


@settings(max_examples=50)
@given(st.data())
def test_what_is_shown_never_depends_on_a_hidden_test(data):
    def draw(strategy):
        return data.draw(strategy)

    groups = [
        subtask(
            name,
            10,
            draw(st.sampled_from(["min", "sum"])),
            requires=tuple(each for each in NAMES[:index] if draw(st.booleans())),
        )
        for index, name in enumerate(NAMES)
    ]
    problem = problem_of(*groups, scored=draw(st.booleans()), stop_on_reject=draw(st.booleans()))
    chosen = {name: draw(st.sampled_from([Reveal.ALWAYS, Reveal.NEVER])) for name in NAMES}
    assert [group.name for group in marked_groups(problem)] == NAMES
    found = reveals(problem, chosen.get, Reveal.NEVER)
    failing = draw(st.sets(st.sampled_from([test.name for test in problem.tests])))

    def shown(fails):
        report = report_on(running_all_tests(problem), " ".join(fails))
        tests = [each for each in report.tests if found.tests[each.name] is Reveal.ALWAYS]
        return tests, [each for each in report.groups if found.groups[each.name] is Reveal.ALWAYS]

    assert shown(failing) == shown(name for name in failing if chosen[name[0]] is Reveal.ALWAYS)
    if not problem.scored:
        assert {name: found.groups[name] for name in NAMES} == chosen
