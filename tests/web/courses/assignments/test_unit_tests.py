"""A unit-test assignment in a course: what students get, and how it is marked."""

import json
from types import SimpleNamespace

import pytest

from problems.package import read_package
from problems.starter import starter_files
from tests.assignments import CALC, SECRET, calculator
from tests.clock import advance_clock
from tests.jury_packages import Workshop
from tests.web.courses.assignments.test_own_problems import upload, version
from tests.web.courses.teaching import DAY, done, report_on, typed_time
from tests.web.forms import save
from tests.web.harness import words
from tests.web.questions import agree
from tests.web.unit_tests import prepare_all, unzipped
from web.courses.tables import AssignmentProblem

SLUG = "cs1-own"
OWN = {"problems": [SLUG], f"{SLUG}.points": "10"}
AFTER_DUE = {f"{SLUG}.reveal.hidden": "after_due"}
ALWAYS = {f"{SLUG}.reveal.hidden": "always"}


@pytest.fixture(autouse=True)
def lab(web, course):
    """test_add and test_div are worth 1 each, and the hidden hidden/test_large 3."""
    done(upload(course, calculator()))
    prepare_all(web)


def judge(web):
    """Fails the tests that calc.py names."""
    store = web.site.store
    claim = {"worker": web.worker.name, "languages": web.worker.languages, "takes_projects": True}
    while job := web.worker.post("claims", claim).get_json(silent=True):
        source = store.read(job["files"]["calc.py"] if job.get("files") else job["source"]).decode()
        report = report_on(store.read_problem(job["problem_version"]), source)
        assert web.worker.send(job, "report", report=report.model_dump(mode="json")) == 204


def hand_in(week, person, fails="", **options):
    number = week.submit(person, fails, problem=SLUG, is_judged=False, **options)
    judge(week.course.web)
    return number


def seen(person, number):
    """What the page or the API tells of the hidden test."""
    text = person.get(f"/submissions/{number}/result").text + json.dumps(person.result(number))
    return [part for part in ("test_large", "Quoting hidden") if part in text]


def test_by_default_each_test_earns_credit_and_the_hidden_ones_never_show(web, course, zoe):
    week = course.assign(feedback="full", **OWN)
    [assigned] = web.rows(AssignmentProblem)
    assert (assigned.credit, assigned.reveals) == ("test", {"visible": "always", "hidden": "never"})
    number = hand_in(week, zoe, "test_add hidden/test_large")
    assert course.marks() == {"zoe": ["2.00"]}
    tests = zoe.result(number)["tests"]
    assert [(t["name"], t["score"], t["max_score"]) for t in tests] == [
        ("test_add", 0, 1),
        ("test_div", 1, 1),
    ]
    advance_clock(days=6)
    done(agree(course.lecturer, course.post(f"{week.path}/release", release="on")))
    assert seen(zoe, number) == []
    for teacher in (course.lecturer, course.add("helper", "assistant")):
        assert seen(teacher, number) == ["test_large", "Quoting hidden"]


@pytest.mark.parametrize(
    ("level", "told"),
    [
        ("", ["test_large"]),
        ("message", ["test_large"]),
        ("full", ["test_large", "Quoting hidden"]),
    ],
)
def test_a_hidden_test_is_named_once_it_is_shown_and_quoted_only_if_asked(course, zoe, level, told):
    week = course.assign(feedback=level, **OWN, **AFTER_DUE)
    number = hand_in(week, zoe, "hidden/test_large")
    assert seen(zoe, number) == []
    for days in (2, 10):  # Past the due time, and then past the closing time.
        advance_clock(days=days)
        assert seen(zoe, number) == told
        assert "hidden/test_large 0 / 3" in words(zoe.get(f"/submissions/{number}"))


def test_a_stricter_level_elsewhere_keeps_the_assertion_back(course, zoe):
    week = course.assign(feedback="full", **OWN, **ALWAYS)
    number = hand_in(week, zoe, "hidden/test_large")
    for level, told in (("message", ["test_large"]), ("verdict", [])):
        done(course.lecturer.post(f"/problems/{SLUG}/feedback", feedback=level))
        assert seen(zoe, number) == told


