"""Who is reading the CLICS API. Its tools send HTTP Basic, and ours a token."""

from collections.abc import Callable

from flask import request

from web.accounts.tables import TokenKind, User
from web.accounts.tokens import token_owner
from web.accounts.users import authenticate
from web.core.database import open_session
from web.core.errors import NotLoggedInError, UserError
from web.http.context import bearer_token, db, require_user, site

_TRUTHS = {"true": True, "1": True, "": True, "false": False, "0": False}


def reader() -> User | None:
    """Wrong credentials are refused, lest a frozen board be taken for the true one."""
    if "Authorization" not in request.headers:
        return None
    if bearer_token():
        return require_user()
    given = request.authorization
    if given is None or given.type != "basic":
        raise NotLoggedInError("Send a username and password by HTTP Basic, or a Bearer token.")
    username, password = given.username or "", given.password or ""
    return token_owner(db(), password, TokenKind.API) or authenticate(db(), username, password)


def sees_all(user: User | None) -> bool:
    return not flag("public", default=False) and user is not None and user.is_staff


def flag(name: str, *, default: bool) -> bool:
    text = request.args.get(name, str(default)).lower()
    if text not in _TRUTHS:
        raise UserError(f"{name} must be true or false.")
    return _TRUTHS[text]


def staff_check(user: User) -> Callable[[], bool]:
    """Says later, outside the request, whether its credentials would still open what they did."""
    engine, password_hash = site().engine, user.password_hash
    secret = bearer_token() or (request.authorization and request.authorization.password) or ""
    is_token = token_owner(db(), secret, TokenKind.API) is not None

    def is_still_staff() -> bool:
        with open_session(engine) as db:
            found = token_owner(db, secret, TokenKind.API) if is_token else db.get(User, user.id)
            return found is not None and found.is_staff and found.password_hash == password_hash

    return is_still_staff
