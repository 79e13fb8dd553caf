"""A course's people, one at a time."""

import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from web.accounts.people.identity import Identity, fault_in
from web.accounts.people.reading import MAX_PEOPLE
from web.accounts.tables import NO_PASSWORD, PasswordLink, User
from web.accounts.users import add_users, free_usernames, is_username, username_key
from web.core.errors import ConflictError, NotFoundError, UserError
from web.core.names import checked_name, checked_number, name_key, plain_words
from web.courses.membership import CourseMember, lock, log
from web.courses.tables import Adjustment, Course, CourseRole, Enrolment, Extension

MAX_EXTRA_GRACE_DAYS = 365


class Person(NamedTuple):
    enrolment: Enrolment
    user: User

    @property
    def identity(self) -> Identity:
        own = self.enrolment
        return Identity(own.name, own.number, own.email, own.login, own.canvas_id, own.section)

    def answers_to(self, search: str) -> bool:
        text = _plain(" ".join((*self.identity, self.user.username)))
        return all(word in text for word in _plain(search).split())


def list_people(db: Session, course: Course) -> list[Person]:
    """By name."""
    rows = db.execute(select(Enrolment, User).join(User).where(Enrolment.course_id == course.id))
    people = (Person(*row) for row in rows)
    return sorted(people, key=lambda each: (_plain(each.enrolment.name), each.enrolment.id))


def find_person(db: Session, course: Course, enrolment_id: int) -> Person:
    chosen = (Enrolment.id == enrolment_id, Enrolment.course_id == course.id)
    row = db.execute(select(Enrolment, User).join(User).where(*chosen)).one_or_none()
    if row is None:
        raise NotFoundError("The course has no such person.")
    return Person(*row)


def find_account(db: Session, username: str, field: str) -> User:
    user = db.scalar(select(User).where(User.username_key == username_key(username)))
    if user is None or user.is_unclaimed:
        raise UserError("Nobody has registered this username.", field=field)
    return user


def check_room(db: Session, course: Course, more: int) -> None:
    count = db.scalars(select(func.count()).where(Enrolment.course_id == course.id)).one()
    if count + more > MAX_PEOPLE:
        raise ConflictError(f"A course holds {MAX_PEOPLE:,} people at most.")


def is_enrolled(db: Session, course: Course, user: User) -> bool:
    own = (Enrolment.course_id == course.id, Enrolment.user_id == user.id)
    return db.scalar(select(Enrolment.id).where(*own)) is not None


def add_person(db: Session, member: CourseMember, username: str, role: str) -> Enrolment:
    user = find_account(db, username, "username")
    lock(db, member.course)
    if is_enrolled(db, member.course, user):
        raise ConflictError(f"{user.username} is in the course already.", field="username")
    check_room(db, member.course, 1)
    enrolment = Enrolment(
        course_id=member.course.id, user_id=user.id, role=_role(role), name=user.username
    )
    db.add(enrolment)
    log(db, member, f"Added {user.username} as {enrolment.role}.")
    return enrolment


def change_person(
    db: Session, member: CourseMember, person: Person, form: Mapping[str, str]
) -> Enrolment:
    """A number or an address that belongs to an unclaimed place joins the two into one."""
    typed = {
        field: checked_name(form.get(field, ""), "a name", field, is_needed=field == "name")
        for field in ("name", "number", "email", "section")
    }
    if fault := fault_in(Identity(**typed)):
        raise UserError(fault[1], field=fault[0])
    role, is_dropped = _role(form.get("part", "")), "dropped" in form
    extra = form.get("extra_grace_days", "").strip() or "0"
    extra_days = checked_number(extra, 0, MAX_EXTRA_GRACE_DAYS, "extra_grace_days")

    lock(db, member.course)
    own = person.enrolment
    others = [each for each in list_people(db, member.course) if each.enrolment is not own]
    has_other_lecturer = any(e.role is CourseRole.LECTURER and not e.is_dropped for e, _ in others)
    if (role is not CourseRole.LECTURER or is_dropped) and not has_other_lecturer:
        raise ConflictError("A course needs a lecturer. Appoint another first.", field="part")
    if role is not CourseRole.STUDENT and person.user.is_unclaimed:
        raise ConflictError("They must set a password before they can teach.", field="part")
    twins = find_by_ids(others, Identity(**typed))
    for field, twin in twins.items():
        if not twin.user.is_unclaimed or person.user.is_unclaimed or len(set(twins.values())) > 1:
            raise ConflictError(f"This belongs to {twin.enrolment.name}.", field=field)
    for field, text in typed.items():
        setattr(own, field, text)
    own.role, own.is_dropped, own.extra_grace_days = role, is_dropped, extra_days
    if twins:
        _absorb(db, own, next(iter(twins.values())))
    log(db, member, f"Saved {person.user.username} as {'dropped' if is_dropped else role}.")
    return own


