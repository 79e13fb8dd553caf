"""Puts the features together."""

from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface
from flask_wtf import CSRFProtect
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import IntegerConverter

from web.accounts.tokens import LOGIN_LIFETIME
from web.api import accounts as accounts_api
from web.api import contests as contests_api
from web.api import leaderboard as leaderboard_api
from web.api import openapi as description
from web.api import problems as catalog_api
from web.api import submissions as submissions_api
from web.api.clics import routes as clics_api
from web.core.secrets import cookie_key
from web.core.settings import Settings
from web.core.site import Site
from web.http.context import API_PREFIX, close_db, db, site, speaks_json
from web.http.errors import handle_errors
from web.http.security_headers import add_safety_headers
from web.jobs.workers import known_workers
from web.pages.accounts import staff_views as accounts_staff_views
from web.pages.accounts import views as accounts_views
from web.pages.audit import views as audit_views
from web.pages.authoring import change_views, editor_views, version_views
from web.pages.catalog import file_views as catalog_file_views
from web.pages.catalog import views as catalog_views
from web.pages.contests import ghost_views, submission_views
from web.pages.contests import participant_views as people_views
from web.pages.contests import scoreboard_views as board_views
from web.pages.contests import staff_views as coach_views
from web.pages.contests import views as contests_views
from web.pages.courses.blueprints import COURSE_VIEWS
from web.pages.courses.uploads import allow_course_files
from web.pages.feedback import views as feedback_views
from web.pages.helpers import equip_for_pages
from web.pages.leaderboard import views as leaderboard_views
from web.pages.submissions import views as submissions_views
from web.pages.uploads import UploadRequest, allow_large_files
from web.pages.workers import views as workers_views
from web.worker_api import routes as internal_api

# Room for the largest source with every byte escaped, and for a refused one to be handed back.
MAX_REQUEST_BYTES = 4 << 20


class RowIdConverter(IntegerConverter):
    regex = "[0-9]{1,9}"  # A longer number would overflow in the database.


class CookieSessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def create_app(settings: Settings) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder="pages/templates")
    app.extensions["adjudge"] = Site(settings)
    app.config.update(
        SECRET_KEY=cookie_key(settings),
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
        PERMANENT_SESSION_LIFETIME=LOGIN_LIFETIME,
        SESSION_COOKIE_NAME="adjudge",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,  # A solution may take hours to write.
        WTF_CSRF_SSL_STRICT=False,
    )
    app.session_interface = CookieSessions()
    app.url_map.converters["int"] = RowIdConverter
    app.request_class = UploadRequest
    app.before_request(allow_large_files)
    app.before_request(allow_course_files)
    csrf = CSRFProtect(app)

    @app.before_request
    def check_forms() -> None:
        if request.url_rule and not speaks_json():
            csrf.protect()

    app.after_request(add_safety_headers)
    app.teardown_appcontext(close_db)
    handle_errors(app)
    equip_for_pages(app)
    if count := settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=count, x_proto=1)  # type: ignore[method-assign]

    app.add_url_rule("/healthz", "health", _health)
    for views in (
        accounts_views,
        accounts_staff_views,
        catalog_views,
        catalog_file_views,
        change_views,
        editor_views,
        version_views,
        submissions_views,
        feedback_views,
        contests_views,
        board_views,
        coach_views,
        people_views,
        ghost_views,
        submission_views,
        *COURSE_VIEWS,
        audit_views,
        leaderboard_views,
        workers_views,
        description,
        internal_api,
    ):
        app.register_blueprint(views.blueprint)
    for api in (accounts_api, catalog_api, submissions_api, contests_api, leaderboard_api):
        app.register_blueprint(api.blueprint, url_prefix=API_PREFIX)
    app.register_blueprint(clics_api.blueprint, url_prefix=API_PREFIX)
    return app


def _health() -> tuple[dict[str, str], int]:
    if not known_workers(db()) and site().settings.awaits_worker:
        return {"error": "No worker has reported yet."}, 503
    return {"status": "ok"}, 200
