import re
from datetime import UTC, datetime

import pytest

from tests.web.courses.teaching import DAY, HARD, TESTS, CourseClient, done, root_of, typed_time
from tests.web.harness import at_once, on_both_databases, words
from web.courses.tables import Adjustment, Assignment, AssignmentProblem, LineComment


def test_a_day_of_25_hours_is_one_late_day(web, course, staff):
    course = CourseClient(web, staff, course.lecturer, "nyc", zone="America/New_York")
    zoe = course.add("zoe")
    week = course.assign(due="2026-10-31T20:00", closes="2150-01-01T00:00")
    week.submit(zoe, at=datetime(2026, 11, 2, 0, 30, tzinfo=UTC))
    assert course.marks() == {"zoe": ["90.00"]}
    page = words(zoe.get(week.url))
    assert "Due Sat 31 Oct 2026, 20:00:00 EDT" in page
    assert "Sun 1 Nov 2026, 19:30:00 EST" in page
    assert "It was 1 day late: 10% off." in page


@on_both_databases
def test_a_mark_follows_weights_lateness_and_overrides(web, course, zoe):
    weights = {"lab.weight.secret/easy": "30", "lab.weight.secret/hard": "70", "lab.points": "20"}
    week = course.assign(problems=["lab", "sum"], **weights, **{"sum.points": "2,5"})
    due = week.set_times(due=-2.5 * DAY)
    assert "3 days late. If it counts, it spends 2 grace days and loses 10%" in words(
        zoe.get(week.url)
    )
    week.submit(zoe, HARD, at=due - DAY)
    week.submit(zoe, problem="sum", at=due)
    assert (course.marks(), course.grace_days_left()) == ({"zoe": ["8.50"]}, {"zoe": 2})
    week.submit(zoe, "secret/hard/d")
    assert (course.marks(), course.grace_days_left()) == ({"zoe": ["14.20"]}, {"zoe": 0})
    done(week.override(zoe, "adjustments", points="−1.25", reason="No <comments>"))
    assert (
        week.override(zoe, "adjustments", points="-1.25", reason="No <comments>").status_code == 409
    )
    assert week.override(zoe, "adjustments", points="1", reason=" ").status_code == 400
    page = words(zoe.get(week.url))
    for line in (
        "12.95 / 22.5",
        "Counts 11.7 13 less 10%",
        "secret/hard: 1 of 2, which gives 7 of 14 points.",
        "It was 3 days late, and grace days cover 2: 10% off.",
        "No <comments> lecturer",
    ):
        assert line in page
    done(week.override(zoe, f"adjustments/{web.rows(Adjustment)[0].id}/withdraw"))
    done(week.override(zoe, "terms", extended_to=typed_time(DAY)))
    assert (course.marks(), course.grace_days_left()) == ({"zoe": ["15.50"]}, {"zoe": 2})
    done(week.override(zoe, "terms", excused="on"))
    assert course.marks() == {"zoe": ["EX"]}


def test_a_closed_assignment_keeps_what_was_typed_and_an_extension_opens_it(course, zoe):
    week, other = course.assign(), course.add("max")
    week.set_times(due=-3 * DAY, closes=-DAY)
    refusal = zoe.post(f"{week.url}/problems/lab", language="python3", source="my_work()")
    assert refusal.status_code == 403
    assert "closed on" in refusal.text and "my_work()" in refusal.text
    assert week.override(zoe, "terms", extended_to=typed_time(-4 * DAY)).status_code == 400
    done(week.override(zoe, "terms", extended_to=typed_time(-1.5 * DAY)))
    assert other.try_submit(problem="lab", assignment=week.id).status_code == 403
    week.submit(zoe)
    assert course.marks() == {"max": ["0.00"], "zoe": ["100.00"]}


@on_both_databases
def test_the_attempt_limit_holds_for_submissions_sent_at_once(course, zoe):
    week = course.assign(attempt_limit="2")
    week.submit(zoe, "CE")
    week.submit(zoe, "JE")

    def send():
        return zoe.try_submit(problem="lab", assignment=week.id).status_code

    assert sorted(at_once(*[send] * 6)) == [202] * 2 + [403] * 4
    done(week.override(zoe, "terms", extra_attempts="1"))
    assert [send(), send()] == [202, 403]


def test_a_compile_error_or_a_discarded_submission_is_not_the_last_attempt(course, zoe):
    week = course.assign(counting="last")
    week.submit(zoe)
    wrong_file = week.submit(zoe, HARD)
    week.submit(zoe, "CE")
    assert course.marks() == {"zoe": ["50.00"]}
    done(course.post(f"/submissions/{wrong_file}/discard"))
    assert course.marks() == {"zoe": ["100.00"]}


