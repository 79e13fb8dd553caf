"""Corrected files replace their test, and written answers follow what they came from."""

import pytest

from problems import model
from problems.groups import map_tests
from tests.web.authoring.test_changes import claim, tell
from tests.web.authoring.test_editor import contents
from tests.web.forms import save, zipped
from tests.web.harness import words

MODEL = {"solution": "print(2 * int(input()))", "solution_language": "python3"}


@pytest.fixture
def tests_named(web):
    """Gives the problem `sum` these tests, each with its name for an input and an answer."""

    def add(*names):
        folders = {}
        for name in names:
            digest, folder = web.site.store.add(name.encode()), name.rpartition("/")[0]
            test = model.Test(name=name, input=digest, answer=digest, is_sample=folder == "sample")
            folders.setdefault(folder, []).append(test)
        groups = (model.Group(name=name, members=tuple(own)) for name, own in folders.items())
        web.add_problem(root=model.Group(members=tuple(groups)), samples=())
        return {name: (name.encode(),) * 2 for name in names}

    return add


def pair(stem):
    return {f"{stem}.in": b"new in", f"{stem}.out": b"new out"}


FLAT, NESTED = ("sample/2", "secret/1", "secret/2"), ("secret/a/2", "secret/b/2", "secret/b/3")


@pytest.mark.parametrize(
    ("names", "files", "more", "replaced"),
    [
        (FLAT, pair("2"), {}, "secret/2"),
        (FLAT, pair("2"), {"test_2_remove": "on"}, "secret/2"),
        (FLAT, pair("sample-2"), {}, "sample/2"),
        (FLAT, {"t.zip": zipped(pair("tests/2") | {"x.txt": b""})}, {}, "secret/2"),
        (NESTED, pair("2"), {"upload_group": "secret/a"}, "secret/a/2"),
        (NESTED, pair("3"), {}, "secret/b/3"),
        (NESTED, pair("3"), {"upload_group": "secret/a"}, "secret/a/3"),
        (NESTED, pair("secret-a-2"), {}, "secret/a/2"),
        (NESTED, {"t.zip": zipped(pair("a/2") | {"x.txt": b""})}, {}, "secret/a/2"),
        (("secret/Big-one",), pair("big one"), {}, "secret/Big-one"),
    ],
)
def test_corrected_files_replace_their_test(
    web, edit, current, tests_named, names, files, more, replaced
):
    before = tests_named(*names)
    page = edit(test_files=files, **more)
    assert contents(web, current()) == before | {replaced: (b"new in", b"new out")}
    assert (f"replaced those of {replaced}" in words(page)) == (replaced in before)


def test_one_corrected_file_leaves_the_other(web, edit, current, tests_named):
    before = tests_named(*FLAT)
    edit(test_files={"1.in": b"new in", "2.out": b"new out"})
    corrected = {"secret/1": (b"new in", b"secret/1"), "secret/2": (b"secret/2", b"new out")}
    assert contents(web, current()) == before | corrected


@pytest.mark.parametrize(
    ("names", "rivals"),
    [(NESTED, "secret/a/2 and secret/b/2"), (("sample/2", "secret/b/1"), "sample/2")],
)
def test_a_name_in_doubt_is_asked_about(web, staff, edit, current, tests_named, names, rivals):
    before = tests_named(*names)
    asking = edit(test_files=pair("2"))
    assert f"2 has the same name as {rivals}." in words(asking)
    assert contents(web, current()) == before
    save(staff, asking, test_1_remove="on")
    del before[names[1]]
    assert contents(web, current()) == before | {"secret/b/2": (b"new in", b"new out")}


@pytest.fixture(params=["marked", "as an older release stored it"])
def solve(web, request):
    """Stands in for the worker, and returns the tests whose answers it was asked for."""

    def solve(answer):
        job = claim(web.worker)
        while job and job["kind"] != "prepare":
            tell(web.worker, job, "report", report={})
            job = claim(web.worker)
        store = web.site.store
        problem = store.read_problem(job["problem_version"])
        written = {"answer": store.add(answer), "needs_answer": False}
        written["answer_is_written"] = request.param == "marked"
        root = map_tests(
            problem.root, lambda t: t.model_copy(update=written) if t.needs_answer else t
        )
        version = store.add_problem(problem.model_copy(update={"root": root}))
        assert tell(web.worker, job, "report", report={"prepared": version}) == 204
        return [test.name for test in problem.tests if test.needs_answer]

    return solve


@pytest.fixture
def twice(create, solve):
    """Its sample's answer is typed, and its secret test's is written."""
    create(test_1_input="3", **MODEL)
    assert solve(b"6\n") == ["secret/1"]


@pytest.mark.parametrize(
    "change",
    [
        {"test_1_input": "4", "test_0_input": "02"},
        {"test_files": {"1.in": b"4\n"}},
        {"solution": "print(8)"},
        {"solution_file": {"a.py": b"print(8)"}},
    ],
)
def test_a_written_answer_is_written_again(web, staff, edit, current, solve, twice, change):
    assert words(staff.get("/problems/twice/edit")).count("Answer, by the model solution") == 1
    assert "Saved as version 2" in words(edit("twice", title="Double"))
    edit("twice", **change)
    assert current("twice").title == "Double" and solve(b"8\n") == ["secret/1"]
    assert [answer for _, answer in contents(web, current("twice")).values()] == [b"4\n", b"8\n"]


def test_an_answer_typed_over_a_written_one_stays(web, edit, current, twice):
    edit("twice", test_1_input="4", test_1_answer="eight")
    assert "Saved as version 3" in words(edit("twice", solution="print(8)"))
    assert contents(web, current("twice"))["secret/1"] == (b"4\n", b"eight\n")


def test_with_no_model_left_a_new_input_needs_a_typed_answer(edit, solve, twice):
    assert "Saved as version 2" in words(edit("twice", solution=""))
    assert "Type the answer" in words(edit("twice", test_1_input="4"))
    edit("twice", **MODEL)
    assert solve(b"6\n") == ["secret/1"]
