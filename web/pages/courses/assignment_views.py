"""An assignment's page, its problems, and one student's work on it."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import and_

from web.core.local_times import written_time
from web.courses.assignments.lookup import find_assignment, find_problem
from web.courses.assignments.submitting import admission_to, limits_of
from web.courses.grading import overrides, regrading
from web.courses.grading.gradebook import load_gradebook, load_student
from web.courses.grading.marking import total
from web.courses.grading.overrides import set_extension, withdraw_adjustment
from web.courses.grading.statistics import distribution_of, most_failed
from web.courses.grading.student_grade import StudentGrade
from web.courses.membership import CourseMember
from web.courses.roster.people import Person, find_person
from web.courses.tables import Assignment, Extension
from web.http.context import db, on_error, policy, show, site
from web.pages.catalog.problem_page import ProblemPage
from web.pages.courses.permissions import as_lecturer, as_member, as_teacher, redirect_to
from web.pages.forms import typed
from web.submissions import history
from web.submissions.results import shown_result
from web.submissions.tables import Submission

MAX_SHOWN_SUBMISSIONS = 500

blueprint = Blueprint(
    "assignments", __name__, url_prefix="/courses/<slug>/assignments/<int:assignment_id>"
)


@blueprint.get("")
def overview(slug: str, assignment_id: int) -> ResponseReturnValue:
    member = as_member(slug)
    assignment = find_assignment(db(), member, assignment_id)
    if member.student:
        return _work_page(member, assignment, Person(member.student, member.user))
    gradebook = load_gradebook(db(), member.course)
    return render_template(
        "courses/assignments/overview.html",
        assignment=assignment,
        rows=[
            (row.person, StudentGrade(assignment, row.marks[assignment.id], True))
            for row in gradebook.rows
        ],
        distribution=distribution_of(total([row.marks[assignment.id]]) for row in gradebook.rows),
        failed=most_failed(policy(), gradebook, assignment, site().manifest),
        stale=regrading.count_stale(db(), assignment),
        regrade=regrading.open_regrade(db(), assignment),
        unweighted=regrading.unweighted_groups(assignment, site().manifest),
    )


@blueprint.route("/problems/<problem>", methods=["GET", "POST"])
def problem(slug: str, assignment_id: int, problem: str) -> ResponseReturnValue:
    member = as_member(slug)
    assignment = find_assignment(db(), member, assignment_id)
    assigned = find_problem(assignment, problem)
    history_url = url_for(".overview", slug=slug, assignment_id=assignment_id)
    show(assignment=assignment, assigned=assigned, history_url=history_url)
    if member.student:
        (row,) = load_student(db(), member.course, Person(member.student, member.user)).rows
        limits = limits_of(db(), member.course, assignment, member.student)
        show(grade=StudentGrade(assignment, row.marks[assignment.id]), limits=limits)
    page = ProblemPage(
        assigned.record,
        admission=lambda: admission_to(db(), member, assigned),
        among=Submission.assignment_problem_id == assigned.id,
        template="courses/assignments/problem.html",
        starter=assigned.starter,
    )
    return page.take_submission() if request.method == "POST" else page.show()


@blueprint.get("/students/<int:enrolment_id>")
def work(slug: str, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
    member = as_teacher(slug)
    assignment = find_assignment(db(), member, assignment_id)
    return _work_page(member, assignment, find_person(db(), member.course, enrolment_id))


@blueprint.post("/students/<int:enrolment_id>/terms")
def extend(slug: str, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
    return _override(as_lecturer(slug), assignment_id, enrolment_id, set_extension, request.form)


@blueprint.post("/students/<int:enrolment_id>/adjustments")
def adjust(slug: str, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
    member, given = as_teacher(slug), (typed("points"), typed("reason"))
    return _override(member, assignment_id, enrolment_id, overrides.adjust, *given)


@blueprint.post("/students/<int:enrolment_id>/adjustments/<int:number>/withdraw")
def withdraw(slug: str, assignment_id: int, enrolment_id: int, number: int) -> ResponseReturnValue:
    return _override(as_teacher(slug), assignment_id, enrolment_id, withdraw_adjustment, number)


def _override(
    member: CourseMember,
    assignment_id: int,
    enrolment_id: int,
    change: Callable[..., None],
    *given: Any,
) -> ResponseReturnValue:
    assignment = find_assignment(db(), member, assignment_id)
    person = find_person(db(), member.course, enrolment_id)
    on_error(_work_page, member, assignment, person)
    change(db(), member, assignment, person, *given)
    flash("Saved.")
    return redirect_to(".work", member, assignment_id=assignment_id, enrolment_id=enrolment_id)


def _work_page(member: CourseMember, assignment: Assignment, person: Person) -> str:
    (row,) = load_student(db(), member.course, person).rows
    theirs = and_(
        Submission.assignment_problem_id.in_(assignment.assigned_ids),
        Submission.user_id == person.user.id,
    )
    entries = history.list_entries(
        policy(), history.Filters(), MAX_SHOWN_SUBMISSIONS, among=theirs, taught=True
    )
    extension = db().get(Extension, (person.enrolment.id, assignment.id))
    extended_to = extension.extended_to if extension else None
    return render_template(
        "courses/assignments/work.html",
        assignment=assignment,
        person=person,
        grade=StudentGrade(assignment, row.marks[assignment.id], member.teaches),
        grace_days_left=row.transcript.grace_days_left,
        limits=limits_of(db(), member.course, assignment, person.enrolment),
        entries=[(e, shown_result(policy(), e.submission, e.judging)) for e in entries],
        comment_counts=overrides.count_comments(db(), [each.submission.id for each in entries]),
        adjustments=overrides.list_adjustments(db(), assignment, person),
        extension=extension,
        extended_to=written_time(extended_to, member.course.zone),
    )
