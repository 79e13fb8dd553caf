import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkers.default import LAYOUT_FLAGS
from judge.engine import verify_problem
from judge.verification.mutants import WHITESPACE, mutate
from problems.bundled import BUNDLED_NAMES, bundled_path
from problems.groups import map_tests
from problems.model import Group
from problems.package import read_package
from tests.jury_packages import (
    KATTIS_INTERACTOR,
    c,
    doubling,
    kattis,
    kattis_checker,
    polygon,
    solution,
    testlib_program,
    with_checker,
)

VERDICT = "return x == 2 * n ? 42 : 43;"
ONE_NUMBER = 'int x; char more; if (scanf("%9d %c", &x, &more) != 1) return 43;'
EXACT = r"""char found[99] = "", wanted[99]; fread(found, 1, 98, stdin);
    sprintf(wanted, "%d\n", 2 * n); return strcmp(found, wanted) ? 43 : 42;"""
NO_SOLUTION = {"submissions/accepted/double.c": None}
FAULTY = {
    "accepts anything": ("return 42;", "in place of a real answer, an empty output"),
    "accepts an empty output": (
        'char word[9]; while (scanf("%8s", word) == 1) if (atoi(word) != 2 * n) return 43;'
        "return 42;",
        "in place of a real answer, an empty output",
    ),
    "crashes on what is not a number": (
        'int x; if (scanf("%9d", &x) != 1) abort();' + VERDICT,
        "fails instead of giving a verdict on an empty output",
    ),
    "trusts a number as an index": (
        'long x; static volatile char seen[99]; if (scanf("%ld", &x) != 1) return 43; seen[x] = 1;'
        + VERDICT,
        "fails instead of giving a verdict on an output of only",
    ),
    "accepts nan": (
        'double x; if (scanf("%lf", &x) != 1 || fabs(x - 2 * n) > 1e-6) return 43; return 42;',
        "in place of a real answer, an output of only nan",
    ),
    "compares bytes": (EXACT, "turns a right output wrong for no line break at the end"),
}


@pytest.mark.parametrize(("body", "complaint"), FAULTY.values(), ids=FAULTY)
def test_a_faulty_checker_is_caught(workshop, body, complaint):
    found = workshop.verify(with_checker(kattis_checker(body)))
    assert not found.ok
    assert all(error.startswith("output_validators/check.c: ") for error in found.errors)
    assert complaint in "\n".join(found.errors)


def test_a_checker_of_another_protocol_is_caught_with_no_solution_to_show_it(workshop):
    files = with_checker(kattis_checker("return 0;"))
    found = workshop.verify({k: v for k, v in files.items() if not k.startswith("submissions/")})
    [error] = found.errors
    assert "fails instead of giving a verdict on the answer" in error


def test_a_checker_that_takes_anything_but_yes_for_no_is_caught(workshop):
    body = 'char word[9] = ""; scanf("%8s", word); return !strcmp(word, "YES") == n % 2 ? 42 : 43;'
    files = {"submissions/accepted/double.c": solution('puts(n % 2 ? "YES" : "NO");')}
    [error] = workshop.verify(with_checker(kattis_checker(body), files)).errors
    assert "an empty output (test secret/2)" in error


def test_a_checker_that_hangs_is_caught(workshop):
    body = 'int x; while (scanf("%9d", &x) != 1);' + VERDICT
    package = with_checker(kattis_checker(body), metadata="limits: {validation_time: 0.1}\n")
    assert "ran out of time" in workshop.verify(package).errors[0]


