"""Every route, as every kind of person. A route missing from the table fails."""

import hashlib

import pytest

from judge.protocol import PREFIX
from problems.model import Statement
from tests.web.harness import PASSWORD, Worker
from web.authoring.changes import propose

ANYONE = {"visitor", "stranger", "owner", "staff", "admin"}
USERS = ANYONE - {"visitor"}
READERS = {"owner", "staff", "admin"}
STAFF = {"staff", "admin"}
ADMIN = {"admin"}

WHO_MAY = {
    "GET /": ANYONE,
    "GET /healthz": ANYONE,
    "GET /leaderboard": ANYONE,
    "GET /languages": ANYONE,
    "GET /docs/api": ANYONE,
    "GET /login": ANYONE,
    "POST /login": ANYONE,
    "GET /register": ANYONE,
    "POST /register": ANYONE,
    "POST /logout": ANYONE,
    "GET /account": USERS,
    "POST /account/password": USERS,
    "POST /account/tokens": USERS,
    "POST /account/tokens/0/revoke": USERS,
    "GET /problems/": ANYONE,
    "GET /problems/sum": ANYONE,
    "POST /problems/sum": USERS,
    "GET /problems/sum/statement.pdf": ANYONE,
    "GET /problems/sum/files/a.png": ANYONE,
    "GET /problems/sum/attachments/a.png": ANYONE,
    "GET /problems/sum/samples/1/input": ANYONE,
    "GET /problems/sum/rejudge": STAFF,
    "POST /problems/sum/rejudge": STAFF,
    "GET /problems/sum/edit": STAFF,
    "POST /problems/sum/edit": STAFF,
    "GET /problems/sum/bench": STAFF,
    "POST /problems/sum/bench": STAFF,
    "GET /problems/sum/versions": STAFF,
    "POST /problems/sum/versions/1/restore": STAFF,
    "POST /problems/sum/publish": STAFF,
    "POST /problems/sum/unpublish": STAFF,
    "GET /problems/sum/package.zip": STAFF,
    "GET /staff/problems/new": STAFF,
    "POST /staff/problems/new": STAFF,
    "GET /staff/problems/import": STAFF,
    "POST /staff/problems/import": STAFF,
    "POST /staff/preview": STAFF,
    f"GET /staff/files/{hashlib.sha256(b'picture').hexdigest()}/a.png": STAFF,
    "GET /staff/changes": STAFF,
    "GET /staff/changes/{change}": STAFF,
    "POST /staff/changes/{change}": STAFF,
    "GET /submissions": USERS,
    "GET /submissions/{submission}": READERS,
    "GET /submissions/{submission}/result": READERS,
    "GET /submissions/{submission}/source": READERS,
    "POST /submissions/{submission}/rejudge": STAFF,
    "GET /staff/workers": STAFF,
    "GET /staff/users": STAFF,
    "GET /staff/users/{user}": ADMIN,
    "POST /staff/users/{user}/role": ADMIN,
    "POST /staff/users/{user}/password": ADMIN,
    "GET /api/v1/openapi.json": ANYONE,
    "GET /api/v1/problems": ANYONE,
    "GET /api/v1/leaderboard": ANYONE,
    "POST /api/v1/tokens": ANYONE,
    "POST /api/v1/users": ADMIN,
    "POST /api/v1/submissions": USERS,
    "GET /api/v1/submissions/{submission}": READERS,
}
WORKER_ROUTES = [
    f"POST {PREFIX}/workers",
    f"POST {PREFIX}/claims",
    f"GET {PREFIX}/files/{'0' * 64}",
    f"POST {PREFIX}/judgings/1/heartbeat",
    f"POST {PREFIX}/judgings/1/report",
    f"POST {PREFIX}/judgings/1/release",
    f"PUT {PREFIX}/files/{'0' * 64}",
    f"POST {PREFIX}/chores/claims",
    f"POST {PREFIX}/chores/1/heartbeat",
    f"POST {PREFIX}/chores/1/report",
    f"POST {PREFIX}/chores/1/release",
]


def test_the_table_has_every_route(app):
    routes = app.url_map.bind("localhost")
    listed = set()
    for route in [*WHO_MAY, *WORKER_ROUTES]:
        method, path = route.format(submission=1, user=1, change=1).split()
        listed.add((method, routes.match(path, method)[0]))
    assert listed == {
        (method, rule.endpoint)
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }


@pytest.mark.parametrize("route", WHO_MAY)
def test_only_those_in_the_table_get_in(web, ada, staff, admin, route):
    files = {"a.png": web.site.store.add(b"picture")}
    statement = Statement(format="pdf", source=web.site.store.add(b"%PDF-"), files=files)
    web.add_problem(statement=statement, attachments=files)
    target = web.person("target")
    with web.db() as db:
        change = propose(db, web.site, staff.user, web.manifest("new"), replaces=None, origin="")
    method, path = route.format(
        submission=ada.submit(), user=target.user.id, change=change.id
    ).split()
    people = {"owner": ada, "staff": staff, "admin": admin}
    people |= {"visitor": web.visitor, "stranger": web.person("eve")}
    admitted = set()
    for kind, person in people.items():
        if path.startswith("/api/"):
            response = person.api(path.removeprefix("/api/v1/"), {} if method == "POST" else None)
        elif method == "POST":
            response = person.post(path, username="target", password=PASSWORD)
        else:
            response = person.get(path, buffered=True)
        assert response.status_code < 500
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        is_sent_to_login = response.headers.get("Location", "").startswith("/login")
        if response.status_code not in (401, 403, 404) and not is_sent_to_login:
            admitted.add(kind)
    assert admitted == WHO_MAY[route]


@pytest.mark.parametrize("route", WORKER_ROUTES)
def test_worker_routes_need_the_worker_token(web, admin, route):
    method, path = route.split()
    for token in ("", "wrong", "é", admin.token):
        headers = {"Authorization": f"Bearer {token}"}
        assert admin.browser.open(path, method=method, headers=headers).status_code == 401


def test_each_kind_of_secret_opens_only_its_own_door(web, ada):
    with ada.browser.session_transaction() as cookie:
        login = cookie["login"]
    route = f"/api/v1/submissions/{ada.submit()}"
    for headers in ({}, Worker(web.app).headers, {"Authorization": f"Bearer {login}"}):
        assert ada.get(route, headers=headers).status_code == 401
    as_token = {"Authorization": f"Bearer {ada.token}"}
    assert web.visitor.get("/account", headers=as_token).status_code == 303


@pytest.mark.parametrize(
    "route", [each for each in WHO_MAY if each.startswith("POST") and "/api/" not in each]
)
def test_every_form_needs_its_csrf_token(admin, route):
    response = admin.browser.post(route.format(submission=1, user=1, change=1).split()[1])
    assert response.status_code == 400
    assert "out of date" in response.text
