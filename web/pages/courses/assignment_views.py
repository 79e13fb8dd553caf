"""An assignment's page, its problems, and one student's work on it."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import and_

from web.core.local_times import written_time
from web.courses.assignments.details import AssignmentDetail, find_assignment
from web.courses.assignments.submitting import admission_to, limits_of
from web.courses.grading import overrides, regrading
from web.courses.grading.gradebook import load_gradebook, load_student
from web.courses.grading.marking import total
from web.courses.grading.overrides import set_extension, withdraw_adjustment
from web.courses.grading.statistics import distribution_of, most_failed
from web.courses.grading.student_grade import StudentGrade
from web.courses.membership import CourseMember
from web.courses.roster.people import Person, find_person
from web.courses.tables import Extension
from web.http.context import db, on_error, policy, show, site
from web.pages.catalog.problem_page import ProblemPage
from web.pages.courses.permissions import as_lecturer, as_member, as_teacher, see
from web.pages.forms import typed
from web.submissions import history
from web.submissions.results import shown_result
from web.submissions.tables import Submission

MAX_SHOWN_SUBMISSIONS = 500

blueprint = Blueprint(
    "assignments", __name__, url_prefix="/courses/<slug>/assignments/<int:assignment_id>"
)


@blueprint.get("")
def assignment(slug: str, assignment_id: int) -> ResponseReturnValue:
    member = as_member(slug)
    detail = find_assignment(db(), member, assignment_id)
    if member.student:
        return _work_page(member, detail, Person(member.student, member.user))
    book = load_gradebook(db(), member.course)
    return render_template(
        "courses/assignments/assignment.html",
        detail=detail,
        rows=[
            (line.person, StudentGrade(detail, line.marks[detail.id], True)) for line in book.lines
        ],
        distribution=distribution_of(total([line.marks[detail.id]]) for line in book.lines),
        failed=most_failed(policy(), book, detail, site().manifest),
        stale=regrading.count_stale(db(), detail),
        regrade=regrading.open_regrade(db(), detail),
        unweighed=regrading.unweighed_groups(detail, site().manifest),
    )


@blueprint.route("/problems/<problem>", methods=["GET", "POST"])
def problem(slug: str, assignment_id: int, problem: str) -> ResponseReturnValue:
    member = as_member(slug)
    detail = find_assignment(db(), member, assignment_id)
    assigned = detail.find(problem)
    history_url = url_for(".assignment", slug=slug, assignment_id=assignment_id)
    show(detail=detail, assigned=assigned, history_url=history_url)
    if member.student:
        (line,) = load_student(db(), member.course, Person(member.student, member.user)).lines
        limits = limits_of(db(), member.course, detail.assignment, member.student)
        show(grade=StudentGrade(detail, line.marks[detail.id]), limits=limits)
    page = ProblemPage(
        assigned.record,
        admission=lambda: admission_to(db(), member, assigned.task),
        among=Submission.assignment_problem_id == assigned.task.id,
        template="courses/assignments/problem.html",
        starter=assigned.task.starter,
    )
    return page.take_submission() if request.method == "POST" else page.show()


@blueprint.get("/students/<int:enrolment_id>")
def work(slug: str, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
    member = as_teacher(slug)
    detail = find_assignment(db(), member, assignment_id)
    return _work_page(member, detail, find_person(db(), member.course, enrolment_id))


@blueprint.post("/students/<int:enrolment_id>/terms")
def terms(slug: str, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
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
    detail = find_assignment(db(), member, assignment_id)
    person = find_person(db(), member.course, enrolment_id)
    on_error(_work_page, member, detail, person)
    change(db(), member, detail.assignment, person, *given)
    flash("Saved.")
    return see(".work", member, assignment_id=assignment_id, enrolment_id=enrolment_id)


def _work_page(member: CourseMember, detail: AssignmentDetail, person: Person) -> str:
    (line,) = load_student(db(), member.course, person).lines
    theirs = and_(
        Submission.assignment_problem_id.in_(detail.task_ids), Submission.user_id == person.user.id
    )
    entries = history.list_entries(
        policy(), history.Filters(), MAX_SHOWN_SUBMISSIONS, among=theirs, taught=True
    )
    extension = db().get(Extension, (person.enrolment.id, detail.id))
    extended_to = extension.extended_to if extension else None
    return render_template(
        "courses/assignments/work.html",
        detail=detail,
        person=person,
        grade=StudentGrade(detail, line.marks[detail.id], member.teaches),
        grace_days_left=line.transcript.grace_days_left,
        limits=limits_of(db(), member.course, detail.assignment, person.enrolment),
        entries=[(e, shown_result(policy(), e.submission, e.judging)) for e in entries],
        comment_counts=overrides.count_comments(db(), [each.submission.id for each in entries]),
        adjustments=overrides.list_adjustments(db(), detail.assignment, person),
        extension=extension,
        extended_to=written_time(extended_to, member.course.zone),
    )
