"""Marks change only when someone asks, and those that are stale say so."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from problems.model import Autograder, Group, Limits, Program, Recipe, Solution
from tests.web.courses.export.test_exports import fill
from tests.web.courses.teaching import DAY, HARD, TESTS, done, root_of, table_of
from tests.web.harness import words
from tests.web.questions import confirm, decline, question
from tests.web.sheets import workbook
from web.catalog.judging_keys import add_missing_keys, judging_key
from web.catalog.tables import ProblemVersion
from web.courses.tables import Assignment

TWENTY = {"lab.points": "20"}


def weights(**by_folder):
    return TWENTY | {f"lab.weight.secret/{name}": text for name, text in by_folder.items()}


def replace(web, names=TESTS, **changes):
    web.add_problem("lab", root=root_of(web.site.store, names), **changes)


def regrade(course, week):
    preview = done(course.post(f"{week.path}/regrades")).location
    course.judge()
    done(course.lecturer.post(preview, apply=""))


def save(course, week, **changes):
    return course.post(f"{week.path}/settings", **course.form(**changes))


@pytest.mark.parametrize(("typed", "mark"), [("2", "10.00"), ("", "13.33")])
def test_typed_weights_stay_and_empty_ones_follow_the_tests(web, course, zoe, typed, mark):
    week = course.assign(**weights(easy=typed, hard=typed))
    week.submit(zoe, HARD)
    assert course.marks() == {"zoe": ["10.00"]}
    replace(web, TESTS[:-1])
    assert f'secret/hard" value="{typed}"' in course.get(f"{week.path}/settings").text
    done(save(course, week, **weights(easy=typed, hard=typed)))
    regrade(course, week)
    assert course.marks() == {"zoe": [mark]}


@pytest.mark.parametrize(
    ("renamed", "sent"),
    [
        ({"hard": "harder"}, weights(easy="30", harder="")),
        ({"hard": "harder", "easy": "easier"}, weights(easier="", harder="")),
        ({"hard": "harder"}, weights(easy="30", hard="70")),  # From a form that was open already.
        ({"hard": "harder", "easy": "harder"}, weights(harder="")),
    ],
)
def test_a_renamed_group_has_its_weight_asked_for(web, course, zoe, renamed, sent):
    week = course.assign(**weights(easy="30", hard="70"))
    week.submit(zoe, "secret/hard/d secret/harder/d")
    names = TESTS
    for old, new in renamed.items():
        names = [name.replace(f"/{old}/", f"/{new}/") for name in names]
    replace(web, names)
    form = course.get(f"{week.path}/settings").text
    assert 'secret/harder" value="" placeholder="Needed"' in form
    refusal = save(course, week, **sent)
    assert refusal.status_code == 400 and "Give this group a weight." in words(refusal)
    assert course.marks() == {"zoe": ["13.00"]}
    done(save(course, week, **weights(easy="30", easier="30", harder="70")))
    regrade(course, week)
    assert course.marks() == {"zoe": ["15.00" if renamed.get("easy") == "harder" else "13.00"]}


def test_weights_are_given_for_all_groups_or_none(course):
    refusal = course.post("/assignments/new", **course.form(**weights(easy="30")))
    assert "Give this group a weight, or leave all empty." in words(refusal)


def test_earlier_results_keep_their_weights_when_one_group_is_left(web, course, zoe):
    week = course.assign(**weights(easy="30", hard="70"))
    week.submit(zoe, HARD)
    replace(web, TESTS[:3])
    assert 'secret/easy" value="30"' in course.get(f"{week.path}/settings").text
    done(save(course, week, **weights(easy="30")))
    assert course.marks() == {"zoe": ["6.00"]}


@pytest.mark.parametrize(
    ("source", "change"),
    [
        (HARD, {"names": TESTS[:-1]}),
        (HARD, {"limits": Limits(time_ms=9000)}),
        ("CE", {"languages": ("python3",)}),
    ],
)
def test_marks_that_await_a_regrade_say_so_everywhere(web, course, zoe, source, change):
    course.add("max")
    week = course.assign()
    week.submit(zoe, source)
    person = f"/people/{zoe.enrolment_id}"

    def exports():
        files = [course.get(f"/marks.csv?for={kind}") for kind in ("plain", "canvas", "moodle")]
        new = {f"column-{week.id}": "new"}
        files.append(fill(course, "Username\nzoe\n", **new)[1])
        return [*files, fill(course, workbook([["Username"], ["zoe"]]), **new)[1]]

    def warned():
        pages = [course.get(path) for path in ("", "/gradebook", "/export")]
        pages.append(fill(course, "Username\nzoe\n")[0])
        found = ["1 mark awaits a regrade" in words(page) for page in pages]
        pages = [course.get(week.path), course.get(person), zoe.get(course.url), zoe.get(week.url)]
        found += [words(page).count("Awaits a regrade") == 1 for page in pages]
        return {
            *found,
            *("awaiting-regrade" in f.headers["Content-Disposition"] for f in exports()),
        }

    tables = [table_of(file) for file in exports()[:4]]
    assert warned() == {False}
    replace(web, **change)
    assert warned() == {True}
    plain, *others = (table_of(file) for file in exports()[:4])
    assert [[row[:-1] for row in plain], *others] == tables
    assert [row[-1] for row in plain] == ["Awaits a regrade", "", "Week 1"]
    regrade(course, week)
    assert warned() == {False}


def test_a_new_title_needs_no_regrade_even_of_a_version_from_an_older_site(web, course, zoe):
    week = course.assign()
    week.submit(zoe, HARD)
    replace(web, title="Lab, corrected")
    web.change(update(ProblemVersion).values(judging_key=None))
    with web.db() as db:
        add_missing_keys(db, web.site.store)
    assert "earlier version" not in words(course.get(week.path))
    assert "Awaits" not in words(zoe.get(course.url))


@pytest.mark.parametrize(
    ("of_test", "of_problem", "is_alike"),
    [
        ({"answer_is_written": True}, {}, True),
        ({"recipe": Recipe(generator="gen"), "validator_args": {"": ("small",)}}, {}, True),
        ({}, {"public_included_files": True}, True),
        ({}, {"limits": Limits(time_ms=1000, memory_mib=256, time_multiplier=2)}, True),
        ({}, {"limits": Limits(time_ms=999, memory_mib=256)}, False),
        ({"answer": "0" * 64}, {}, False),
        ({"checker_args": ("case_sensitive",)}, {}, False),
    ],
)
def test_how_a_problem_was_made_needs_no_regrade(web, of_test, of_problem, is_alike):
    def nested(test):
        return Group(members=(Group(name="secret", members=(test,)),))

    [test] = web.manifest().tests
    before = web.manifest(root=nested(test))
    after = web.manifest(root=nested(test.model_copy(update=of_test)), **of_problem)
    assert (judging_key(before) == judging_key(after)) == is_alike


@pytest.mark.parametrize("task", [None, Autograder(files={}, is_prepared=True)])
def test_a_new_reference_needs_a_regrade_unless_the_task_is_a_batch(web, task):
    for name in ("a.py", "b.py"):
        program = Program(name=name, files={name: web.site.store.add(b"pass")})
        reference = Solution(program=program, expected="accepted", expectations=(), is_model=True)
        web.add_problem("other", task=task, solutions=(reference,))
    first, second = (each.judging_key for each in web.rows(ProblemVersion)[-2:])
    assert (first == second) == (task is None)


def test_a_late_mark_awaits_the_regrade_that_may_move_its_grace_days(web, course, zoe):
    first, second = (
        course.assign(),
        course.assign(title="Week 2", problems=["sum"], **{"sum.points": "5"}),
    )
    first.submit(zoe, at=first.set_times(due=-9 * DAY) + DAY)
    second.submit(zoe, at=second.set_times(due=-5 * DAY) + DAY, problem="sum")
    replace(web, TESTS[:-1])
    assert "2 marks await a regrade" in words(course.get("/gradebook"))


@pytest.mark.parametrize(
    ("change", "becomes", "mark"),
    [
        ({"lab.points": "20"}, "10 / 20", "10.00"),
        ({"lab.credit": "problem"}, "0 / 100", "0.00"),
        ({"lab.weight.secret/easy": "3", "lab.weight.secret/hard": "1"}, "75 / 100", "75.00"),
        ({"due": "2020-01-02T00:00", "penalty": "1"}, "0 / 100", "0.00"),
        ({"problems": ["lab", "sum"], "sum.points": "5"}, "50 / 105", "50.00"),
    ],
)
def test_new_rules_ask_before_they_change_a_mark(course, zoe, change, becomes, mark):
    week = course.assign()
    week.submit(zoe, HARD)
    done(save(course, week, notes="No mark changes."))
    asking = save(course, week, **change)
    assert f"zoe, Week 1: 50 / 100 becomes {becomes}." in question(asking)
    assert "Week 1" in words(decline(course.lecturer, asking))
    assert course.marks() == {"zoe": ["50.00"]}
    done(confirm(course.lecturer, save(course, week, **change)))
    assert course.marks() == {"zoe": [mark]}


def test_a_new_time_zone_asks_before_it_makes_work_later(web, course, zoe):
    """The third late day ends an hour earlier in Berlin, where the clocks go forward."""
    week = course.assign()
    web.change(update(Assignment).values(due_at=datetime(2024, 3, 29, 12, tzinfo=UTC)))
    week.submit(zoe, at=datetime(2024, 4, 1, 11, 30, tzinfo=UTC))
    asking = course.post("/settings", name="CS1", zone="Europe/Berlin", grace_days="2")
    assert "90 / 100 with 2 grace days becomes 80 / 100 with 2 grace days" in question(asking)
    assert course.marks() == {"zoe": ["90.00"]}
    done(course.post("/settings", name="CS1", zone="Asia/Tokyo", grace_days="2"))
