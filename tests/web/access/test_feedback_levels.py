"""What each level shows, on pages and in the API, and that practice is no way round it."""

from datetime import timedelta

import pytest
from sqlalchemy import update

from judge.hand_ins.gathering import in_memory
from tests.clock import advance_clock
from tests.jury_packages import DOUBLE, DOUBLE_IF_SMALL, solution
from tests.web.contests.hosting import Hosted
from tests.web.harness import on_both_databases, words
from tests.web.runs.conftest import SECRET
from tests.web.runs.steps import rejected, start, tried
from web.access.activity import Admission, Purpose
from web.catalog.feedback import FeedbackLevel
from web.catalog.tables import ProblemRecord
from web.contests.tables import Contest, Practice
from web.core.columns import utc_now
from web.courses.grading.rules import Counting, Credit, Reveal, strictest
from web.courses.tables import Assignment, AssignmentProblem, Course, Enrolment, Extension
from web.submissions.intake import submit

pytestmark = pytest.mark.usefixtures("doubling")
DAY = timedelta(days=1)
# It tries every way to carry the test out.
LEAKER = solution('if (n < 99) return printf("%d", 2 * n), 0; fprintf(stderr, "%d", n); return 7;')
AT_EACH_LEVEL = {
    "verdict": set(),
    "message": {"message", "playground"},
    "full": {"message", "playground", "test", "download", "search"},
}


def disclosed(person, number):
    """What can be had of a submission of LEAKER, the same by page and by API."""
    address = f"/submissions/{number}"
    pages = [words(person.get(path)) for path in (address, f"{address}/result")]
    texts = [*pages, person.api(f"submissions/{number}").text]
    [has_test] = {str(SECRET) in text for text in texts}
    [has_message] = {"status 7" in text for text in texts}
    [has_rows] = {"secret/" in text for text in texts}
    assert has_rows or not has_message
    files = [person.get(f"{address}/test/{part}", buffered=True) for part in ("input", "answer")]
    [can_download] = {file.status_code == 200 for file in files}
    assert not can_download or [int(file.text) for file in files] == [SECRET, 2 * SECRET]
    is_offered = "smallest failing" in pages[0] or "Submissions go first" in pages[0]
    assert is_offered == (person.post(f"{address}/search").status_code == 303)
    found = {
        "test": has_test,
        "message": has_message,
        "download": can_download,
        "search": is_offered,
        "playground": start(person, "output", input="2", output="4").status_code == 200,
    }
    return {name for name, is_shown in found.items() if is_shown}


def set_assignment(web, student, reveals=None, **changes):
    """Open since yesterday, and due tomorrow. Returns its task."""
    now, reveals = utc_now(), reveals or {}
    with web.db() as db:
        db.add(course := Course(slug="cs1", name="CS1", zone_name="UTC", grace_days=0))
        db.flush()
        db.add(Enrolment(course_id=course.id, user_id=student.user.id, name="Ada"))
        times = {"opens_at": now - DAY, "due_at": now + DAY, "closes_at": now + DAY}
        rules = {"title": "Week 1", "notes": "", "penalty_percent": 0, "counting": Counting.BEST}
        db.add(assignment := Assignment(course_id=course.id, **times, **rules, **changes))
        db.flush()
        task = AssignmentProblem(
            assignment_id=assignment.id,
            problem_id=web.rows(ProblemRecord)[0].id,
            position=0,
            points=10,
            credit=next(iter(Credit)),
            weights={},
            reveals=reveals,
            reveal=strictest(Reveal.ALWAYS, *reveals.values()),
            starter="",
            shares_secrets=False,
        )
        db.add(task)
        db.commit()
        return task


def hand_in(web, work, student, task, source):
    with web.db() as db:
        record = db.get(ProblemRecord, task.problem_id)
        admission = Admission(
            Purpose.OFFICIAL, {"assignment_problem_id": task.id}, runs_all_tests=True
        )
        policy = web.policy(db, student)
        sent = [("", in_memory(source.encode()))]
        number = submit(policy, web.site, record, admission, language="c", sent=sent)
    work()
    return number


def test_a_problem_shows_everything_until_staff_say_otherwise(web, ada, staff, work):
    number = rejected(ada, work, LEAKER)
    assert disclosed(ada, number) == AT_EACH_LEVEL["full"]
    for level, expected in AT_EACH_LEVEL.items():
        assert staff.post("/problems/sum/feedback", feedback=level).status_code == 303
        assert (ada.result(number)["feedback"], disclosed(ada, number)) == (level, expected)
        assert ("MiB" in words(ada.get("/submissions"))) == (level != "verdict")
        assert staff.result(number)["failing_test"]["input"] == f"{SECRET}\n"
    assert staff.post("/problems/sum/feedback", feedback="all").status_code == 400


def test_a_failed_sample_is_explained_at_every_level(web, ada, work):
    web.change(update(ProblemRecord).values(feedback=FeedbackLevel.VERDICT))
    result = ada.result(rejected(ada, work, solution('puts("9");')))
    assert result["message"] == 'Test sample/1: line 1, column 1: expected "2", found "9"'
    assert result["failing_test"]["answer"] == "2\n"


@pytest.mark.parametrize("level", AT_EACH_LEVEL)
def test_own_input_does_not_put_the_model_solution_to_work(web, ada, work, level):
    web.change(update(ProblemRecord).values(feedback=FeedbackLevel(level)))
    page = words(tried(ada, work, "input", input="4321"))
    assert "Wrong answer" in page
    assert ("8642" in page) == (level == "full")
    assert ("column 1" in page) == (level != "verdict")


