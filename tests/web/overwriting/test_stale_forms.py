"""Two people, or two tabs, with the same form open."""

import html
import re
from functools import partial
from typing import NamedTuple

import pytest

from tests.web.courses.teaching import DAY, done, typed_time
from tests.web.harness import at_once, on_both_databases, words
from tests.web.questions import agree, confirm, decline, question
from tests.web.sent_twice.cases import CONTEST, CUP, Scene
from tests.web.sent_twice.sending import stored, twin_of


class Edit(NamedTuple):
    page: str
    action: str
    fields: dict
    theirs: dict
    mine: dict
    says: str


def contest(s):
    s.contest(minute=-60)
    path = f"{CUP}/staff/settings"
    says = "Name: it is now “Mug”, and this would make it “Spring cup”."
    return Edit(path, path, CONTEST, {"name": "Mug"}, {"team_size": "3"}, says)


def extend(s):
    s.contest()
    return Edit(f"{CUP}/staff", f"{CUP}/staff/extend", {"minutes": "10"}, {}, {}, "End: it is now")


def participant(s, action, theirs, says):
    path = f"{CUP}/staff/people/{s.contest().join(s.ada).participant('ada').id}"
    return Edit(path, f"{path}/{action}", {"name": "ada", "minutes": "5"}, theirs, {}, says)


def course_settings(s):
    path, fields = f"{s.course().url}/settings", {"name": "CS1", "zone": "UTC"}
    says = "Grace days: it is now “3”, and this would make it “0”."
    return Edit(path, path, fields, {"grace_days": "3"}, {"name": "Mine"}, says)


def assignment(s):
    course = s.course()
    fields = course.form()
    path, says = f"{course.assign(**fields).url}/settings", "Lab points: it is now “50”"
    return Edit(path, path, fields, {"lab.points": "50"}, {"title": "Mine"}, says)


def person(s):
    course = s.course()
    path, fields = f"{course.url}/people/{course.add('zoe').enrolment_id}", {"part": "student"}
    theirs, says = {"name": "zoe", "dropped": "on"}, "Dropped: it is now “yes”"
    return Edit(path, path, fields, theirs, {"name": "Mine"}, says)


def account(s):
    path = person(s).page
    return Edit(path, f"{path}/detach", {}, {}, {}, "Account: it is now")


def extension(s):
    path = s.coursework()[1]
    says = "Excused: it is now “yes”, and this would make it “no”."
    mine = {"extended_to": typed_time(3 * DAY)}
    return Edit(path, f"{path}/terms", {}, {"excused": "on"}, mine, says)


def adjustment(s):
    path, says = s.coursework()[1], "“-5 for Style, -5 for Layout”"
    theirs, mine = {"reason": "Style"}, {"reason": "Layout"}
    return Edit(path, f"{path}/adjustments", {"points": "-5"}, theirs, mine, says)


def role(s):
    path = f"/staff/users/{s.ada.user.id}"
    return Edit(path, f"{path}/role", {}, {"role": "staff"}, {"role": "admin"}, "is now “staff”")


def feedback(s):
    path, theirs, mine = "/problems/sum/feedback", {"feedback": "verdict"}, {"feedback": "message"}
    return Edit(path, path, {}, theirs, mine, "Feedback: it is now")


_BUILDERS = (
    contest,
    extend,
    course_settings,
    assignment,
    person,
    account,
    extension,
    adjustment,
    role,
    feedback,
)
EDITS = {each.__name__: each for each in _BUILDERS} | {
    "name": partial(participant, action="name", theirs={"group": "A"}, says="Group: it is now “A”"),
    "time": partial(participant, action="time", theirs={"minutes": "9"}, says="is now “9”"),
}


def loaded(page):
    found = re.findall(r'name="(loaded_\w+)" value="([^"]*)"', page.text)
    assert found, words(page)
    return {name: html.unescape(value) for name, value in found}