@pytest.mark.parametrize(
    "package",
    [
        kattis(),
        polygon(),
        polygon(interactive=True),
        kattis("validation: custom interactive", {"output_validators/talk.c": KATTIS_INTERACTOR}),
        with_checker(kattis_checker(ONE_NUMBER + VERDICT)),
        with_checker(kattis_checker(EXACT), metadata="validator_flags: space_change_sensitive"),
        kattis("validator_flags: space_change_sensitive"),
        kattis(f"validator_flags: {LAYOUT_FLAGS[0]}"),
        kattis(files={"submissions/accepted/double.c": None, "data/secret/1.ans": ""}),
    ],
)
def test_a_sound_checker_passes(workshop, package):
    found = workshop.verify(package)
    assert found.errors == found.accepted_mutants == []
    assert found.mutants_tried > 30
    assert found.mutants_accepted == found.mutants_respaced


def test_a_test_on_which_anything_goes_is_only_a_warning(workshop):
    body = "if (n == 3) return 42;" + ONE_NUMBER + VERDICT
    found = workshop.verify(with_checker(kattis_checker(body)))
    assert found.ok
    assert "output_validators/check.c: accepts any output on secret/1" in found.warnings
    assert found.mutants_accepted - found.mutants_respaced == len(found.accepted_mutants) > 20


def test_a_list_that_may_be_empty_on_one_test_is_no_fault(workshop):
    # Any multiples of n will do, but a large n needs at least one.
    body = 'int x, got, count = 0; while ((got = scanf("%9d", &x)) == 1 && x % n == 0) count++;'
    body += "return got == EOF && (count || n < 10) ? 42 : 43;"
    files = {"submissions/accepted/double.c": solution('printf("%d %d\\n", n, 2 * n);')}
    found = workshop.verify(with_checker(kattis_checker(body), files))
    assert found.ok
    assert ("secret/1", "an empty output") in {(m.test, m.change) for m in found.accepted_mutants}


def test_junk_for_no_points_is_not_accepted(workshop):
    body = 'int x = 0; scanf("%9d", &x); say("score.txt", "%d", x == 2 * n); return 42;'
    found = workshop.verify(with_checker(kattis_checker(body), metadata="type: scoring"))
    assert found.ok
    assert found.mutants_accepted + found.mutants_unscored == found.mutants_tried


def test_a_testlib_checker_that_reads_lines_may_mind_their_spaces(workshop):
    body = r"""char line[99] = "", wanted[99]; sprintf(wanted, "%d", 2 * n);
        fscanf(fopen(argv[2], "r"), "%98[^\r\n]", line); /* ouf.readLine() */
        if (strcmp(line, wanted)) quit(1, "wrong answer"); quit(0, "ok");"""
    found = workshop.verify(polygon({"files/check.c": testlib_program(body)}))
    assert found.ok
    assert any("a space at the end of each line" in warning for warning in found.warnings)


def test_accepted_mutants_are_shown(workshop):
    found = workshop.verify(with_checker(kattis_checker('int x = 0; scanf("%9d", &x);' + VERDICT)))
    assert found.ok
    shown = {(m.test, m.change, m.excerpt) for m in found.accepted_mutants}
    assert ("secret/2", "junk added at the end", "40\n@junk?!") in shown
    assert "does not check that the output ends" in found.warnings[0]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ('int x; if (scanf("%9d", &x) != 1) abort();' + VERDICT, "fails instead"),
        ('int x = 2 * n; scanf("%9d", &x);' + VERDICT, "in place of a real answer"),
    ],
)
def test_a_faulty_interactor_is_caught(workshop, body, complaint):
    files = {"output_validators/talk.c": kattis_checker('printf("%d\\n", n); fflush(0);' + body)}
    [error] = workshop.verify(kattis("validation: custom interactive", files)).errors
    assert complaint in error


def test_the_packages_own_outputs_must_hold(workshop):
    files = doubling({f"{kind}_output/{n}": n for kind in ("valid", "invalid") for n in (1, 2)})
    files |= {f"data/{kind}_output/{n}.out": "2\n" for kind in ("valid", "invalid") for n in (1, 2)}
    found = workshop.verify(kattis("problem_format_version: 2025-09", files))
    failed = {case.name for case in found.checker_cases if not case.ok}
    assert failed == {"valid_output/2", "invalid_output/1"}
    assert (len(found.checker_cases), len(found.errors)) == (4, 2)


