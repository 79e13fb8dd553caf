"""An assignment's page, its problems, and one student's work on it."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import and_

from web.core.local_times import written_time
from web.courses.assignments.details import AssignmentDetail, find_assignment
from web.courses.assignments.submitting import admission_to, limits_of
from web.courses.grading import overrides, regrading, statistics
from web.courses.grading.gradebook import load_gradebook, load_student
from web.courses.grading.marking import total
from web.courses.grading.student_grade import StudentGrade
from web.courses.membership import CourseMember
from web.courses.roster.people import Person, find_person
from web.courses.tables import Assignment, Extension
from web.http.context import db, on_error, policy, site
from web.pages.catalog.problem_page import ProblemPage
from web.pages.courses.permissions import as_lecturer, as_member, as_teacher, refused, see, typed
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
        member=member,
        detail=detail,
        rows=[
            (line.person, StudentGrade(detail, line.marks[detail.id], True)) for line in book.lines
        ],
        distribution=statistics.distribution_of(
            total([line.marks[detail.id]]) for line in book.lines
        ),
        failed=statistics.most_failed(policy(), book, detail, site().manifest),
        stale=regrading.count_stale(db(), detail),
        regrade=regrading.open_regrade(db(), detail),
        unweighed=regrading.unweighed_groups(detail, site().manifest),
    )


@blueprint.route("/problems/<problem>", methods=["GET", "POST"])
def problem(slug: str, assignment_id: int, problem: str) -> ResponseReturnValue:
    member = as_member(slug)
    detail = find_assignment(db(), member, assignment_id)
    assigned = detail.assigned(problem)
    extras: dict[str, Any] = {"member": member, "detail": detail, "assigned": assigned}
    extras["history_url"] = url_for(".assignment", slug=slug, assignment_id=assignment_id)
    if member.student:
        (line,) = load_student(db(), member.course, Person(member.student, member.user)).lines
        extras["grade"] = StudentGrade(detail, line.marks[detail.id])
        extras["limits"] = limits_of(db(), member.course, detail.assignment, member.student)
    page = ProblemPage(
        assigned.record,
        admission=lambda: admission_to(db(), member, assigned.task),
        among=Submission.task_id == assigned.task.id,
        template="courses/assignments/problem.html",
        extras=extras,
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
    def rule(member: CourseMember, assignment: Assignment, person: Person) -> None:
        overrides.set_extension(db(), member, assignment, person, request.form)

    return _ruling(as_lecturer(slug), assignment_id, enrolment_id, rule)


@blueprint.post("/students/<int:enrolment_id>/adjustments")
def adjust(slug: str, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
    def rule(member: CourseMember, assignment: Assignment, person: Person) -> None:
        overrides.adjust(db(), member, assignment, person, typed("points"), typed("reason"))

    return _ruling(as_teacher(slug), assignment_id, enrolment_id, rule)


@blueprint.post("/students/<int:enrolment_id>/adjustments/<int:number>/withdraw")
def withdraw(slug: str, assignment_id: int, enrolment_id: int, number: int) -> ResponseReturnValue:
    def rule(member: CourseMember, assignment: Assignment, person: Person) -> None:
        overrides.withdraw_adjustment(db(), member, assignment, person, number)

    return _ruling(as_teacher(slug), assignment_id, enrolment_id, rule)


def _ruling(
    member: CourseMember,
    assignment_id: int,
    enrolment_id: int,
    rule: Callable[[CourseMember, Assignment, Person], None],
) -> ResponseReturnValue:
    detail = find_assignment(db(), member, assignment_id)
    person = find_person(db(), member.course, enrolment_id)
    on_error(lambda refusal: _work_page(member, detail, person, **refused(refusal)))
    rule(member, detail.assignment, person)
    flash("Saved.")
    return see(".work", member, assignment_id=assignment_id, enrolment_id=enrolment_id)


def _work_page(member: CourseMember, detail: AssignmentDetail, person: Person, **shown: Any) -> str:
    (line,) = load_student(db(), member.course, person).lines
    theirs = and_(Submission.task_id.in_(detail.task_ids), Submission.user_id == person.user.id)
    entries = history.list_entries(
        policy(), history.Filters(), MAX_SHOWN_SUBMISSIONS, among=theirs, taught=True
    )
    extension = db().get(Extension, (person.enrolment.id, detail.id))
    extended_to = extension.extended_to if extension else None
    return render_template(
        "courses/assignments/work.html",
        member=member,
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
        **{"faults": {}} | shown,
    )
