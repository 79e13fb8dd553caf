"""What a view needs of the request in hand: the site, a database session and who is asking."""

from flask import current_app, g, request, session
from sqlalchemy.orm import Session

from judge.protocol import PREFIX as INTERNAL_PREFIX
from web.accounts.tables import TokenKind, User
from web.accounts.tokens import token_owner
from web.core.database import open_session
from web.core.errors import ForbiddenError, NotLoggedInError
from web.core.site import Site

API_PREFIX = "/api/v1"
LOGIN_KEY = "login"


def site() -> Site:
    current: Site = current_app.extensions["adjudge"]
    return current


def db() -> Session:
    if "db" not in g:
        g.db = open_session(site().engine)
    current: Session = g.db
    return current


def close_db(_error: BaseException | None) -> None:
    if current := g.pop("db", None):
        current.close()


def speaks_json() -> bool:
    return request.path.startswith(("/api/", f"{INTERNAL_PREFIX}/", "/healthz", "/metrics"))


def bearer_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def viewer() -> User | None:
    """The API goes by its token alone and pages by their cookie, so the API needs no CSRF check."""
    if "viewer" not in g:
        if speaks_json():
            secret, kind = bearer_token(), TokenKind.API
        else:
            secret, kind = session.get(LOGIN_KEY, ""), TokenKind.LOGIN
        g.viewer = token_owner(db(), secret, kind) if secret else None
    current: User | None = g.viewer
    return current


def require_user() -> User:
    if user := viewer():
        return user
    if bearer_token():
        raise NotLoggedInError("The token is unknown or revoked.")
    raise NotLoggedInError("This needs an API token, sent as Authorization: Bearer TOKEN.")


def require_staff() -> User:
    user = require_user()
    if not user.is_staff:
        raise ForbiddenError("This is for staff only.")
    return user


def require_admin() -> User:
    user = require_user()
    if not user.is_admin:
        raise ForbiddenError("This is for admins only.")
    return user