@on_both_databases
def test_a_running_contest_gives_verdicts_only_and_in_practice_too(web, ada, staff, work):
    earlier, outsider = rejected(ada, work, LEAKER), web.person("eve")
    ada.post(f"/submissions/{earlier}/search")
    work()
    Hosted(web, staff, practice=Practice.ALWAYS).join(ada)
    entered, probe = rejected(ada, work, LEAKER, contest="cup"), rejected(outsider, work, LEAKER)
    for person, number in ((ada, earlier), (ada, entered), (outsider, probe)):
        assert (person.result(number)["verdict"], disclosed(person, number)) == ("RTE", set())
        assert person.get(f"/submissions/{number}/search").text == ""
    assert "Accepted" in words(tried(ada, work, "samples"))
    assert "Playground" not in ada.get("/contests/cup/problems/sum").text

    assert "in the contest “The cup”" in ada.try_submit().json["error"]
    assert ada.post("/problems/sum", language="c", source=DOUBLE).status_code == 403
    web.change(update(Contest).values(feedback=FeedbackLevel.MESSAGE))
    assert disclosed(ada, entered) == AT_EACH_LEVEL["message"]
    advance_clock(minutes=300)
    assert disclosed(ada, entered) == AT_EACH_LEVEL["full"]
    assert ada.try_submit().status_code == 202


def test_a_contest_guards_a_hidden_problem_before_the_start(web, ada, staff, work):
    earlier = rejected(ada, work, LEAKER)
    Hosted(web, staff, minute=-10)
    assert disclosed(ada, earlier) == set()
    assert start(ada, "samples").status_code == 404
    advance_clock(minutes=20)
    assert start(ada, "samples").status_code == 200


def test_a_virtual_run_is_a_contest_for_its_runner_alone(web, ada, staff, work):
    bob = web.person("bob")
    own, other = rejected(ada, work, LEAKER), rejected(bob, work, LEAKER)
    Hosted(web, staff, minute=400)
    assert ada.post("/contests/cup/virtual").status_code == 303
    assert (disclosed(ada, own), disclosed(bob, other)) == (set(), AT_EACH_LEVEL["full"])
    advance_clock(minutes=301)
    assert disclosed(ada, own) == AT_EACH_LEVEL["full"]


def test_a_draft_keeps_its_tests_after_the_contest(web, ada, staff, work):
    web.change(update(ProblemRecord).values(published=False))
    Hosted(web, staff, feedback=FeedbackLevel.FULL).join(ada)
    number = rejected(ada, work, LEAKER, contest="cup")
    assert disclosed(ada, number) == AT_EACH_LEVEL["full"]
    advance_clock(minutes=300)
    assert disclosed(ada, number) == AT_EACH_LEVEL["message"]


@on_both_databases
def test_an_open_assignment_holds_until_the_last_extension_ends(web, ada, work):
    task, outsider = set_assignment(web, ada), web.person("eve")
    handed, probe = hand_in(web, work, ada, task, LEAKER), rejected(outsider, work, LEAKER)
    assert disclosed(ada, handed) == disclosed(outsider, probe) == AT_EACH_LEVEL["message"]
    assert "in the assignment “Week 1”" in ada.try_submit().json["error"]

    past = utc_now() - DAY / 2
    web.change(update(Assignment).values(due_at=past, closes_at=past))
    assert disclosed(outsider, probe) == AT_EACH_LEVEL["full"]
    with web.db() as db:
        ids = {"enrolment_id": web.rows(Enrolment)[0].id, "assignment_id": task.assignment_id}
        db.add(Extension(extended_to=past + DAY, extra_attempts=0, is_excused=False, **ids))
        db.commit()
    assert disclosed(outsider, probe) == AT_EACH_LEVEL["message"]
    assert ada.try_submit().status_code == 403


def test_a_second_account_gets_no_more_than_the_assignment_shows(web, ada, work):
    task, outsider = set_assignment(web, ada, feedback=FeedbackLevel.VERDICT), web.person("eve")
    assert disclosed(ada, hand_in(web, work, ada, task, LEAKER)) == AT_EACH_LEVEL["verdict"]
    assert disclosed(outsider, rejected(outsider, work, LEAKER)) == AT_EACH_LEVEL["verdict"]


def test_a_hidden_group_shows_nothing_even_at_the_full_level(web, ada, work):
    task = set_assignment(web, ada, {"secret/b": Reveal.NEVER}, feedback=FeedbackLevel.FULL)
    assert disclosed(ada, hand_in(web, work, ada, task, LEAKER)) == {"playground"}
    assert web.person("eve").try_submit().status_code == 404


def test_a_test_detail_does_not_tell_that_hidden_tests_passed(web, ada, work):
    reveals = {"secret/a": Reveal.NEVER, "secret/b": Reveal.ALWAYS}
    task = set_assignment(web, ada, reveals, feedback=FeedbackLevel.FULL)
    fails_both = solution('printf("%d\\n", n == 1 ? 2 : 1);')
    for source in (DOUBLE_IF_SMALL, fails_both):
        result = ada.result(hand_in(web, work, ada, task, source))
        assert (result["verdict"], result["failing_test"]) == ("WA", None)
