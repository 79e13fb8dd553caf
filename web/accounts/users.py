"""Making accounts, checking passwords and changing roles."""

import re
import secrets
from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from web.accounts.audit import audit
from web.accounts.passwords import check_new_password, hash_password, made_up_code, password_matches
from web.accounts.tables import NO_PASSWORD, PasswordLink, Role, Token, User
from web.core.errors import ConflictError, NotFoundError, NotLoggedInError, UserError
from web.core.rate_limits import RateLimit

USERNAME_RULE = "Up to 64 of A–Z, a–z, 0–9 and . _ - @ +, starting with a letter or digit."
WRONG_PASSWORDS = RateLimit("wrong passwords for this account", 20, minutes=5)
REGISTRATIONS = RateLimit("new accounts from this address", 1000, minutes=10)

_USERNAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._@+-]{0,63}")


def username_key(username: str) -> str:
    return username.strip().lower()


def is_username(text: str) -> bool:
    return _USERNAME.fullmatch(text) is not None


def register(db: Session, username: str, password: str, address: str) -> User:
    REGISTRATIONS.spend_now(db, address)
    return create_user(db, username, password)


def create_user(db: Session, username: str, password: str) -> User:
    username = username.strip()
    if not is_username(username):
        raise UserError(f"That username cannot be used. {USERNAME_RULE}", field="username")
    check_new_password(password)
    _make_way(db, username)
    return add_user(db, username, password, Role.USER)


def add_user(db: Session, username: str, password: str, role: Role) -> User:
    user = User(
        username=username,
        username_key=username_key(username),
        password_hash=hash_password(password),
        role=role,
    )
    db.add(user)
    try:
        db.flush()
    except IntegrityError:
        raise ConflictError(f"The username {username} is taken.", field="username") from None
    return user


def _make_way(db: Session, username: str) -> None:
    """A roster's account that nobody has taken up must not keep a student from their own name."""
    is_unclaimed = (User.username_key == username_key(username), User.password_hash == NO_PASSWORD)
    if db.scalar(select(User.id).where(*is_unclaimed)):
        other = f"{username[:59]}-{made_up_code(1)}"
        rename = update(User).values(username=other, username_key=username_key(other))
        db.execute(rename.where(*is_unclaimed))


def authenticate(db: Session, username: str, password: str) -> User:
    key = username_key(username)
    WRONG_PASSWORDS.check(db, key)
    user = db.scalar(select(User).where(User.username_key == key))
    if user and password_matches(user.password_hash, password):
        return user
    WRONG_PASSWORDS.spend_now(db, key)
    raise NotLoggedInError("Wrong username or password.")


def change_password(db: Session, user: User, current_password: str, password: str) -> None:
    try:
        authenticate(db, user.username, current_password)
    except NotLoggedInError:
        raise UserError("That is not your current password.", field="current_password") from None
    check_new_password(password)
    set_password(db, user, password)


def reset_password(db: Session, admin: User, user: User) -> str:
    if user.id == admin.id:
        raise UserError("Change your own password on your account page.")
    password = secrets.token_urlsafe(12)
    audit(db, admin, f"Reset the password of {user.username}.")
    set_password(db, user, password)
    return password


def set_password(db: Session, user: User, password: str) -> None:
    """Also ends every login, token and link: whoever knew the old password could make them."""
    user.password_hash = hash_password(password)
    db.execute(delete(Token).where(Token.user_id == user.id))
    db.execute(delete(PasswordLink).where(PasswordLink.user_id == user.id))
    WRONG_PASSWORDS.forgive(db, user.username_key)


def change_role(db: Session, admin: User, user: User, role: str) -> None:
    if role not in list(Role):
        raise UserError(f"A role is one of: {', '.join(Role)}.")
    if user.id == admin.id:
        raise UserError("You cannot change your own role. Ask another admin.")
    user.role = Role(role)
    audit(db, admin, f"Made {user.username}’s role {role}.")


def find_user(db: Session, user_id: int) -> User:
    user = db.get(User, user_id)
    if user is None:
        raise NotFoundError("There is no such user.")
    return user


def find_users(db: Session, part_of_name: str, offset: int, limit: int) -> Sequence[User]:
    """Staff come first."""
    return db.scalars(
        select(User)
        .where(User.username_key.contains(username_key(part_of_name)[:100], autoescape=True))
        .order_by(User.role == Role.USER, User.username_key)
        .offset(offset)
        .limit(limit)
    ).all()
