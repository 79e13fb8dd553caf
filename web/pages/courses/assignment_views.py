"""An assignment's page, its problems, and one student's work on it."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import and_

from web.core.errors import RefusalError
from web.core.local_times import written_time
from web.courses.assignments.details import Sheet, find_sheet
from web.courses.assignments.submitting import allowance_of, venue_for
from web.courses.grading import overrides, regrading, statistics
from web.courses.grading.gradebook import load_book, load_line
from web.courses.grading.marking import total
from web.courses.grading.student_grade import Outlook
from web.courses.membership import Place
from web.courses.roster.people import Person, find_person
from web.courses.tables import Assignment, Concession
from web.http.context import db, site
from web.pages.catalog.problem_page import Desk
from web.pages.courses.permissions import (
    lecturer_place,
    member_place,
    refused,
    see,
    teacher_place,
    typed,
)
from web.submissions import history
from web.submissions.results import shown_result
from web.submissions.tables import Submission

MAX_SHOWN_SUBMISSIONS = 500

blueprint = Blueprint(
    "assignments", __name__, url_prefix="/courses/<slug>/assignments/<int:assignment_id>"
)


@blueprint.get("")
def assignment(slug: str, assignment_id: int) -> ResponseReturnValue:
    place = member_place(slug)
    sheet = find_sheet(db(), place, assignment_id)
    if place.student:
        return _work_page(place, sheet, Person(place.student, place.user))
    book = load_book(db(), place.course)
    return render_template(
        "courses/assignments/assignment.html",
        place=place,
        sheet=sheet,
        rows=[(line.person, Outlook(sheet, line.marks[sheet.id], True)) for line in book.lines],
        spread=statistics.spread_of(total([line.marks[sheet.id]]) for line in book.lines),
        failed=statistics.most_failed(db(), place.user, book, sheet, site().manifest),
        stale=regrading.count_stale(db(), sheet),
        regrade=regrading.open_regrade(db(), sheet),
        unweighed=regrading.unweighed_groups(sheet, site().manifest),
    )


@blueprint.route("/problems/<problem>", methods=["GET", "POST"])
def problem(slug: str, assignment_id: int, problem: str) -> ResponseReturnValue:
    place = member_place(slug)
    sheet = find_sheet(db(), place, assignment_id)
    slot = sheet.slot(problem)
    extras: dict[str, Any] = {"place": place, "sheet": sheet, "slot": slot}
    extras["history_url"] = url_for(".assignment", slug=slug, assignment_id=assignment_id)
    if place.student:
        (line,) = load_line(db(), place.course, Person(place.student, place.user)).lines
        extras["outlook"] = Outlook(sheet, line.marks[sheet.id])
        extras["allowance"] = allowance_of(db(), place.course, sheet.assignment, place.student)
    desk = Desk(
        slot.listing,
        venue=lambda: venue_for(db(), place, slot.task),
        among=Submission.task_id == slot.task.id,
        template="courses/assignments/problem.html",
        extras=extras,
        starter=slot.task.starter,
    )
    return desk.take_submission() if request.method == "POST" else desk.show()


@blueprint.get("/students/<int:enrolment_id>")
def work(slug: str, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
    place = teacher_place(slug)
    sheet = find_sheet(db(), place, assignment_id)
    return _work_page(place, sheet, find_person(db(), place.course, enrolment_id))


@blueprint.post("/students/<int:enrolment_id>/terms")
def terms(slug: str, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
    def rule(place: Place, assignment: Assignment, person: Person) -> None:
        overrides.set_concession(db(), place, assignment, person, request.form)

    return _ruling(lecturer_place(slug), assignment_id, enrolment_id, rule)


@blueprint.post("/students/<int:enrolment_id>/adjustments")
def adjust(slug: str, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
    def rule(place: Place, assignment: Assignment, person: Person) -> None:
        overrides.adjust(db(), place, assignment, person, typed("points"), typed("reason"))

    return _ruling(teacher_place(slug), assignment_id, enrolment_id, rule)


@blueprint.post("/students/<int:enrolment_id>/adjustments/<int:number>/withdraw")
def withdraw(slug: str, assignment_id: int, enrolment_id: int, number: int) -> ResponseReturnValue:
    def rule(place: Place, assignment: Assignment, person: Person) -> None:
        overrides.withdraw_adjustment(db(), place, assignment, person, number)

    return _ruling(teacher_place(slug), assignment_id, enrolment_id, rule)


def _ruling(
    place: Place,
    assignment_id: int,
    enrolment_id: int,
    rule: Callable[[Place, Assignment, Person], None],
) -> ResponseReturnValue:
    sheet = find_sheet(db(), place, assignment_id)
    person = find_person(db(), place.course, enrolment_id)
    try:
        rule(place, sheet.assignment, person)
    except RefusalError as refusal:
        return _work_page(place, sheet, person, **refused(refusal)), refusal.status
    flash("Saved.")
    return see(".work", place, assignment_id=assignment_id, enrolment_id=enrolment_id)


def _work_page(place: Place, sheet: Sheet, person: Person, **shown: Any) -> str:
    (line,) = load_line(db(), place.course, person).lines
    theirs = and_(Submission.task_id.in_(sheet.task_ids), Submission.user_id == person.user.id)
    entries = history.readable_entries(db(), place.user, theirs, MAX_SHOWN_SUBMISSIONS)
    concession = db().get(Concession, (person.enrolment.id, sheet.id))
    extended_to = concession.extended_to if concession else None
    return render_template(
        "courses/assignments/work.html",
        place=place,
        sheet=sheet,
        person=person,
        outlook=Outlook(sheet, line.marks[sheet.id], place.teaches),
        grace_days_left=line.transcript.grace_days_left,
        allowance=allowance_of(db(), place.course, sheet.assignment, person.enrolment),
        entries=[(e, shown_result(place.user, e.submission, e.judging)) for e in entries],
        comment_counts=overrides.count_comments(db(), [each.submission.id for each in entries]),
        adjustments=overrides.list_adjustments(db(), sheet.assignment, person),
        concession=concession,
        extended_to=written_time(extended_to, place.course.zone),
        **{"faults": {}} | shown,
    )
