import io
import zipfile

from tests.web.courses.teaching import CourseClient, done
from tests.web.harness import words
from web.catalog.tables import ProblemRecord

FILES = {"config.yaml": "time: 1s\n", "statement.md": "Add them.", "1.in": "1 2\n", "1.out": "3\n"}
OWN = {"problems": ["cs1-own"], "cs1-own.points": "10"}


def upload(course, files=FILES, name="own.zip", **fields):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    packed.seek(0)
    return course.post("/problems", package=(packed, name), **fields)


def version(web, slug):
    return next(each.version for each in web.rows(ProblemRecord) if each.slug == slug)


def test_an_own_problem_is_seen_only_inside_an_open_assignment(web, course, zoe, ada):
    assert "Ready, as version 1" in words(course.lecturer.get(done(upload(course)).location))
    week = course.assign(opens="2100-01-01T00:00", due="2100-01-08T00:00", closes="", **OWN)
    pages = (week.url, f"{week.url}/problems/cs1-own", "/problems/cs1-own")
    assert [zoe.get(page).status_code for page in pages] == [404] * 3
    assert zoe.try_submit(problem="cs1-own", assignment=week.id).status_code == 404
    assert "Week 1 Opens" in words(zoe.get(course.url))
    done(course.post(f"{week.path}/settings", **course.form(**OWN)))
    assert "Add them." in words(zoe.get(pages[2], follow_redirects=True))
    assert ada.get(pages[2]).status_code == 404
    assert zoe.try_submit(problem="cs1-own").status_code == 404


def test_a_lecturer_replaces_only_the_courses_own_problems(web, course, staff):
    done(upload(course))
    first, public, fixed = version(web, "cs1-own"), version(web, "lab"), FILES | {"1.out": "4\n"}
    assert "already" in words(upload(course, fixed))
    rival = CourseClient(web, staff, web.person("rival"), "cs2")
    assert upload(rival, fixed, replaces="cs1-own").status_code == 404
    assert upload(course, fixed, replaces="lab").status_code == 404
    assert rival.post("/assignments/new", **rival.form(**OWN)).status_code == 400
    assert (version(web, "cs1-own"), version(web, "lab")) == (first, public)
    done(upload(course, fixed, "other name.zip", replaces="cs1-own"))
    assert version(web, "cs1-own") != first
    staff.post("/problems/cs1-own/publish", confirmed=version(web, "cs1-own"))
    assert "only they can change it" in words(upload(course, replaces="cs1-own"))


def test_a_name_cannot_claim_a_problem_that_exists(web, course):
    web.add_problem("cs1-own", published=False)
    assert upload(course).status_code == 409
    assert upload(course, replaces="cs1-own").status_code == 404


def test_a_faulty_package_lists_its_errors(course):
    response = upload(course, {"1.in": "1 2\n"})
    assert response.status_code == 400
    assert "has no answer file" in words(response)


def test_secret_tests_are_quoted_only_for_a_problem_that_the_course_was_given(course, zoe):
    done(upload(course))
    week = course.assign(**OWN | {"problems": ["lab", "cs1-own"]})
    public = week.submit(zoe, "secret/hard/c")
    own = week.submit(zoe, "secret/1", problem="cs1-own")
    assert course.lecturer.result(public)["message"] == "Test secret/hard/1: Not so"
    assert course.lecturer.result(own)["message"] == "Test secret/1: Quoting secret/1"
    assert zoe.result(own)["message"] == "Test secret/1: Not so"
    assert "hard/c" not in course.get(week.path).text
