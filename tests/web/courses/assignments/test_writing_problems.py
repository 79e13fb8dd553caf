"""A lecturer who is not staff writes, edits and downloads the course's own problems."""

import hashlib
import html
import re

import pytest

from tests.assignments import CALC, calculator
from tests.judge.autograders.packages import DOUBLING
from tests.problems.test_assignments import EXERCISE, TEST
from tests.web.courses.assignments.test_own_problems import upload, version
from tests.web.courses.teaching import CourseClient, done
from tests.web.forms import fields, save
from tests.web.harness import on_both_databases, words
from tests.web.unit_tests import prepare_all, unzipped
from web.authoring.tables import Change
from web.catalog.tables import ProblemRecord, ProblemVersion

OWN = "/problems/cs1-own"
TWICE = {"title": "Twice", "test_0_input": "2", "test_0_answer": "4"}


@pytest.fixture
def lecturer(course):
    return course.lecturer


@pytest.fixture
def lab(web, course):
    def lab(files=None):
        done(upload(course, files or calculator()))
        prepare_all(web)
        return course.lecturer.get(f"{OWN}/edit")

    return lab


def rows(page):
    """By path, the start of the names of its fields."""
    values = fields(page).values
    return {values[f"file-{key}-path"][0]: f"file-{key}" for key in values["file"]}


def downloaded(person, path=OWN):
    return unzipped(person.get(f"{path}/package.zip", buffered=True).data)


@on_both_databases
def test_an_input_and_output_problem_is_written_edited_restored_and_downloaded(
    web, course, lecturer, ada
):
    page = save(lecturer, course.get("/problems/new"), **TWICE)
    assert "Saved as a new problem" in words(page) and "Publish" not in words(page)
    assert 'value="cs1-twice"' in course.get("/assignments/new").text
    path = "/problems/cs1-twice"
    assert "Saved as version 2" in words(save(lecturer, lecturer.get(f"{path}/edit"), title="2x"))
    done(lecturer.post(f"{path}/versions/1/restore", replaces=version(web, "cs1-twice")))
    package = unzipped(lecturer.get(f"{path}/package.zip?anyway=1", buffered=True).data)
    assert "name: Twice" in package["problem.yaml"]
    assert "Another problem has this" in words(save(lecturer, course.get("/problems/new"), **TWICE))
    assert lecturer.post(f"{path}/publish").status_code == 403
    assert ada.get(path).status_code == 404


def test_a_lecturer_cannot_name_a_stored_file_that_no_page_gave_them(web, course, lecturer, staff):
    secret = hashlib.sha256(b"secret 7\n").hexdigest()
    done(upload(course))
    page = lecturer.get(f"{OWN}/edit")
    [own] = fields(page).values["test-0-answer-file"]
    assert lecturer.get(f"/staff/files/{own}/a", buffered=True).data == b"3\n"
    rival = CourseClient(web, staff, web.person("rival"), "cs2").lecturer
    assert rival.get(f"/staff/files/{own}/a").status_code == 404
    files_page = course.get("/problems/new?template=pytest")
    for key in (secret, f"{secret}.{own.partition('.')[2]}", version(web, "sum")):
        assert lecturer.get(f"/staff/files/{key}/a").status_code == 404
        for refused in (
            save(lecturer, page, test_0_answer_file=key, test_0_answer=None),
            save(lecturer, page, checker_file=f"{key} check.py"),
            save(lecturer, files_page, **{"file-0-stored": key, "file-0-text": None}),
            lecturer.post("/staff/preview", picture=f"{key} a.tex", statement="x"),
        ):
            assert "names a file that the site does not have" in words(refused)
    stolen = save(lecturer, page, base=version(web, "sum"))
    assert "not from a version of this problem" in words(stolen) and "secret 7" not in stolen.text


def test_a_problem_that_staff_use_elsewhere_is_theirs(web, course, lecturer, lab, host):
    page = lab()
    host(problems=["cs1-own"])
    for path in ("edit", "bench", "versions", "package.zip", "feedback"):
        assert "only they can change it" in words(lecturer.get(f"{OWN}/{path}"))
    assert save(lecturer, page).status_code == 403
    assert f"{OWN}/edit" not in course.get("/problems/cs1-own").text


@pytest.mark.parametrize("template", ["pytest", "junit", "c"])
def test_a_template_saves_as_it_is_for_a_course_or_the_site(web, course, staff, template):
    save(course.lecturer, course.get(f"/problems/new?template={template}"))
    save(staff, staff.get(f"/staff/problems/new?template={template}"), slug="Max")
    made = [(each.slug, each.title, each.warnings) for each in web.rows(Change)]
    assert made == [(slug, "Largest number", []) for slug in ("cs1-largest-number", "max")]


