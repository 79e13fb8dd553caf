"""Saving and deleting assignments."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from web.core.errors import ConflictError, NotFoundError
from web.core.names import name_key
from web.courses.assignments.details import Sheet, Slot, list_sheets
from web.courses.assignments.form import FormFaultsError, Plan
from web.courses.grading.rules import Reveal, strictest
from web.courses.membership import Place, lock, log
from web.courses.tables import Adjustment, Assignment, Concession, Enrolment, Part, Task
from web.submissions.tables import Rejudging, Submission

MAX_ASSIGNMENTS = 200


def save_assignment(db: Session, place: Place, plan: Plan, old: Sheet | None) -> Assignment:
    lock(db, place.course)
    sheets = {sheet.id: sheet for sheet in list_sheets(db, place.course)}
    if old and old.id not in sheets:
        raise NotFoundError("The assignment has been deleted meanwhile.")
    old = sheets.pop(old.id) if old else None
    if len(sheets) >= MAX_ASSIGNMENTS:
        raise ConflictError(f"A course has {MAX_ASSIGNMENTS} assignments at most.")
    slots = {slot.listing.id: slot for slot in old.slots} if old else {}
    if faults := _faults(place, plan, slots, list(sheets.values())):
        raise FormFaultsError(faults)

    assignment = old.assignment if old else Assignment(course_id=place.course.id)
    _set(assignment, plan.assignment)
    db.add(assignment)
    db.flush()
    for position, (offer, values) in enumerate(plan.tasks):
        slot = slots.pop(offer.listing.id, None)
        task = slot.task if slot else Task(assignment_id=assignment.id, problem_id=offer.listing.id)
        earlier_weights = slot.task.weights if slot else {}
        _set(task, values | {"position": position, "shares_secrets": offer.shares_secrets})
        if task.weights:  # Results from an earlier version still need their groups' weights.
            task.weights = earlier_weights | task.weights
        db.add(task)
    _remove(db, place, list(slots.values()), "Give it 0 points instead.")
    log(db, place, f"{'Changed' if old else 'Added'} the assignment “{assignment.title}”.")
    db.commit()
    return assignment


def delete_assignment(db: Session, place: Place, sheet: Sheet) -> None:
    lock(db, place.course)
    if db.scalar(select(Adjustment.id).where(Adjustment.assignment_id == sheet.id).limit(1)):
        raise ConflictError("Students have marks for this assignment, so it cannot be deleted.")
    _remove(db, place, sheet.slots, "Their work is never deleted.")
    db.execute(delete(Concession).where(Concession.assignment_id == sheet.id))
    regrades = update(Rejudging).where(Rejudging.assignment_id == sheet.id)
    db.execute(regrades.values(assignment_id=None))
    db.execute(delete(Assignment).where(Assignment.id == sheet.id))
    log(db, place, f"Deleted the assignment “{sheet.assignment.title}”.")
    db.commit()


def set_released(db: Session, place: Place, assignment: Assignment, *, is_released: bool) -> None:
    assignment.is_released = is_released
    log(
        db, place, f"{'Released' if is_released else 'Withheld'} the marks of “{assignment.title}”."
    )
    db.commit()


def _faults(
    place: Place, plan: Plan, slots: dict[int, Slot], others: list[Sheet]
) -> dict[str, str]:
    faults = {}
    title = name_key(str(plan.assignment["title"]))
    if any(name_key(other.assignment.title) == title for other in others):
        faults["title"] = "Another assignment has this title, and exports go by titles."
    for (listing, *_), values in plan.tasks:
        before = slots[listing.id].task.reveal if listing.id in slots else Reveal.ALWAYS
        hides_more = strictest(before, Reveal(str(values["reveal"]))) is not before
        if hides_more and listing.published and not place.user.is_staff:
            faults[f"{listing.slug}.groups"] = (
                "Anyone can practise this problem and see every result. Hiding results takes it "
                "out of practice for the whole site, which only staff may do. Ask them, or upload "
                "a problem of the course’s own."
            )
        elif twin := _sharing(plan, listing.id, Reveal(str(values["reveal"])), others):
            faults[f"{listing.slug}.groups"] = (
                f"“{twin.assignment.title}” has this problem at the same time, so one would give "
                "away the results that the other hides."
            )
    return faults


def _sharing(plan: Plan, problem_id: int, reveal: Reveal, others: list[Sheet]) -> Sheet | None:
    opens_at, closes_at = plan.period
    for other in others:
        theirs = other.assignment
        reveals = [slot.task.reveal for slot in other.slots if slot.listing.id == problem_id]
        overlaps = theirs.opens_at < closes_at and opens_at < theirs.closes_at
        if reveals and overlaps and strictest(reveal, *reveals) is not Reveal.ALWAYS:
            return other
    return None


def _set(row: Assignment | Task, values: dict[str, object]) -> None:
    for name, value in values.items():
        setattr(row, name, value)


def _remove(db: Session, place: Place, slots: Sequence[Slot], advice: str) -> None:
    titles = {slot.task.id: slot.listing.title for slot in slots}
    teachers = select(Enrolment.user_id).where(
        Enrolment.course_id == place.course.id, Enrolment.part != Part.STUDENT
    )
    is_trial = Submission.user_id.in_(teachers) | (Submission.user_id == place.user.id)
    has_work = select(Submission.task_id).where(Submission.task_id.in_(titles), ~is_trial)
    if task_id := db.scalar(has_work.limit(1)):
        raise ConflictError(f"Students have submitted to “{titles[task_id]}”. {advice}")
    trials = update(Submission).where(Submission.task_id.in_(titles), is_trial)
    db.execute(trials.values(task_id=None, is_ignored=True))
    db.execute(delete(Task).where(Task.id.in_(titles)))
