"""Puts the features together."""

from flask import Flask, Response, request
from flask_wtf import CSRFProtect
from werkzeug.routing import IntegerConverter

from web.accounts import api as accounts_api
from web.accounts.tokens import LOGIN_LIFETIME
from web.api import description
from web.catalog import api as catalog_api
from web.context import API_PREFIX, close_db, db, site, speaks_json
from web.errors import handle_errors
from web.leaderboard import api as leaderboard_api
from web.secrets import cookie_key
from web.settings import Settings
from web.site import Site
from web.submissions import api as submissions_api
from web.workers import internal_api
from web.workers.roster import known_workers

# Room for the largest source with every byte escaped, and for a refused one to be handed back.
MAX_REQUEST_BYTES = 4 << 20
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


class RowIdConverter(IntegerConverter):
    regex = "[0-9]{1,9}"  # A longer number would overflow in the database.


def create_app(settings: Settings) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["adjudge"] = Site(settings)
    app.config.update(
        SECRET_KEY=cookie_key(settings),
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
        PERMANENT_SESSION_LIFETIME=LOGIN_LIFETIME,
        SESSION_COOKIE_NAME="adjudge",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,  # A solution may take hours to write.
        WTF_CSRF_SSL_STRICT=False,
    )
    app.url_map.converters["int"] = RowIdConverter
    csrf = CSRFProtect(app)

    @app.before_request
    def check_forms() -> None:
        if request.url_rule and not speaks_json():
            csrf.protect()

    app.after_request(_add_safety_headers)
    app.teardown_appcontext(close_db)
    handle_errors(app)

    app.add_url_rule("/healthz", "health", _health)
    app.register_blueprint(internal_api.blueprint)
    app.register_blueprint(description.blueprint)
    for api in (accounts_api, catalog_api, submissions_api, leaderboard_api):
        app.register_blueprint(api.blueprint, url_prefix=API_PREFIX)
    return app


def _health() -> tuple[dict[str, str], int]:
    if not known_workers(db()) and site().settings.awaits_worker:
        return {"error": "No worker has reported yet."}, 503
    return {"status": "ok"}, 200


def _add_safety_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    return response