def test_files_are_changed_added_replaced_renamed_and_removed(web, lecturer, lab):
    kept = {"data/windows.txt": "a\r\nb\r\n", "data/binary": "\0\1", "data/old.txt": "old"}
    page = lab(calculator(kept))
    at = rows(page)
    changes = {
        f"{at['statement.md']}-text": "# Sums\r\n\r\n</textarea> é",
        f"{at['tests/test_calc.py']}-path": " .\\tests\\test_sums.py",
        f"{at['data/old.txt']}-remove": "on",
        "new_files": {"test_more.py": TEST.replace("test_add", "test_new").encode()},
        "add": "file",
    }
    page = save(lecturer, page, **changes)
    new = rows(page)[""]
    save(lecturer, page, **{f"{new}-path": "data/new.txt", f"{new}-text": "1\r\n"})
    prepare_all(web)
    expected = calculator(kept) | {"statement.md": "# Sums\n\n</textarea> é", "data/new.txt": "1\n"}
    expected["tests/test_sums.py"] = expected.pop("tests/test_calc.py")
    expected["tests/hidden/test_more.py"] = TEST.replace("test_add", "test_new")
    del expected["data/old.txt"]
    assert downloaded(lecturer) == expected
    problem = web.site.manifest(version(web, "cs1-own"))
    assert (problem.title, problem.tests[-1].name) == ("Sums", "hidden/test_new")


def test_an_upload_whose_place_is_unclear_is_kept_and_asked_about(lecturer, lab):
    page = save(lecturer, lab(), new_files={"calc.py": b"# Mine"})
    assert "not clear where calc.py should go" in words(page) and "# Mine" in page.text
    page = save(lecturer, page, new_files={"calc.py": b"# Ours"}, folder="solution", add="uploads")
    assert fields(page).values[f"{rows(page)['solution/calc.py']}-text"] == ["# Ours"]


@pytest.mark.parametrize(
    ("path", "changes", "cause"),
    [
        ("adjudge.yaml", {"text": "pointz: 3"}, "pointz"),
        ("tests/hidden/test_more.py", {"path": "hidden/test_more.py"}, "move it to tests/hidden"),
        ("adjudge.yaml", {"path": "statement.md"}, "Two files are named statement.md"),
        ("adjudge.yaml", {"path": ""}, "Give this file a name"),
        ("adjudge.yaml", {"path": "../a"}, "cannot be a file's path"),
        ("adjudge.yaml", {"path": "a\0b"}, "cannot be a file's path"),
        ("adjudge.yaml", {"path": "a" * 300}, "too long"),
        ("adjudge.yaml", {"path": "tests"}, "both a file and a folder"),
    ],
)
def test_a_fault_is_shown_and_nothing_typed_is_lost(web, lecturer, lab, path, changes, cause):
    page = lab()
    at = rows(page)
    typed = {f"{at[path]}-{part}": text for part, text in changes.items()}
    typed |= {f"{at['starter/calc.py']}-text": "# Typed", "folder": "data"}
    page = save(lecturer, page, new_files={"sent.txt": b"Sent"}, **typed)
    assert page.status_code == 400 and cause in words(page)
    values = fields(page).values
    assert ["# Typed"] in values.values() and ["Sent"] in values.values()
    assert len(web.rows(Change)) == 1


def test_files_with_no_tests_do_not_become_another_kind_of_problem(lecturer, lab):
    page = lab({"tests/test_calc.py": TEST})
    assert "has no pytest or JUnit tests" in words(save(lecturer, page, **{"file-0-path": "1.in"}))


def test_the_editor_comes_back_if_the_tests_cannot_be_listed(web, course, lecturer):
    page = course.get("/problems/new?template=pytest")
    waiting = save(lecturer, page, **{"file-1-text": "# Typed"})
    prepare_all(web, "pytest finds no tests.")
    way_back = re.search(r'"([^"]+)">Go back to', course.get("/problems/cs1-largest-number").text)
    assert html.unescape(way_back[1]) == waiting.request.path
    page = lecturer.get(waiting.request.path)
    assert "pytest finds no tests." in words(page) and "# Typed" in page.text
    save(lecturer, page)
    prepare_all(web)
    assert downloaded(lecturer, "/problems/cs1-largest-number")["starter/largest.py"] == "# Typed"


def test_an_edit_of_an_older_version_asks_before_it_undoes_anothers(web, lecturer, lab, staff):
    page = lab()
    field = f"{rows(page)['solution/calc.py']}-text"
    save(staff, staff.get(f"{OWN}/edit"), **{field: f"# Theirs\n{CALC}"})
    prepare_all(web)
    page = save(lecturer, page, **{field: f"# Mine\n{CALC}"})
    assert "your edit would undo that" in words(page) and "# Mine" in page.text
    save(lecturer, page, replaces=version(web, "cs1-own"))
    prepare_all(web)
    assert downloaded(lecturer)["solution/calc.py"].startswith("# Mine")


@pytest.mark.parametrize(
    "files", [calculator(), EXERCISE, DOUBLING | {"bin/": ""}], ids=["ours", "exercism", "script"]
)
def test_saving_untouched_or_uploading_the_download_changes_nothing(web, course, lab, files):
    save(course.lecturer, lab(files))
    prepare_all(web)
    download = course.lecturer.get(f"{OWN}/package.zip", buffered=True)
    name = download.headers["Content-Disposition"].partition("filename=")[2]
    done(upload(course, unzipped(download.data), name, replaces="cs1-own"))
    prepare_all(web)
    assert [each.outcome for each in web.rows(Change)] == ["applied", "unchanged", "unchanged"]
    own = web.rows(ProblemRecord)[-1]
    assert len([each for each in web.rows(ProblemVersion) if each.problem_id == own.id]) == 1
