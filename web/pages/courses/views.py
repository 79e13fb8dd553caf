"""The list of courses, joining one, and a course's front page and settings."""

from functools import partial

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from web.accounts.people.identity import Identity
from web.core.columns import utc_now
from web.core.local_times import zone_names
from web.courses import editing
from web.courses.grading.gradebook import load_gradebook, load_student
from web.courses.grading.marking import total
from web.courses.grading.student_grade import StudentGrade
from web.courses.membership import list_memberships
from web.courses.roster import joining
from web.courses.roster.people import Person
from web.http.context import db, on_error, policy, require_staff, require_user, show
from web.pages.courses.permissions import as_lecturer, as_member, redirect_to
from web.pages.forms import typed

blueprint = Blueprint("courses", __name__, template_folder="templates")
blueprint.add_app_template_filter(lambda instant: instant - utc_now(), "from_now")


@blueprint.route("/courses", methods=["GET", "POST"])
def courses() -> ResponseReturnValue:
    user = require_user()
    show(memberships=list_memberships(db(), user))
    if request.method != "POST":
        return render_template("courses/courses.html")
    identity = Identity(typed("name"), typed("number"), typed("email"))
    is_unlisted = joining.NOT_ON_ROSTER in request.form
    on_error(render_template, "courses/courses.html")
    course = joining.join_by_code(db(), user, typed("code"), identity, is_unlisted)
    flash(f"You are in {course.name}.")
    return redirect(url_for(".course", slug=course.slug), 303)


@blueprint.post("/password/<code>/join")
def join_by_link(code: str) -> ResponseReturnValue:
    course = joining.join_by_link(policy(require_user()), code)
    flash(f"You are in {course.name}.")
    return redirect(url_for(".course", slug=course.slug), 303)


@blueprint.route("/staff/courses/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    user = require_staff()
    shown = {"zones": zone_names(), "slug_rule": editing.SLUG_RULE, "typed": request.form}
    if request.method != "POST":
        return render_template("courses/new.html", **shown)
    on_error(render_template, "courses/new.html", **shown)
    made, lecturer = editing.create_course(db(), user, request.form)
    if lecturer.id == user.id or user.is_admin:
        return redirect(url_for(".course", slug=made.slug), 303)
    flash(f"{made.name} is made. {lecturer.username} finds it under Courses.")
    return redirect(url_for(".courses"), 303)


@blueprint.get("/courses/<slug>")
def course(slug: str) -> ResponseReturnValue:
    member = as_member(slug)
    if (student := member.student) is None:
        gradebook = load_gradebook(db(), member.course)
        rows = [
            (
                assignment,
                [StudentGrade(assignment, row.marks[assignment.id]) for row in gradebook.rows],
            )
            for assignment in gradebook.assignments
        ]
        return render_template("courses/teacher_home.html", gradebook=gradebook, rows=rows)
    gradebook = load_student(db(), member.course, Person(student, member.user))
    (row,) = gradebook.rows
    grades = [
        StudentGrade(assignment, row.marks[assignment.id]) for assignment in gradebook.assignments
    ]
    grades.sort(key=lambda each: each.mark.deadline.due_at)
    return render_template(
        "courses/student_home.html",
        grades=grades,
        may_leave=joining.may_leave(db(), member),
        grace_days_left=row.transcript.grace_days_left,
        total=total(each.mark for each in grades if each.assignment.is_open and each.shows_mark),
    )


@blueprint.post("/courses/<slug>/leave")
def leave(slug: str) -> ResponseReturnValue:
    member = as_member(slug)
    joining.leave(db(), member)
    flash(f"You have left {member.course.name}.")
    return redirect(url_for(".courses"), 303)


@blueprint.route("/courses/<slug>/settings", methods=["GET", "POST"])
def settings(slug: str) -> ResponseReturnValue:
    member = as_lecturer(slug)
    page = partial(render_template, "courses/settings.html", zones=zone_names())
    if request.method != "POST":
        own = member.course
        fields = {"name": own.name, "zone": own.zone_name, "grace_days": own.grace_days}
        fields["confined"] = own.staff_only_public_problems
        return page(typed=fields)
    on_error(page, typed=request.form)
    editing.change_settings(db(), member, request.form)
    flash("Saved.")
    return redirect_to(".course", member)
