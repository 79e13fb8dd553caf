from decimal import Decimal

import pytest

from tests.jury_packages import (
    CRASH,
    DOUBLE,
    DOUBLE_IF_SMALL,
    TESTLIB_POINTS,
    c,
    kattis,
    kattis_checker,
    polygon,
    solution,
    subtasks_2025,
)

WRONG_ON_THREE = solution('printf("%d\\n", n == 3 ? 1 : 2 * n);')


def legacy(files=None, metadata=""):
    settings = {
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\n",
        "data/secret/testdata.yaml": "grader_flags: first_error accept_if_any_accepted\n",
        "data/secret/a/testdata.yaml": "on_reject: break\ngrader_flags: min\naccept_score: 30\n",
        "data/secret/b/testdata.yaml": "on_reject: break\ngrader_flags: min\naccept_score: 70\n",
    }
    numbers = {"sample/1": 50, "secret/a/1": 2, "secret/a/2": 3, "secret/b/1": 20}
    return kattis(f"type: scoring\n{metadata}", settings | (files or {}), numbers)


def outcome(report):
    return report.verdict, report.score, report.max_score, report.is_solved


def test_legacy_subtasks(workshop):
    problem = workshop.load(legacy())
    assert outcome(workshop.judge(problem, DOUBLE)) == ("AC", 100, 100, True)
    assert outcome(workshop.judge(problem, DOUBLE_IF_SMALL)) == ("AC", 30, 100, False)
    assert outcome(workshop.judge(problem, CRASH)) == ("RTE", 0, 100, False)
    assert outcome(workshop.judge(problem, "?")) == ("CE", 0, 100, False)


def test_a_checkers_own_scores_have_no_known_best(workshop):
    checker = {"output_validators/check.c": kattis_checker('say("score.txt", "99.5"); return 42;')}
    report = workshop.judge(legacy(checker, "validation: custom score\n"), DOUBLE)
    assert outcome(report) == ("AC", 199, None, True)


GRADER = c(r"""
    char verdict[9]; double score, sum = 0;
    while (scanf("%8s %lf", verdict, &score) == 2) sum += score;
    printf("%s %g\n", argv[1], sum / 4);""")


@pytest.mark.parametrize(("word", "verdict", "score"), [("AC", "AC", "7.5"), ("FINE", "JE", "0")])
def test_a_custom_grader(workshop, word, verdict, score):
    files = {
        "graders/grade.c": GRADER,
        "data/secret/testdata.yaml": f"grading: custom\ngrader_flags: {word}\n",
    }
    for name in "ab":
        path = f"data/secret/{name}/testdata.yaml"
        files[path] = legacy()[path] + "grading: default\n"
    report = workshop.judge(legacy(files), DOUBLE_IF_SMALL)
    assert (report.verdict, report.score) == (verdict, Decimal(score))


def test_2025_groups_share_points_and_require_one_another(workshop):
    problem = workshop.load(subtasks_2025())
    assert outcome(workshop.judge(problem, DOUBLE)) == ("AC", 100, 100, True)
    assert outcome(workshop.judge(problem, DOUBLE_IF_SMALL)) == ("WA", 30, 100, False)
    report = workshop.judge(problem, WRONG_ON_THREE)
    groups = {group.name: (group.verdict, group.score) for group in report.groups}
    assert (groups["secret/a"], groups["secret/b"]) == (("WA", 20), (None, 0))


def test_a_multiplier_scales_a_test_but_is_a_judge_error_in_a_pass_fail_group(workshop):
    def halves_below(bound):
        body = f'if (n < {bound}) say("score_multiplier.txt", "0.5"); return 42;'
        return subtasks_2025({"output_validator/check.c": kattis_checker(body)})

    assert workshop.judge(halves_below(10), DOUBLE).score == 85
    assert workshop.judge(halves_below(99), DOUBLE).verdict == "JE"


@pytest.mark.parametrize(
    ("file", "said", "verdict", "score"),
    [
        ("score.txt", "33.333334", "AC", "100"),
        ("score.txt", "33.333333333333336", "AC", "100"),
        ("score.txt", "33.3333", "AC", "100"),
        ("score.txt", "33.3", "AC", "99.9"),
        ("score.txt", "33.4", "JE", "0"),
        ("score_multiplier.txt", "1.0000000000000002", "AC", "100"),
        ("score_multiplier.txt", "0.999999", "AC", "99.9999"),
        ("score_multiplier.txt", "1.001", "JE", "0"),
    ],
)
def test_a_checkers_rounding_of_the_full_score_is_that_score(workshop, file, said, verdict, score):
    checker = kattis_checker('say(argv[4], "%s", argv[5]); return 42;')
    files = {
        "output_validator/check.c": checker,
        "data/secret/test_group.yaml": f"output_validator_args: ['{file}', '{said}']\n",
    }
    thirds = {f"secret/{n}": n for n in (1, 2, 3)}
    package = kattis("problem_format_version: 2025-09\ntype: scoring\n", files, thirds)
    report = workshop.judge(package, DOUBLE)
    assert (report.verdict, report.score) == (verdict, Decimal(score)), report.message


def test_polygon_groups(workshop):
    problem = workshop.load(polygon(scored=True))
    scores = [workshop.judge(problem, s).score for s in (DOUBLE, DOUBLE_IF_SMALL, WRONG_ON_THREE)]
    assert scores == [100, 40, 0]


def test_testlib_points_pass_a_test_or_a_group_only_if_they_are_all_that_it_has(workshop):
    problem = workshop.load(polygon({"files/check.c": TESTLIB_POINTS}, scored=True))
    assert workshop.judge(problem, DOUBLE).is_solved
    wrong = workshop.judge(problem, WRONG_ON_THREE)
    assert [group.verdict for group in wrong.groups] == ["AC", "WA", None]
    half = workshop.judge(problem, solution('printf("%d\\n", n == 3 ? n : 2 * n);'))
    assert (half.score, [group.verdict for group in half.groups]) == (20, ["AC", "AC", None])
    assert "group2 was skipped" in half.public_message


def test_part_of_the_points_is_wrong_in_a_pass_fail_problem(workshop):
    package = polygon({"adjudge.yaml": "testlib_points: fraction"})
    assert workshop.judge(package, solution('printf("%d\\n", n);')).verdict == "WA"
