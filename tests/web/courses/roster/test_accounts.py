import re

import pytest
from sqlalchemy import update

from tests.clock import advance_clock
from tests.web.courses.teaching import CourseClient, done, table_of
from tests.web.harness import PASSWORD, Person, on_both_databases, words
from tests.web.questions import agree
from web.access.password_links import RESET_LINK_LIFETIME
from web.accounts.tables import PasswordLink, User
from web.courses.tables import Course

ROSTER = "Name,ID,Email\nZoë Núñez,007,znunez@example.edu\n"


def link_in(response):
    return re.search(r"/password/[\w-]+", response.text)[0]


def link_for(course, index=-1):
    return course.post(f"/people/{course.students()[index].id}/link")


def code_of(web, course):
    done(course.post("/people/code"))
    return web.rows(Course)[0].join_code


def test_a_link_sets_a_password_once(web, course):
    course.import_roster(ROSTER)
    assert web.visitor.post("/login", username="znunez", password="!").status_code == 401
    printed = link_in(course.post("/people/links"))
    (_, (name, number, _, _, username, link)) = table_of(course.post("/people/links", format="csv"))
    assert (name, number, username) == ("Zoë Núñez", "007", "znunez")
    zoe = Person(web.app)
    assert zoe.post(printed, password="short").status_code == 400
    done(
        zoe.post(
            printed.replace("-", "").upper().replace("PASSWORD", "password"), password=PASSWORD
        )
    )
    assert "Zoë Núñez · 007" in words(zoe.get(course.url))
    assert [web.visitor.get(each).status_code for each in (printed, link)] == [404, 404]

    reset = link_in(link_for(course))
    assert zoe.get(course.url).status_code == 200
    done(web.visitor.post(reset, password="another password"))
    assert zoe.get(course.url).status_code == 303


def test_an_admins_link_expires(web, admin, staff):
    link = link_in(admin.post(f"/staff/users/{staff.user.id}/link"))
    assert "Your username is coach" in words(web.visitor.get(link))
    advance_clock(RESET_LINK_LIFETIME, seconds=1)
    assert web.visitor.post(link, password=PASSWORD).status_code == 404


@on_both_databases
def test_staff_make_links_for_students_but_not_for_teachers(course, zoe, staff, admin):
    assert link_in(staff.post(f"/staff/users/{zoe.user.id}/link"))
    for person in (course.lecturer, admin):
        assert staff.post(f"/staff/users/{person.user.id}/link").status_code == 403


def test_a_roster_gives_no_control_of_an_account_that_it_did_not_make(
    web, course, ada, staff, admin
):
    rival = CourseClient(web, staff, web.person("rival"), "cs2")
    rival.import_roster("Name,Login\nOther,other\n")
    done(Person(web.app).post(link_in(rival.post("/people/links")), password=PASSWORD))
    listed = ["ada", "coach", "root", "rival", "other"]
    course.import_roster("\n".join(["Username", *listed]), uses_accounts="on")
    assert set(course.marks()) == set(listed)
    assert {link_for(course, -1 - index).status_code for index in range(len(listed))} == {403}
    assert course.post("/people/links").status_code == 409
    assert not web.rows(PasswordLink)


def test_another_courses_unclaimed_account_cannot_be_listed(web, course, staff):
    course.import_roster(ROSTER)
    rival = CourseClient(web, staff, web.person("rival"), "cs2")
    rival.import_roster("Username\nznunez\n", uses_accounts="on")
    assert set(rival.marks()) == {"znunez-2"}
    assert rival.post("/people", username="znunez", part="student").status_code == 400


