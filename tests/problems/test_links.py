"""Links from a problem's folder to the rest of a contest's repository."""

from pathlib import Path

import pytest

VALIDATOR = {"a/input_validators/valid.cpp": '#include "validation.h"\n'}
LINK = "a/input_validators/validation.h"


@pytest.fixture
def contest(packages, legacy):
    def make(files):
        problem = {f"a/{name}": text for name, text in legacy.items()}
        shared = {".git/config": "secret", "shared/validation.h": "// shared\n"}
        return packages.folder(problem | shared | VALIDATOR | files) / "a"

    return make


@pytest.mark.parametrize(
    "files",
    [
        {LINK: Path("../../shared/validation.h")},
        {LINK: Path("../../shared/validation.h"), ".git/config": None, ".git": "gitdir: ../x"},
        {LINK: Path("../../lib/validation.h"), "lib": Path("shared")},
        {LINK: Path("../../next.h"), "next.h": Path("shared/validation.h")},
        {LINK: Path("../../.lib/validation.h"), ".lib/validation.h": "// shared\n"},
        {LINK: Path("../../shared/validation.h"), "shared/.git": "gitdir: ../.git/modules/shared"},
        {LINK: "../../shared/validation.h"},
        {LINK: "../../next.h", "next.h": "shared/validation.h"},
    ],
)
def test_links_within_the_repository_are_followed(packages, contest, files):
    [validator] = packages.problem(contest(files)).input_validators
    assert packages.text(validator.program.files["validation.h"]) == "// shared\n"


@pytest.mark.parametrize("kind", [Path, str])
def test_a_link_may_be_to_a_folder(packages, contest, kind):
    files = {"a/data/secret/more": kind("../../../tests"), "tests/1.in": "5\n"}
    files["tests/1.ans"] = kind("../a/data/secret/a.ans")
    assert packages.pairs(packages.problem(contest(files)))[-1] == ("5\n", "4\n")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({LINK: Path("../../.git/config")}, "outside its git repository"),
        ({LINK: Path("../../x/config"), "x": Path(".git")}, "outside its git repository"),
        ({LINK: Path("../../../../store")}, "outside its git repository"),
        ({LINK: Path("../../out"), "out": Path("../../store")}, "outside its git repository"),
        ({LINK: Path("../../shared/validation.h"), ".git/config": None}, "outside the package"),
        ({LINK: Path("../../shared/validation.h"), "a/.git": "gitdir: x"}, "outside the package"),
        ({LINK: Path("../../x"), "x": Path("y"), "y": Path("x")}, "circle"),
        ({LINK: "../../x.h", "x.h": "y.h", "y.h": "x.h"}, "circle"),
        ({"a/output_validator": Path("../gone")}, "links to ../gone, which is not in"),
    ],
)
def test_other_links_are_refused(packages, contest, files, words):
    assert words in packages.errors(contest(files))


def test_a_link_to_the_whole_repository_is_left_out(packages, contest):
    assert "up: links to a folder that holds it" in packages.warnings(contest({"a/up": Path("..")}))


@pytest.mark.parametrize("kind", [Path, str])
def test_a_zip_in_the_repository_cannot_reach_it(packages, contest, legacy, kind):
    archive = packages.zip(legacy | {"validation.h": kind("../shared/validation.h")})
    moved = archive.rename(contest({}) / "upload.zip")
    assert "outside the package" in packages.errors(moved)


@pytest.mark.parametrize("pack", ["folder", "zip"])
def test_a_test_that_only_resembles_a_path_is_no_link(packages, pack):
    files = {"01": "02", "01.a": "../x", "02": "..", "02.a": "02.a"}
    problem = packages.problem(getattr(packages, pack)(files))
    assert packages.pairs(problem) == [("02", "../x"), ("..", "02.a")]
