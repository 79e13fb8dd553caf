"""What replaces or deletes something says so first, and changes nothing until it gets a yes."""

import io

import pytest

from tests.clock import advance_clock
from tests.web.clics.feeds import setting, text_of
from tests.web.courses.teaching import TESTS, done, root_of
from tests.web.forms import zipped
from tests.web.harness import at_once, on_both_databases, words
from tests.web.questions import agree, confirm, decline, question
from tests.web.sent_twice.cases import CONTEST
from tests.web.sent_twice.sending import stored
from web.accounts.audit import AuditEvent
from web.catalog.tables import ProblemRecord
from web.contests.tables import Clarification, Contest
from web.courses.tables import Assignment, Course

STAFF = "/contests/cup/staff"


@pytest.fixture
def asked(web):
    """Posts, and checks that the response is a question and that nothing has changed."""

    def asked(person, path, **fields):
        before = stored(web)
        response = person.post(path, **fields)
        assert question(response), words(response)
        assert stored(web) == before
        return response

    return asked


def test_an_import_asks_before_it_replaces_a_problem(web, staff, asked):
    def upload():
        package = (io.BytesIO(zipped({"1.in": "5\n", "1.out": "6\n"})), "sum.zip")
        return asked(staff, "/staff/problems/import", package=package)

    first = upload()
    assert "published problem at this address: “The sum problem”, with 1 test" in question(first)
    assert "Import" in words(decline(staff, first))
    web.add_problem(title="Corrected")
    again = confirm(staff, first)
    assert "“Corrected”" in question(again)
    done(confirm(staff, again))
    [test] = web.site.manifest(web.rows(ProblemRecord)[0].version).tests
    assert web.site.store.read(test.input) == b"5\n"


def ask_jury(web, ada, host):
    host().join(ada)
    ada.post("/contests/cup/clarifications", question="Is 0 allowed?")
    number = web.rows(Clarification)[0].id
    return f"{STAFF}/answers/{number}", f"answer-{number}"


def test_a_second_answer_shows_the_first(web, ada, staff, admin, host, asked):
    path, field = ask_jury(web, ada, host)
    done(staff.post(path, public="", **{field: "Yes."}))
    second = asked(admin, path, **{field: "No, never."})
    assert "answered to everyone: “Yes.” Yours would take its place, privately" in question(second)
    assert "No, never.</textarea>" in decline(admin, second).text
    done(confirm(admin, second))
    assert [(each.answer, each.is_public) for each in web.rows(Clarification)] == [
        ("No, never.", False)
    ]


@on_both_databases
def test_of_two_answers_at_once_one_is_asked(web, ada, staff, admin, host):
    path, field = ask_jury(web, ada, host)
    responses = at_once(
        lambda: staff.post(path, **{field: "Yes."}), lambda: admin.post(path, **{field: "No."})
    )
    assert sorted(each.status_code for each in responses) == [303, 409]


@pytest.mark.parametrize("way", ["extend", "time", "settings"])
def test_more_time_after_the_end_says_what_it_does(ada, staff, host, asked, way):
    cup = host(minute=299, freeze=240).join(ada)
    advance_clock(minutes=5)
    cup.submit(ada, "AC")
    done(staff.post(f"{STAFF}/thaw"))
    times = {"start": cup.contest.starts_at, "freeze": cup.contest.freezes_at}
    settings = CONTEST | {name: f"{at:%Y-%m-%dT%H:%M}" for name, at in times.items()}
    response = {
        "extend": lambda: asked(staff, f"{STAFF}/extend", minutes="30"),
        "time": lambda: asked(
            staff, f"{STAFF}/people/{cup.participant('ada').id}/time", minutes=30
        ),
        "settings": lambda: asked(staff, f"{STAFF}/settings", **settings),
    }[way]()
    for effect in ("run again", "frozen again", "1 submission made after the end would become"):
        assert effect in question(response)
    assert cup.standings() == [(1, "ada", 0, 0)]
    done(confirm(staff, response))
    assert cup.standings() == [(1, "ada", 1, 304)]


def test_taking_time_back_says_what_stops_counting(ada, staff, host, asked):
    cup = host(minute=299).join(ada)
    path = f"{STAFF}/people/{cup.participant('ada').id}/time"
    done(staff.post(path, minutes="30"))
    advance_clock(minutes=5)
    cup.submit(ada, "AC")
    assert "1 official submission would be too late" in question(asked(staff, path, minutes="0"))


def test_removing_a_contests_problem_names_the_work_that_goes(web, ada, staff, host, asked):
    web.add_problem("other")
    cup = host().join(ada)
    cup.submit(ada, "AC")
    changes = {"start": f"{cup.contest.starts_at:%Y-%m-%dT%H:%M}", "problems": "other"}
    response = asked(staff, f"{STAFF}/settings", **CONTEST | changes)
    assert "submissions to “The sum problem” would stop counting" in question(response)