@pytest.mark.parametrize("gain", ["staff", "course", "contest", "assistant"])
def test_a_link_dies_once_the_account_holds_more(web, course, staff, gain):
    course.import_roster(ROSTER)
    zoe = Person(web.app)
    done(zoe.post(link_in(link_for(course)), password=PASSWORD))
    kept, own = link_in(link_for(course)), course.students()[0].id
    if gain == "staff":
        web.change(update(User).where(User.username == "znunez").values(role="staff"))
    elif gain == "course":
        rival = CourseClient(web, staff, web.person("rival"), "cs2")
        done(rival.post("/people", username="znunez", part="student"))
    elif gain == "contest":
        times = {"start": "2100-01-01T00:00Z", "end": "2100-01-01T02:00Z"}
        staff.api(
            "contests", {"slug": "c", "name": "C", "rules": "icpc", "problems": ["sum"]} | times
        )
        done(zoe.post("/contests/c/join"))
    else:
        done(course.post(f"/people/{own}", name="Zoë", part="assistant"))
    assert web.visitor.post(kept, password="taken over").status_code == 404
    assert course.post(f"/people/{own}/link").status_code == 403


@on_both_databases
def test_a_link_can_put_an_account_of_ones_own_on_the_roster(web, course, ada):
    course.import_roster(ROSTER)
    link = link_in(link_for(course))
    assert course.lecturer.post(f"{link}/join").status_code == 409
    done(ada.post(f"{link}/join"))
    assert set(course.marks()) == {"ada"} and link_for(course).status_code == 403
    assert "znunez" not in [user.username for user in web.rows(User)]


def test_a_code_claims_a_free_roster_entry(web, course, ada):
    course.import_roster(ROSTER)
    code, eve = code_of(web, course), web.person("eve")
    assert "No course has this code" in ada.post("/courses", code="wrong", name="Z").text
    assert "roster has nobody" in ada.post("/courses", code=code, name="Z", number="7").text
    done(agree(ada, ada.post("/courses", code=code.upper(), name="Z", number="007")))
    assert (
        "Another account has claimed"
        in eve.post("/courses", code=code, name="E", number="007").text
    )
    assert set(course.marks()) == {"ada"}
    done(course.post(f"/people/{course.students()[0].id}/detach"))
    assert set(course.marks()) == {"znunez"} and ada.get(course.url).status_code == 404
    done(course.post("/people/code", close="1"))
    assert eve.post("/courses", code=code, name="E", number="007").status_code == 403


@on_both_databases
def test_someone_who_mistyped_their_id_is_merged_with_their_roster_entry(web, course, ada):
    course.import_roster(ROSTER)
    week = course.assign()
    listed = course.students()[0].id
    done(course.post(f"{week.path}/students/{listed}/adjustments", points="5", reason="Bonus"))
    done(ada.post("/courses", code=code_of(web, course), name="Z", number="070", unlisted="on"))
    week.submit(ada)
    done(course.post(f"/people/{course.students()[1].id}", name="Z", number="007", part="student"))
    assert course.marks() == {"ada": ["105.00"]}
    assert course.students()[0].email == "znunez@example.edu"


def test_a_student_can_register_the_name_that_the_roster_gave_them(web, course):
    course.import_roster(ROSTER)
    zoe = Person(web.app)
    done(zoe.post("/register", username="znunez", password=PASSWORD))
    assert zoe.get(course.url).status_code == 404
    done(
        agree(
            zoe,
            zoe.post("/courses", code=code_of(web, course), name="Z", email="ZNunez@example.edu"),
        )
    )
    assert set(course.marks()) == {"znunez"}


def test_a_login_finds_the_roster_entry_where_canvas_gave_no_id(web, course, ada):
    course.import_roster("Student,ID,SIS Login ID,Section\nAda,101,ada@example.edu,A\n")
    done(
        agree(
            ada, ada.post("/courses", code=code_of(web, course), name="A", email="ada@example.edu")
        )
    )
    assert set(course.marks()) == {"ada"}


def test_guessing_codes_is_limited(web, course, ada):
    code = code_of(web, course)
    assert {ada.post("/courses", code=str(n), name="A").status_code for n in range(20)} == {403}
    assert ada.post("/courses", code=code, name="A").status_code == 429