def test_a_public_problems_hidden_tests_are_not_opened_by_practice_or_by_any_course(
    web, course, zoe, ada, staff
):
    done(staff.post(f"/problems/{SLUG}/publish", confirmed=version(web, SLUG)))
    practice = ada.submit(problem=SLUG, source="# hidden/test_large\npass")
    judge(web)
    rival = type(course)(web, staff, web.person("rival"), "cs2")
    student = rival.add("max")
    number = hand_in(rival.assign(feedback="full", **OWN, **ALWAYS), student, "hidden/test_large")
    assert seen(ada, practice) == seen(student, number) == seen(rival.lecturer, number) == []
    assert ada.result(practice)["tests"][2]["name"] == "hidden/1"


def test_weights_and_the_late_penalty_apply(course, zoe):
    weights = {f"{SLUG}.weight.visible": "80", f"{SLUG}.weight.hidden": "20"}
    week = course.assign(closes=typed_time(9 * DAY), **OWN, **weights)
    due = week.set_times(due=-2.5 * DAY)
    hand_in(week, zoe, "test_add", at=due)
    hand_in(week, course.add("max"), "hidden/test_large")
    # Max is three days late, and has two grace days.
    assert course.marks() == {"zoe": ["6.00"], "max": ["7.20"]}


def test_the_most_failed_tests_are_listed_by_name(course, zoe):
    week = course.assign(**OWN)
    hand_in(week, zoe, "hidden/test_large")
    hand_in(week, course.add("max"), "hidden/test_large test_div")
    page = words(course.get(week.path))
    assert page.index("hidden/test_large") < page.index("test_div") and "test_add" not in page


def test_a_corrected_test_calls_for_a_regrade_and_a_new_statement_does_not(web, course, zoe):
    def edit(old, new):
        page = course.lecturer.get(f"/problems/{SLUG}/edit")
        save(course.lecturer, SimpleNamespace(text=page.text.replace(old, new)))
        prepare_all(web)

    week = course.assign(**OWN)
    hand_in(week, zoe, "hidden/test_large")
    edit("# Calculator", "# Sums")
    assert "Sums" in words(course.get(week.path))
    assert "Preview a regrade" not in course.get(week.path).text
    edit("test_large", "test_fair")
    assert course.marks() == {"zoe": ["4.00"]}
    regrade = done(course.post(f"{week.path}/regrades")).location
    judge(web)
    done(course.lecturer.post(regrade, apply=""))
    assert course.marks() == {"zoe": ["10.00"]}


def test_the_page_and_the_starter_give_what_is_visible_and_no_more(course, zoe, ada):
    starter = f"/problems/{SLUG}/starter.zip"
    assert zoe.get(starter).status_code == 404
    week = course.assign(**OWN)
    page = words(zoe.get(f"{week.url}/problems/{SLUG}"))
    for part in ("Time for each test 2 s Memory 512 MiB", "2 visible, 1 hidden", "Hand in calc.py"):
        assert part in page
    assert "512 MiB" in page and not any(part in page for part in ("528", "own input", "Edit "))
    given = {
        f"{SLUG}/calc.py": "starter/calc.py",
        f"{SLUG}/tests/test_calc.py": "tests/test_calc.py",
    }
    assert unzipped(zoe.get(starter).data) == {path: calculator()[p] for path, p in given.items()}
    assert ada.get(starter).status_code == 404


def test_the_starter_has_no_copy_of_the_reference_and_no_file_with_a_hidden_test(web, tmp_path):
    files = calculator({"tests/oracle/calc.py": f"# the_reference\n{CALC}", "data/n.txt": "7"})
    files |= {"tests/test_calc.py": f"def test_a(): pass\ndef test_b(): {SECRET}\n"}
    problem = read_package(Workshop(None, tmp_path).folder(files), web.site.store).problem
    problem = problem.model_copy(update={"root": web.site.manifest(version(web, SLUG)).root})
    assert set(starter_files(problem)) == {"calc.py", "data/n.txt", "tests/test_calc.py"}
    exposing = problem.task.model_copy(update={"exposed_tests": ("test_b",)})
    assert set(starter_files(problem.model_copy(update={"task": exposing}))) == {
        "calc.py",
        "data/n.txt",
    }
