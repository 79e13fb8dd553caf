"""Links that set a password, for a site with no email server."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, and_, delete, insert, or_, select
from sqlalchemy.orm import Session, aliased

from web.accounts.passwords import as_issued, check_new_password, made_up_code
from web.accounts.tables import PasswordLink, Role, User
from web.accounts.users import set_password
from web.core.columns import utc_now
from web.core.errors import ForbiddenError, NotFoundError
from web.courses.tables import CourseRole, Enrolment
from web.stats.audit_log import audit

FIRST_LINK_LIFETIME = timedelta(days=60)
RESET_LINK_LIFETIME = timedelta(days=3)
_DEAD = "This link has been used, has expired or is mistyped. Ask for a new one."


def resettable_by(issuer: User) -> ColumnElement[bool]:
    """Of a `User`. A lecturer may open only an account that holds nothing beyond their courses.

    Being on their roster is not enough, as they can put anyone there. Staff may open any
    ordinary account that teaches nowhere.
    """
    if issuer.is_admin:
        return User.id != issuer.id
    if issuer.is_staff:
        return and_(
            User.role == Role.USER, ~User.enrolments.any(Enrolment.part != CourseRole.STUDENT)
        )
    own = aliased(Enrolment)
    led = select(own.course_id).where(
        own.user_id == issuer.id, own.part == CourseRole.LECTURER, ~own.is_dropped
    )
    is_beyond = or_(Enrolment.part != CourseRole.STUDENT, Enrolment.course_id.not_in(led))
    return and_(
        User.role == Role.USER,
        User.enrolments.any(Enrolment.made_account),
        ~User.enrolments.any(is_beyond),
        ~User.memberships.any(),
    )


def may_reset(db: Session, issuer: User, user_id: int) -> bool:
    return db.scalar(select(User.id).where(User.id == user_id, resettable_by(issuer))) is not None


def issue_link(db: Session, issuer: User, user: User) -> str:
    if not may_reset(db, issuer, user.id):
        raise ForbiddenError("You cannot make a link for this account. Ask an admin.")
    audit(db, issuer, f"Made a password link for {user.username}.")
    return issue_links(db, issuer, [user])[0]


def issue_links(db: Session, issuer: User, users: Sequence[User]) -> list[str]:
    """Returns their codes. Earlier links keep working until one is used."""
    codes, now = [made_up_code(5) for _ in users], utc_now()
    links = [
        {
            "secret_hash": _hash(code),
            "user_id": user.id,
            "issuer_id": issuer.id,
            "expires_at": now + (FIRST_LINK_LIFETIME if user.is_unclaimed else RESET_LINK_LIFETIME),
        }
        for user, code in zip(users, codes, strict=True)
    ]
    db.execute(delete(PasswordLink).where(PasswordLink.expires_at <= now))
    if links:
        db.connection().execute(insert(PasswordLink), links)
    db.commit()
    return codes


def account_of(db: Session, code: str) -> User:
    """The issuer's right is checked again, as the account may have gained others since."""
    link = db.get(PasswordLink, _hash(code))
    if link is None or link.expires_at <= utc_now():
        raise NotFoundError(_DEAD)
    if not may_reset(db, db.get_one(User, link.issuer_id), link.user_id):
        raise NotFoundError("Whoever made this link can no longer vouch for it. Ask an admin.")
    return db.get_one(User, link.user_id)


def use_up(db: Session, code: str) -> User:
    """The caller commits."""
    user = account_of(db, code)
    spend = delete(PasswordLink).where(PasswordLink.secret_hash == _hash(code))
    if not db.connection().execute(spend).rowcount:
        raise NotFoundError(_DEAD)
    return user


def set_password_by_link(db: Session, code: str, password: str) -> User:
    check_new_password(password)
    user = use_up(db, code)
    set_password(db, user, password)
    return user


def _hash(code: str) -> str:
    return hashlib.sha256(as_issued(code).encode()).hexdigest()
