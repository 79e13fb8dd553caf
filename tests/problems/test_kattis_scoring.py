from decimal import Decimal

import pytest

from problems.model import Group

SCORED = "problem_format_version: 2025-09\ntype: scoring\n"


def with_groups(base, settings_file, **groups):
    files = base | {"data/secret/a.in": None, "data/secret/a.ans": None}
    for name, settings in groups.items():
        files[f"data/secret/{name}/{settings_file}"] = settings
        files |= {f"data/secret/{name}/{n}.{end}": "1\n" for n in "123" for end in ("in", "ans")}
    return files


def by_name(problem):
    return {item.name: item for item in problem.root.walk() if isinstance(item, Group)}


def test_legacy_subtasks(packages, legacy):
    files = with_groups(
        legacy,
        "testdata.yaml",
        g1="on_reject: break\naccept_score: 40\nrange: 0 40\ngrader_flags: sum min",
        g2="grading: custom\ngrader_flags: curve 60",
    ) | {
        "problem.yaml": "type: scoring\ngrading: {objective: min}",
        "data/testdata.yaml": "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        "data/secret/testdata.yaml": "grader_flags: first_error accept_if_any_accepted",
        "graders/curve.py": "x",
    }
    problem = packages.problem(files)
    root, sample, secret, first, second = by_name(problem).values()
    assert (problem.scored, problem.lower_is_better) == (True, True)
    assert (root.max_score, root.verdict_rule, sample.counts) == (100, "worst_error", False)
    assert (secret.stop_on_reject, secret.accept_if_any_accepted) == (False, True)
    assert (first.stop_on_reject, first.score_rule, first.max_score) == (True, "min", 40)
    assert [test.accept_score for test in first.members] == [40] * 3
    assert (second.grader_args, second.max_score) == (("curve", "60"), None)
    assert problem.grader.name == "graders/curve.py"
    assert "needs one program" in packages.errors(files | {"graders/curve.py": None})


def test_modern_groups(packages, modern):
    files = with_groups(
        modern | {"problem.yaml": SCORED},
        "test_group.yaml",
        g1="max_score: 20\nrequire_pass: sample",
        g2="max_score: 70\nscore_aggregation: sum\nrequire_pass: [secret/g1]",
        g3="max_score: 10\nscore_aggregation: min",
    )
    root, sample, secret, whole, summed, least = by_name(packages.problem(files)).values()
    assert (root.max_score, sample.counts, secret.stop_on_reject) == (100, False, False)
    assert (whole.score_rule, whole.requires) == ("min", ("sample",))
    assert {(t.accept_score, t.checker_score) for t in whole.members} == {(20, "forbidden")}
    assert (summed.requires, summed.stop_on_reject) == (("secret/g1",), False)
    assert sum(test.accept_score for test in summed.members) == 70
    assert {round(test.accept_score, 9) for test in summed.members} == {Decimal("23.333333333")}
    assert {(t.accept_score, t.checker_score) for t in least.members} == {(10, "capped")}


def test_unbounded_scores_come_from_the_checker(packages, modern):
    files = {"problem.yaml": SCORED, "data/secret/test_group.yaml": "max_score: unbounded"}
    problem = packages.problem(modern | files)
    assert (problem.root.max_score, problem.tests[1].accept_score) == (None, None)


def test_draft_groups_share_what_is_left(packages, modern):
    base = modern | {"problem.yaml": SCORED.replace("2025-09", "2023-07-draft")}
    files = with_groups(base, "testdata.yaml", g1="scoring: {score: 20}", g2="", g3="")
    assert [g.max_score for g in by_name(packages.problem(files))["secret"].members] == [20, 40, 40]


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ("", "needs a `max_score`"),
        ("max_score: 90", "add up to 110"),
        ("max_score: 80\nrequire_pass: secret/g2", "not an earlier group"),
        ("accept_score: 80", "by the legacy ones"),
    ],
)
def test_unsound_scoring_is_refused(packages, modern, second, words):
    base = modern | {"problem.yaml": SCORED}
    files = with_groups(base, "test_group.yaml", g1="max_score: 20", g2=second)
    assert words in packages.errors(files)


def test_no_errors_is_the_older_name_of_worst_error(packages, legacy):
    files = {
        "problem.yaml": "type: scoring",
        "data/testdata.yaml": "grader_flags: first_error no_errors",
    }
    assert packages.problem(legacy | files).root.verdict_rule == "worst_error"


def test_a_pass_fail_problem_ignores_graders(packages, legacy):
    package = packages.read(legacy | {"data/testdata.yaml": "grader_flags: always_accept"})
    assert {group.verdict_rule for group in by_name(package.problem).values()} == {"first_error"}
    assert "scoring settings were ignored" in package.warnings[0].message
