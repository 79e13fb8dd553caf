"""An exported problem, imported again, gives every solution the same result."""

import io
import zipfile

import pytest
import yaml

from checkers.default import OWN_FLAGS
from judge.engine import verify_problem
from problems.export import export_kattis
from problems.languages import allowed_languages
from tests.jury_packages import (
    CRASH,
    DOUBLE,
    DOUBLE_IF_SMALL,
    KATTIS_INTERACTOR,
    TESTLIB_POINTS,
    kattis,
    kattis_checker,
    polygon,
    solution,
    subtasks_2025,
)

SOURCES = (
    DOUBLE,
    DOUBLE_IF_SMALL,
    CRASH,
    solution('printf("%d\\n", n == 3 ? n : 2 * n);'),
    solution('printf("%d\\n", n == 1 ? 0 : 2 * n);'),
)
HALVES = kattis_checker("""
    int x; char more; if (scanf("%9d %c", &x, &more) != 1) return 43;
    if (x == n) say("score_multiplier.txt", "0.5");
    return x == n || x == 2 * n ? 42 : 43;""")
PACKAGES = {
    "flags": kattis(
        files={"data/secret/testdata.yaml": "output_validator_flags: float_tolerance 3"}
    ),
    "interactive": kattis(
        "validation: custom interactive", {"output_validators/talk.c": KATTIS_INTERACTOR}
    ),
    "2025-09": subtasks_2025(),
    "multiplier": subtasks_2025({"output_validator/check.c": HALVES}),
    "polygon": polygon({"adjudge.yaml": "testlib_points: fraction"}),
    "polygon points": polygon({"adjudge.yaml": "testlib_points: fraction"}, scored=True),
    "polygon absolute points": polygon(scored=True),
    "polygon own points": polygon({"files/check.c": TESTLIB_POINTS}, scored=True),
    "polygon interactive": polygon(interactive=True),
}


def exported(workshop, package):
    file = io.BytesIO()
    warnings = export_kattis(workshop.load(package), workshop.store, file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}, warnings


@pytest.mark.parametrize("package", PACKAGES.values(), ids=PACKAGES)
def test_results_are_the_same(workshop, machine, tmp_path, package):
    problem = workshop.load(package)
    export_kattis(problem, workshop.store, tmp_path / "renamed.zip")
    again = workshop.load(tmp_path / "renamed.zip")
    for source in SOURCES:
        before, after = (workshop.judge(each, source) for each in (problem, again))
        assert after.verdict == before.verdict
        assert (after.score, after.max_score) == (before.score, before.max_score)
    assert (again.slug, again.title) == (problem.slug, problem.title)
    assert again.limits.time_ms == problem.limits.time_ms
    assert len(again.solutions) == len(problem.solutions)
    assert verify_problem(machine, again, workshop.store).errors == []


def test_tests_keep_their_order_under_valid_names(workshop):
    package = {f"{name}.{ending}": f"{name}\n" for name in (2, 10) for ending in ("in", "out")}
    files, warnings = exported(workshop, package)
    inputs = [text for name, text in sorted(files.items()) if name.endswith(".in")]
    assert inputs == ["2\n", "10\n"]
    assert "input_validators/accepts_anything.py" in files
    for lack in ("no statement", "no input validator", "no accepted solution"):
        assert any(lack in warning for warning in warnings)


def test_the_settings_are_legacy_ones(workshop):
    files, warnings = exported(workshop, polygon(scored=True))
    metadata = yaml.safe_load(files["problem.yaml"])
    assert (metadata["type"], metadata["validation"]) == ("scoring", "custom score")
    assert {name.split("/")[1] for name in files if name.startswith("data/")} == {
        "sample",
        "secret",
        "testdata.yaml",
    }
    assert "\\section*{Input}" in files["problem_statement/problem.en.tex"]
    assert "accept_if_any_accepted" in warnings[0]


def test_the_same_problem_gives_the_same_bytes(workshop):
    problem, files = workshop.load(kattis()), (io.BytesIO(), io.BytesIO())
    for file in files:
        export_kattis(problem, workshop.store, file)
    assert files[0].getvalue() == files[1].getvalue()


@pytest.mark.parametrize(
    ("metadata", "endings"),
    [
        ("", "in.statement in.download"),
        ("", "in.statement ans.statement"),
        ("", "out ans.download"),
        ("validation: custom interactive", "interaction in.download ans.download"),
        ("validation: custom interactive", "in.statement ans.statement"),
    ],
)
def test_samples_are_shown_and_offered_as_before(workshop, metadata, endings):
    files = {f"data/sample/1.{ending}": f"{ending}\n" for ending in endings.split()}
    package = kattis(
        metadata, files | {"output_validators/a.c": KATTIS_INTERACTOR if metadata else None}
    )
    again, _ = exported(workshop, package)
    assert workshop.load(again).samples == workshop.load(package).samples


@pytest.mark.parametrize(
    "package", [kattis("languages: c java"), kattis(files={"include/default/main.py": "x"})]
)
def test_the_languages_taken_are_the_same(workshop, package):
    again, _ = exported(workshop, package)
    assert (
        allowed_languages(workshop.load(again)) == allowed_languages(workshop.load(package)) != ()
    )


def test_flags_that_kattis_lacks_are_left_out_with_a_warning(workshop):
    files, warnings = exported(workshop, kattis(f"validator_flags: {OWN_FLAGS[0]}"))
    assert OWN_FLAGS[0] not in "".join(files.values())
    assert f"Kattis has no flag {OWN_FLAGS[0]}" in "".join(warnings)
