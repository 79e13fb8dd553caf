import pytest

from tests.jury_packages import c, kattis, polygon, solution

AT_MOST = solution('if (n <= atoi(argv[1])) return 42; puts("too large"); return 43;')


def test_each_group_has_its_own_flags(workshop):
    files = {
        "input_validators/bound.c": AT_MOST,
        "data/sample/testdata.yaml": "input_validator_flags: '1'",
        "data/secret/testdata.yaml": "input_validator_flags: '10'",
    }
    found = workshop.verify(kattis(files=files))
    assert found.errors == ["input_validators/bound.c: rejects secret/2: too large"]
    assert (found.validators[0].inputs, found.validators[0].rejected) == (3, ["secret/2"])


def test_a_testlib_validator_accepts_with_status_0(workshop):
    assert workshop.verify(polygon()).validators[0].ok
    assert not workshop.verify(polygon({"tests/01": "101\n"})).validators[0].ok


@pytest.mark.parametrize(
    ("name", "source", "rejected"),
    [
        ("grammar.ctd", "INT(1, 20) NEWLINE", []),
        ("grammar.ctd", "INT(1, 19) NEWLINE", ["secret/2"]),
        ("check.sh", '#!/bin/sh\nread n\n[ "$n" != 3 ] && exit 42', ["secret/1"]),
    ],
)
def test_grammars_and_scripts(workshop, name, source, rejected):
    [result] = workshop.verify(kattis(files={f"input_validators/{name}": source})).validators
    assert (result.ok, result.rejected) == (not rejected, rejected)


def test_a_validator_that_cannot_run_is_never_silent(workshop):
    files = {"input_validators/a.viva": "<x>", "input_validators/b.c": c("return oops;")}
    found = workshop.verify(kattis(files=files))
    assert [(each.ok, each.skipped) for each in found.validators] == [(False, True), (False, False)]
    assert ".viva" in found.warnings[0]
    assert found.errors[0].startswith("input_validators/b.c: does not compile")


def test_an_invalid_input_must_be_rejected(workshop):
    files = {
        "input_validators/bound.c": solution("return n <= 20 ? 42 : 43;"),
        "data/invalid_input/large.in": "21\n",
        "data/invalid_input/negative.in": "-1\n",
    }
    [error] = workshop.verify(kattis("problem_format_version: 2025-09", files)).errors
    assert error.startswith("invalid_input/negative: ")