def test_a_judge_error_is_no_zero_and_a_regrade_fixes_it(course, zoe):
    week = course.assign()
    week.submit(zoe, "JE")
    week.set_times(due=DAY / 1000, closes=DAY / 1000)
    assert course.marks() == {"zoe": [""]}
    assert "1 mark pending" in words(course.get("/export"))
    regrade = done(course.post(f"{week.path}/regrades")).location
    course.judge(forgiven="JE")
    done(course.lecturer.post(regrade, apply=""))
    assert course.marks() == {"zoe": ["100.00"]}


@on_both_databases
def test_a_regrade_shows_every_mark_that_it_would_change(web, course, zoe, staff):
    first, second = (
        course.assign(),
        course.assign(title="Week 2", problems=["sum"], **{"sum.points": "10"}),
    )
    due = first.set_times(due=-1.5 * DAY)
    second.set_times(due=-0.5 * DAY)
    first.submit(zoe, "secret/hard/d", at=due)
    first.submit(zoe, "secret/hard/c")
    second.submit(zoe, problem="sum")
    first.submit(course.add("max"), at=due)
    before = {"max": ["100.00", ""], "zoe": ["75.00", "10.00"]}
    web.add_problem("lab", root=root_of(web.site.store, [n for n in TESTS if n != "secret/hard/c"]))
    staff.post("/problems/lab/rejudge")
    assert web.worker.claim() is None
    assert "earlier version of the problem: 3 submissions" in words(course.get(first.path))

    cancelled = done(course.post(f"{first.path}/regrades")).location
    assert course.lecturer.post(cancelled, apply="").status_code == 409
    done(course.lecturer.post(cancelled))
    regrade = done(course.post(f"{first.path}/regrades")).location
    course.judge()
    page = words(course.lecturer.get(regrade))
    assert "2 marks would change" in page
    assert "Week 1 Grace days spent go from 0 to 2 75 +25 100" in page
    assert "Week 2 Grace days spent go from 1 to 0 10 −1 9" in page
    assert course.marks() == before
    done(course.lecturer.post(regrade, apply=""))
    assert course.marks() == before | {"zoe": ["100.00", "9.00"]}


def test_a_new_group_waits_for_its_weight(web, course, zoe):
    weights = {"lab.weight.secret/easy": "30", "lab.weight.secret/hard": "70"}
    week = course.assign(**weights)
    web.add_problem("lab", root=root_of(web.site.store, [*TESTS, "secret/new/e"]))
    week.submit(zoe, "secret/new/e")
    assert course.marks() == {"zoe": [""]}
    assert (
        "no weight yet, so marks that need them are pending: secret/new"
        in course.get(week.path).text
    )
    weights["lab.weight.secret/new"] = "25"
    done(course.post(f"{week.path}/settings", **course.form(**weights)))
    assert course.marks() == {"zoe": ["80.00"]}


def test_the_form_names_each_error_and_keeps_what_was_typed(web, course):
    faults = {"title": " ", "due": "2019-01-01T00:00", "penalty": "101", "lab.points": "1,000"}
    faults |= {"attempt_limit": "0", "lab.weight.secret/easy": "NaN", "closes": "0026-01-01T00:00"}
    page = course.post("/assignments/new", **course.form(notes="Kept", **faults))
    assert (page.status_code, page.text.count('aria-invalid="true"')) == (400, len(faults))
    assert "Fix the errors below" in page.text
    assert "Kept" in page.text and not web.rows(Assignment)
    course.assign()
    assert (
        "Another assignment has this title" in course.post("/assignments/new", **course.form()).text
    )


def test_blank_fields_take_their_defaults_and_a_zero_does_not(web, course):
    blank = dict.fromkeys(("closes", "penalty", "attempt_limit"), " ")
    weights = {"lab.weight.secret/easy": "0", "lab.weight.secret/hard": "6%"}
    week = course.assign(max_grace_days="0", **blank | weights)
    (saved,), (assigned,) = web.rows(Assignment), web.rows(AssignmentProblem)
    assert (saved.penalty_percent, saved.attempt_limit, saved.max_grace_days) == (0, None, 0)
    assert saved.closes_at == saved.due_at
    assert assigned.weights == {"secret/easy": "0", "secret/hard": "6"}
    done(course.post(f"{week.path}/settings", **course.form()))
    assert web.rows(Assignment)[0].max_grace_days is None
    assert web.rows(AssignmentProblem)[0].weights == {}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"problems": []}, "Add a problem."),
        ({"problems": ["nowhere"]}, "There is no such problem: nowhere."),
        ({"closes": "2021-01-01T00:00"}, "It cannot close before it is due."),
        ({"lab.weight.secret/easy": "0", "lab.weight.secret/hard": "0"}, "at least one group"),
    ],
)
def test_a_refused_form_changes_nothing(web, course, changes, cause):
    week = course.assign()
    page = course.post(f"{week.path}/settings", **course.form(title="Renamed", **changes))
    assert page.status_code == 400 and cause in words(page)
    assert web.rows(Assignment)[0].title == "Week 1"