def opened(web, name):
    scene = Scene(web)
    edit = EDITS[name](scene)
    send = partial(scene.admin.post, edit.action)
    return scene.admin, edit, send, edit.fields | loaded(scene.admin.get(edit.page))


@pytest.mark.parametrize("name", EDITS)
def test_a_stale_form_says_what_changed_and_can_be_saved_knowingly(web, name):
    admin, edit, send, fields = opened(web, name)
    done(send(**fields | edit.theirs))
    theirs = stored(web)
    asked = send(**fields | edit.mine)
    assert edit.says in question(asked)
    assert stored(web) == theirs
    done(confirm(admin, asked))
    assert stored(web) != theirs


@pytest.mark.parametrize(
    "name", ["contest", "course_settings", "assignment", "person", "extension"]
)
def test_going_back_keeps_what_was_typed_and_stays_stale(web, name):
    admin, edit, send, fields = opened(web, name)
    done(send(**fields | edit.theirs))
    page = decline(admin, send(**fields | edit.mine))
    for value in edit.mine.values():
        assert f'value="{value}"' in page.text
    assert edit.says in question(send(**fields | edit.mine | loaded(page)))


@on_both_databases
@pytest.mark.parametrize("name", ["extend", "adjustment", "role", "feedback"])
def test_of_two_saves_at_once_the_later_is_asked(web, name):
    admin, edit, _, fields = opened(web, name)
    tabs = [partial(twin_of(admin).post, edit.action) for _ in range(2)]
    responses = at_once(
        lambda: tabs[0](**fields | edit.theirs), lambda: tabs[1](**fields | edit.mine)
    )
    assert sorted(each.status_code for each in responses) == [303, 409]


def test_a_third_change_asks_again(web):
    admin, edit, send, fields = opened(web, "course_settings")
    done(send(**fields | edit.theirs))
    asked = send(**fields | edit.mine)
    done(send(**edit.fields, grace_days="7"))
    assert "it is now “7”" in question(confirm(admin, asked))


def test_the_same_change_twice_is_no_conflict(web):
    _, edit, send, fields = opened(web, "course_settings")
    for _ in range(2):
        done(send(**fields | edit.theirs))


def test_a_new_zone_does_not_move_the_times_of_an_open_form(web):
    admin, _, send, fields = opened(web, "assignment")
    done(agree(admin, admin.post("/courses/cs1/settings", name="CS1", zone="Asia/Tokyo")))
    says = "Opens: it is now “2020-01-01T09:00”, and this would make it “2020-01-01T00:00”."
    assert says in question(send(**fields))


@pytest.mark.parametrize("damaged", ["[", "[1]", "7", "[" * 100_000], ids=len)
def test_a_damaged_form_is_refused(web, damaged):
    _, _, send, fields = opened(web, "course_settings")
    assert "damaged" in words(send(**fields | {"loaded_settings": damaged}))


def test_a_regrade_asks_if_its_marks_are_not_those_that_were_shown(course, zoe):
    week = course.assign()
    week.submit(zoe, "secret/hard/c")
    preview = done(course.post(f"{week.path}/regrades", problem="lab")).location
    course.judge(forgiven="secret/hard/c")
    shown = loaded(course.lecturer.get(preview))
    done(week.override(zoe, "adjustments", points="-5", reason="Style"))
    asked = course.lecturer.post(preview, apply="", **shown)
    assert "zoe, Week 1: 70 / 100 becomes 95 / 100." in question(asked)
    done(confirm(course.lecturer, asked))
    assert course.marks() == {"zoe": ["95.00"]}


def test_a_regrade_that_is_as_shown_applies_at_once(course, zoe):
    week = course.assign()
    week.submit(zoe, "secret/hard/c")
    preview = done(course.post(f"{week.path}/regrades", problem="lab")).location
    course.judge(forgiven="secret/hard/c")
    done(course.lecturer.post(preview, apply="", **loaded(course.lecturer.get(preview))))
    assert course.marks() == {"zoe": ["100.00"]}