def detach_account(db: Session, member: CourseMember, person: Person) -> None:
    """For a place that the wrong account holds. That account's submissions stop counting."""
    if person.enrolment.role is not CourseRole.STUDENT:
        raise ConflictError("Only a student’s place can be given a new account.")
    lock(db, member.course)
    (user,) = unclaimed_accounts(db, [person.identity])
    person.enrolment.user_id, person.enrolment.made_account = user.id, True
    log(db, member, f"Gave the place of {person.user.username} to the new account {user.username}.")
    forget_unclaimed(db, person.user)


def find_by_ids(people: Iterable[Person], identity: Identity) -> dict[str, Person]:
    """By field, who has the same number or address. Either may be a login, as in Canvas."""
    wanted, known = identity.keys(), {person: person.identity.keys() for person in people}
    return {
        field: person
        for compared in ("login", None)  # The field's own holder comes last, and so prevails.
        for field, key in wanted.items()
        for person, keys in known.items()
        if keys.get(compared or field) == key
    }


def unclaimed_accounts(db: Session, identities: Iterable[Identity]) -> list[User]:
    """New accounts that nobody can log in to until a link sets their password."""
    stems = []
    for identity in identities:
        surname, _, first = identity.name.partition(",")
        from_name = plain_words(f"{first} {surname}", ".", 30)
        wishes = (identity.login, identity.email.partition("@")[0], from_name, "student")
        stems.append(next(wish for wish in wishes if is_username(wish))[:56])
    return add_users(db, dict.fromkeys(free_usernames(db, stems, "-")))


def forget_unclaimed(db: Session, user: User) -> None:
    """Frees the username of an account that has just lost its place."""
    db.flush()
    db.execute(delete(PasswordLink).where(PasswordLink.user_id == user.id))
    connection = db.connection()
    # The foreign keys keep an account that is still used elsewhere.
    with suppress(IntegrityError), connection.begin_nested():
        connection.execute(
            delete(User).where(User.id == user.id, User.password_hash == NO_PASSWORD)
        )


def _absorb(db: Session, own: Enrolment, twin: Person) -> None:
    for field, text in twin.identity._asdict().items():
        setattr(own, field, text or getattr(own, field))
    own.extra_grace_days = max(own.extra_grace_days, twin.enrolment.extra_grace_days)
    settled = db.scalars(select(Extension.assignment_id).where(Extension.enrolment_id == own.id))
    is_twins = Extension.enrolment_id == twin.enrolment.id
    db.execute(delete(Extension).where(is_twins, Extension.assignment_id.in_(settled.all())))
    for table in (Extension, Adjustment):
        move = update(table).where(table.enrolment_id == twin.enrolment.id)
        db.connection().execute(move.values(enrolment_id=own.id))
    db.delete(twin.enrolment)
    forget_unclaimed(db, twin.user)


def _role(text: str) -> CourseRole:
    if text not in list(CourseRole):
        raise UserError(f"A role is one of: {', '.join(CourseRole)}.", field="part")
    return CourseRole(text)


def _plain(text: str) -> str:
    """So that Núñez sorts, and is found, as Nunez."""
    letters = unicodedata.normalize("NFKD", name_key(text))
    return "".join(each for each in letters if not unicodedata.combining(each))
