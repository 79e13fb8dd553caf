import pytest

from problems.globs import matches


def solution(packages, files, path):
    solutions = packages.problem(files).solutions
    return next(each for each in solutions if each.program.name == f"submissions/{path}")


@pytest.mark.parametrize(
    ("version", "folder", "permitted", "required", "sets_limit"),
    [
        ("legacy", "accepted", "AC", "", True),
        ("legacy", "wrong_answer", "AC WA OLE", "WA OLE", False),
        ("legacy", "time_limit_exceeded", "AC WA TLE OLE", "TLE", False),
        ("legacy", "run_time_error", "", "MLE OLE RTE", False),
        ("legacy", "runtime_error", "", "MLE OLE RTE", False),
        ("legacy", "wa", "", "WA OLE", False),
        ("legacy", "timelimit", "", "TLE", False),
        ("modern", "wrong_answer", "AC WA OLE", "WA OLE", True),
        ("modern", "time_limit_exceeded", "AC TLE", "TLE", False),
        ("modern", "run_time_error", "AC MLE OLE RTE", "MLE OLE RTE", True),
        ("modern", "rejected", "", "WA TLE MLE OLE RTE", False),
        ("modern", "brute_force", "AC TLE MLE OLE RTE", "TLE MLE OLE RTE", False),
    ],
)
def test_folders(packages, request, version, folder, permitted, required, sets_limit):
    files = request.getfixturevalue(version) | {f"submissions/{folder}/x.c": ""}
    found = solution(packages, files, f"{folder}/x.c")
    (expectation,) = found.expectations
    assert (" ".join(expectation.permitted), " ".join(expectation.required)) == (
        permitted,
        required,
    )
    assert (found.expected, found.sets_time_limit) == (folder, sets_limit)


def test_the_model_is_an_accepted_solution_that_is_likely_to_run(packages, legacy):
    extra = {"submissions/accepted/a.hs": "", "submissions/accepted/z.cpp": ""}
    extra |= {"submissions/wrong_answer/a.cpp": "", "submissions/accepted/notes.txt": ""}
    solutions = packages.problem(legacy | extra).solutions
    assert len(solutions) == 4
    assert [s.program.name for s in solutions if s.is_model] == ["submissions/accepted/z.cpp"]


def test_submissions_yaml(packages, modern):
    rules = """
time_limit_exceeded: {permitted: [AC, WA, TLE]}
accepted/*.py: {model_solution: true, use_for_time_limit: false}
"*/{slow,other}":
  language: python3
  entrypoint: go.py
  score: [10, 20]
  secret/*: {required: [TLE], message: late}
"""
    files = modern | {
        "submissions/submissions.yaml": rules,
        "submissions/accepted/a.cpp": "",
        "submissions/time_limit_exceeded/slow/go.py": "",
    }
    slow = solution(packages, files, "time_limit_exceeded/slow")
    folder, whole, secret = slow.expectations
    assert (slow.program.language, slow.program.entry) == ("python3", "go.py")
    assert ("WA" in folder.permitted, folder.required) == (True, ("TLE",))
    assert (whole.min_score, whole.max_score) == (10, 20)
    assert (secret.tests, secret.message) == ("secret/*", "late")
    model = solution(packages, files, "accepted/double.py")
    assert (model.is_model, model.sets_time_limit) == (True, False)


def test_domjudge_comments(packages, legacy):
    files = legacy | {"submissions/x.c": "/* @EXPECTED_RESULTS@: CORRECT, TIMELIMIT */"}
    found = solution(packages, files, "x.c")
    assert (found.expected, found.expectations[0].permitted) == ("AC or TLE", ("AC", "TLE"))


def test_partial_solutions_and_shebangs(packages, legacy):
    files = legacy | {
        "problem.yaml": "type: scoring",
        "submissions/partially_accepted/x.py": "#!/usr/bin/env python2\n",
    }
    found = solution(packages, files, "partially_accepted/x.py")
    assert ([e.partial for e in found.expectations], found.program.language) == ([True], "python2")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("", True),
        ("secret", True),
        ("secret/g*", True),
        ("*/{g0, g1}/*-{a,b}", True),
        ("secret/*-a", False),
        ("secret/g", False),
        ("secret/[g]1", False),
        ("secret/g1/01-a/more", False),
    ],
)
def test_globs(pattern, expected):
    assert matches(pattern, "secret/g1/01-a") is expected