def test_deleting_a_contest_asks_again_if_more_have_joined(web, ada, staff, host, asked):
    cup = host().join(ada)
    first = asked(staff, f"{STAFF}/delete")
    cup.join(web.person("bo"))
    second = confirm(staff, first)
    assert "2 participants" in question(second)
    done(confirm(staff, second))
    assert web.rows(Contest) == []


def test_new_ghosts_ask_before_they_replace_the_old(staff, host, asked):
    def feed():
        return io.BytesIO(text_of(setting()).encode()), "feed.ndjson"

    host()
    assert staff.post(f"{STAFF}/ghosts", feed=feed()).status_code == 200
    assert "place of 2 ghosts" in question(asked(staff, f"{STAFF}/ghosts", feed=feed()))


def test_an_announcement_can_be_deleted_everywhere(web, ada, staff, host, asked):
    ask_jury(web, ada, host)
    staff.post(f"{STAFF}/announcements", announcement="Pizza at noon.")
    asking, announced = web.rows(Clarification)
    assert "Pizza" in ada.api("contests/cup/event-feed?stream=false").text
    path = f"{STAFF}/announcements/{announced.id}/delete"
    assert path in staff.get("/contests/cup/clarifications").text
    done(confirm(staff, asked(staff, path)))
    advance_clock(minutes=1)
    for page in ("", "/news", "/clarifications"):
        assert "Pizza" not in ada.get(f"/contests/cup{page}").text
    assert ada.api("contests/cup/clarifications").json == []
    assert web.rows(AuditEvent)[-1].text == "Deleted the announcement “Pizza at noon.”"
    assert staff.post(f"{STAFF}/announcements/{asking.id}/delete").status_code == 404


def test_a_buttons_own_question_needs_no_script(staff, host, asked):
    cup = host(minute=-60)
    page = staff.get(STAFF).text
    assert 'name="asks" value="Start now? The problems appear' in page
    response = asked(staff, f"{STAFF}/start", asks="Start now? <b>At once.</b>", asks_button="Go")
    assert question(response) == "Start now? <b>At once.</b> Go Go back"
    done(confirm(staff, response))
    assert cup.contest.has_started


def test_a_preview_from_before_a_newer_upload_is_not_applied(web, course, zoe):
    week = course.assign()
    week.submit(zoe, "secret/hard/c")
    marks = course.marks()
    preview = done(course.post(f"{week.path}/regrades", problem="lab")).location
    course.judge(forgiven="secret/hard/c")
    web.add_problem("lab", root=root_of(web.site.store, (*TESTS, "secret/hard/e")))
    assert "has changed since this preview" in words(course.lecturer.post(preview, apply=""))
    assert course.marks() == marks
    done(course.lecturer.post(preview))


def test_nor_is_a_contests_but_a_new_title_is_no_obstacle(web, ada, staff, host):
    cup = host().join(ada)
    cup.submit(ada, "WA")
    preview = done(staff.post(f"{STAFF}/rejudges")).location
    web.worker.judge_all("AC")
    web.add_problem(root=root_of(web.site.store))
    assert "has changed since this preview" in words(staff.post(f"{preview}/apply"))
    assert cup.standings()[0][2] == 0
    web.add_problem(title="Renamed")
    done(staff.post(f"{preview}/apply"))
    assert cup.standings()[0][2] == 1


def test_joining_a_course_shows_whose_id_it_is(web, course, ada, asked):
    course.import_roster("Name,Student ID\nAda Byron,1001\nMax Ray,1002\n")
    done(course.post("/people/code"))
    typed = {"code": web.rows(Course)[0].join_code, "name": "Ada Byron"}
    mistyped = asked(ada, "/courses", **typed, number="1002")
    assert question(mistyped).startswith("Are you Max Ray?")
    assert 'value="1002"' in decline(ada, mistyped).text
    done(confirm(ada, asked(ada, "/courses", **typed, number="1001")))
    assert [each.name for each in course.students() if each.user_id == ada.user.id] == ["Ada Byron"]

    eve = web.person("eve")
    tries = [eve.post("/courses", **typed, number="1002").status_code for _ in range(21)]
    assert tries == [409] * 20 + [429]


def test_deleting_an_assignment_names_its_extensions(web, course, zoe, asked):
    week = course.assign()
    done(agree(course.lecturer, week.override(zoe, "terms", excused="on")))
    response = asked(course.lecturer, f"{week.url}/delete")
    assert "excuses of 1 student would go" in question(response)
    done(confirm(course.lecturer, response))
    assert web.rows(Assignment) == []