def test_a_checker_that_accepts_anything_is_caught_with_no_answer_and_no_solution(workshop):
    problem = workshop.load(with_checker(c("return 42;"), NO_SOLUTION))
    root = map_tests(problem.root, lambda test: test.model_copy(update={"answer": None}))
    unanswered = problem.model_copy(update={"root": root})
    found = verify_problem(workshop.machine, unanswered, workshop.store)
    [error] = found.errors
    assert "check.c: accepts, in place of a real answer, an empty output" in error
    assert found.mutant_counts == "39 tried, 39 accepted"
    assert len(found.accepted_mutants) == 39


def test_a_checker_that_rejects_everything_is_caught_with_no_solution(workshop):
    found = workshop.verify(with_checker(c("return 43;"), NO_SOLUTION))
    [error] = found.errors
    assert "accepts no output that is known to be right, not even the answer" in error
    assert found.mutant_counts == "39 tried, 0 accepted"


def test_a_checker_that_crashes_on_one_answer_is_caught_with_no_solution(workshop):
    checker = kattis_checker("if (n == 20) abort();" + ONE_NUMBER + VERDICT)
    [error] = workshop.verify(with_checker(checker, NO_SOLUTION)).errors
    assert "fails instead of giving a verdict on the answer (test secret/2)" in error


def test_with_no_right_output_a_strict_checker_has_no_error_and_no_proof(workshop):
    blank_answers = {f"data/{name}.ans": "" for name in ("sample/1", "secret/1", "secret/2")}
    checker = kattis_checker(ONE_NUMBER + VERDICT)
    found = workshop.verify(with_checker(checker, NO_SOLUTION | blank_answers))
    warning = "output_validators/check.c: was tried only on junk, as no right output is known"
    assert warning in found.warnings
    assert (found.ok, found.unchecked) == (True, "the inputs and the answers")


@pytest.mark.parametrize(
    ("metadata", "body"),
    [
        ("", "if (n > 1) return 42;" + ONE_NUMBER + VERDICT),
        ("", 'say("score.txt", "0"); return 42;'),
        ("type: scoring\ngrading: {objective: min}", 'say("score.txt", "0"); return 42;'),
    ],
    ids=["strict only on the sample", "points mean nothing", "no points are best"],
)
def test_junk_that_would_win_is_an_error(workshop, metadata, body):
    found = workshop.verify(with_checker(kattis_checker(body), metadata=metadata))
    assert "in place of a real answer" in "".join(found.errors)


def test_an_interactor_that_accepts_anything_is_caught_with_no_solution(workshop):
    files = {"output_validators/talk.c": c("return 42;")} | NO_SOLUTION
    found = workshop.verify(kattis("validation: custom interactive", files))
    assert (found.ok, found.mutant_counts) == (False, "39 tried, 39 accepted")


@pytest.mark.parametrize("name", BUNDLED_NAMES)
def test_the_bundled_checkers_pass(workshop, machine, name):
    problem = read_package(bundled_path(name), workshop.store).problem
    stored = Group(members=tuple(test for test in problem.tests if test.input))
    python = [s for s in problem.solutions if s.expected == "accepted" and ".py" in s.program.name]
    quick = problem.model_copy(update={"root": stored, "solutions": tuple(python[:1])})
    found = verify_problem(machine, quick, workshop.store)
    assert found.errors == found.warnings == []
    assert found.mutants_tried > 200


@given(st.binary() | st.text("019 .-e\n\rNO").map(str.encode))
def test_whitespace_mutants_keep_the_words_and_all_mutants_differ(good):
    mutants = list(mutate(good))
    assert len({good, *(mutant.output for mutant in mutants)}) == len(mutants) + 1
    assert all(m.output.split() == good.split() for m in mutants if m.kind in WHITESPACE)