def test_the_next_assignment_starts_from_the_last_ones_rules(course):
    week = course.assign(due="2150-03-01T20:00", closes="", penalty="12.5")
    page = course.get("/assignments/new").text
    assert page.count('value="2150-03-08T20:00"') == 1 and 'value="12.5"' in page
    assert course.get(f"{week.path}/settings").text.count('value="2150-03-01T20:00"') == 1


def test_a_draft_may_replace_the_starter_code_but_not_an_earlier_submission(course, zoe):
    week = course.assign(**{"lab.starter": "# Begin here"})
    page = f"{week.url}/problems/lab"
    is_starter = re.compile('<form id="solution"[^>]* data-is-starter').search
    assert is_starter(zoe.get(page).text)
    assert not is_starter(zoe.get(f"{page}?edit={week.submit(zoe)}").text)


def test_students_work_is_never_deleted(web, course, zoe):
    week = course.assign()
    week.submit(zoe)
    swapped = course.form(problems=["sum"], **{"sum.points": "5"})
    page = course.post(f"{week.path}/settings", **swapped)
    assert page.status_code == 409 and 'name="lab.points"' in page.text
    assert course.post(f"{week.path}/delete").status_code == 409
    assert course.marks() == {"zoe": ["100.00"]}
    tried = course.assign(title="Tried by its lecturer")
    tried.submit(course.lecturer)
    done(course.post(f"{tried.path}/delete"))
    assert len(web.rows(Assignment)) == 1


def test_the_class_page_has_the_distribution_and_the_tests_most_often_failed(course, staff):
    week = course.assign()
    for name, fails in {"a": "", "b": HARD, "c": "secret/hard/d"}.items():
        week.submit(student := course.add(name), f"{HARD} secret/easy/a")
        week.submit(student, fails)
    page = course.get(week.path)
    assert "from the lowest: 0, 0, 0, 0, 0, 1, 0, 1, 0, 1" in page.text
    assert "secret/hard/2 Wrong answer 2 of 3 secret/hard/1 Wrong answer 1 of 3 Student" in words(
        page
    )


def test_a_comment_shows_at_its_line(web, course, zoe):
    week = course.assign()
    number = week.submit(zoe)
    path = f"/submissions/{number}/comments"
    assert course.post(path, line="3", text="Past the end").status_code == 400
    done(course.post(path, line="2", text='Why "pass"? <b>'))
    note = '<span id="L2" data-note="lecturer: Why &#34;pass&#34;? &lt;b&gt;">'
    assert note in zoe.get(f"/submissions/{number}").text
    assert "1 comment" in words(zoe.get(week.url))
    done(course.post(f"{path}/{web.rows(LineComment)[0].id}/withdraw"))
    assert not web.rows(LineComment)


PROGRAM = """
def longest_run(values):
    best, length, previous = 0, 0, None
    for position, value in enumerate(values):
        length = length + 1 if previous is not None and value > previous else 1
        if length > best and position % 7 != 3:
            best = length
        previous = value
    return best * 2 - len(values) // 3

while (line := input().strip()) != "end":
    print(longest_run([int(word) ** 2 for word in line.split(";") if word]), sep=", ")
"""


@pytest.mark.parametrize("starter", ["", PROGRAM])
def test_the_similarity_report_finds_a_renamed_copy_unless_it_was_handed_out(course, zoe, starter):
    week = course.assign(**{"lab.starter": starter})
    sources = {zoe: PROGRAM, course.add("max"): PROGRAM.replace("best", "top")}
    sources[course.add("ivy")] = "print(3)\n"
    numbers = [p.submit(problem="lab", assignment=week.id, source=s) for p, s in sources.items()]
    course.judge()
    report = words(course.get(f"{week.path}/similarity"))
    pair = course.get(f"{week.path}/similarity?left={numbers[0]}&right={numbers[1]}")
    assert "3 programs compared" in report
    assert ("zoe (zoe) max (max) 100%" in report, pair.status_code == 200) == (not starter,) * 2
    assert ("longest_run" in zoe.get(f"{week.url}/problems/lab").text) == bool(starter)
    assert set(map(tuple, course.marks().values())) == {("100.00",)}


@pytest.mark.parametrize(
    ("days", "cost"), [(0.5, "with no penalty."), (2.5, "and loses 10% of its points.")]
)
def test_the_cost_of_a_late_submission_is_told_while_one_can_be_made(course, zoe, days, cost):
    week = course.assign(attempt_limit="1")
    week.set_times(due=-days * DAY)
    assert f"{cost} This holds until" in words(zoe.get(f"{week.url}/problems/lab"))
    week.submit(zoe)
    page = words(zoe.get(f"{week.url}/problems/lab"))
    assert "no attempt left" in page and "A submission now" not in page
