import os
import random
import zipfile
from pathlib import Path

import pytest

from problems.faults import PackageError
from problems.reading import listing


@pytest.fixture(params=["folder", "zip"])
def pack(request, packages):
    return getattr(packages, request.param)


def test_every_way_of_packing_gives_one_manifest(packages, legacy):
    wrapped = {f"demo/{name}": content for name, content in legacy.items()}
    clutter = {"__MACOSX/demo/._problem.yaml": b"\0", "demo/.DS_Store": b"\0", "README": "Hi"}
    forms = [
        packages.folder(legacy),
        packages.zip(legacy),
        packages.zip(dict(reversed(wrapped.items())) | clutter),
        packages.zip({f"./{name}": content for name, content in legacy.items()}),
        packages.zip({name.replace("/", "\\"): content for name, content in wrapped.items()}),
    ]
    read = [packages.read(form) for form in forms]
    assert len({packages.store.add_problem(package.problem) for package in read}) == 1
    assert [package.warnings for package in read] == [[]] * len(forms)


@pytest.mark.parametrize(
    ("name", "slug"),
    [("Två Ord (1).ZIP", "tva-ord"), ("C:\\fakepath\\sum.kpp", "sum"), ("a_b.zip", "a_b")],
)
def test_the_uploaded_name_gives_the_slug(packages, legacy, name, slug):
    assert packages.read(packages.zip(legacy), name=name).problem.slug == slug


def test_names_in_other_scripts_get_different_slugs(packages, legacy):
    archive = packages.zip(legacy)
    slugs = {packages.read(archive, name=name).problem.slug for name in ("加法1.zip", "减法1.zip")}
    assert len(slugs) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "cp866", "gbk"])
def test_names_in_undeclared_encodings_still_pair(packages, encoding):
    word = "тест".encode(encoding)
    filler = "q" * len(word)
    archive = packages.zip({f"{filler}1.in": "a\n", f"{filler}1.out": "b\n"})
    archive.write_bytes(archive.read_bytes().replace(filler.encode(), word))
    problem = packages.problem(archive)
    assert packages.pairs(problem) == [("a\n", "b\n")]
    assert encoding != "utf-8" or problem.tests[0].name == "secret/тест1"


def test_links_that_stay_inside_work(packages, pack, legacy):
    links = {
        "data/secret/b.in": Path("../sample/1.in"),
        "data/secret/b.ans": Path("c/1.ans"),
        "data/secret/c": Path("../sample"),
    }
    problem = packages.problem(pack(legacy | links))
    assert [test.name for test in problem.tests][2:] == ["secret/b", "secret/c/1"]
    assert packages.pairs(problem)[2:] == [("1\n", "2\n")] * 2


def test_a_link_that_windows_made_a_file_still_works(packages, legacy):
    files = legacy | {"data/secret/a.in": "../sample/1.in", "data/secret/a.ans": "2\n"}
    assert packages.pairs(packages.problem(files))[1][0] == "1\n"
    assert "read as a link" in packages.warnings(files)


def test_links_that_leave_are_refused(packages, pack, legacy):
    outside = packages.root / "outside.txt"
    outside.write_text("private")
    for target in (outside, Path("../../../../outside.txt"), Path("up/../outside.txt")):
        links = {"data/secret/a.in": target, "data/secret/up": Path("../..")}
        assert "data/secret/a.in: links to" in packages.errors(pack(legacy | links))


def test_broken_links_to_tests_are_refused(packages, pack, legacy):
    assert "not in the package" in packages.errors(pack(legacy | {"data/secret/b.in": Path("no")}))
    assert "circle" in packages.errors(pack(legacy | {"a": Path("b"), "b": Path("a")}))
    mutual = {"a/x": Path("../b"), "b/x": Path("../a")}
    assert "a/x/x: links to a folder that holds it" in packages.warnings(pack(legacy | mutual))


@pytest.mark.parametrize("name", ["../x.in", "/x.in", "C:\\x.in", "data\\..\\..\\x.in"])
def test_paths_that_leave_are_refused(packages, legacy, name):
    assert "leaves the zip" in packages.errors(packages.zip(legacy | {name: "1"}))


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [("MAX_FILES", 3, "files, which is the limit"), ("MAX_TOTAL_BYTES", 20, "unpacks to more")],
)
def test_limits(packages, pack, legacy, monkeypatch, limit, value, words):
    monkeypatch.setattr(listing, limit, value)
    assert words in packages.errors(pack(legacy))


def test_a_huge_index_is_refused_unread(packages, legacy, monkeypatch):
    monkeypatch.setattr(listing, "MAX_ZIP_INDEX_BYTES", 200)
    assert "files, which is the limit" in packages.errors(packages.zip(legacy))


def test_links_cannot_multiply_files_past_the_limit(packages, legacy):
    links = {f"d{n}/{k}": Path(f"../d{n + 1}") for n in range(10) for k in range(9)}
    assert "limit" in packages.errors(packages.zip(legacy | links | {"d10/x": "1"}))


def test_what_is_no_package_is_named(packages, legacy):
    rar = packages.root / "x.zip"
    rar.write_bytes(b"Rar!\x1a\x07\x00")
    assert "is not a zip file" in packages.errors(rar)
    assert "no such folder" in packages.errors(packages.root / "absent")
    assert "is empty" in packages.errors(packages.zip({}))
    assert "if inner.zip is the package" in packages.errors({"inner.zip": "x"})
    assert "plain Deflate" in packages.errors(packages.zip(legacy, zipfile.ZIP_BZIP2))
    contest = {f"{letter}/{name}": text for letter in "ab" for name, text in legacy.items()}
    assert "holds 2 problems (a, b)" in packages.errors(contest)


def test_a_pipe_is_never_opened(packages, legacy):
    folder = packages.folder(legacy)
    os.mkfifo(folder / "data/secret/b.in")
    assert "not an ordinary file" in packages.warnings(folder)


def test_a_failed_import_stores_nothing(packages, legacy):
    packages.errors(legacy | {"data/secret/b.in": "3\n"})
    assert list(packages.store.root.iterdir()) == []


def test_a_damaged_zip_is_refused_or_read_but_never_crashes(packages, legacy):
    archive = packages.zip(legacy)
    sound = archive.read_bytes()
    chance = random.Random(4)
    refusals = 0
    for _ in range(600):
        damaged = bytearray(sound)
        for _ in range(2):
            damaged[chance.randrange(len(sound))] = chance.randrange(256)
        archive.write_bytes(damaged)
        try:
            packages.read(archive)
        except PackageError:
            refusals += 1
    assert refusals > 200
