"""Who may use each CLICS route of a running contest."""

from tests.web.contests.routes import ANYONE, STAFF

WHO_MAY = {
    "GET /api/v1/": ANYONE,
    "GET /api/v1/contests": ANYONE,
    "GET /api/v1/contests/cup": ANYONE,
    "GET /api/v1/contests/cup/access": ANYONE,
    "GET /api/v1/contests/cup/state": ANYONE,
    "GET /api/v1/contests/cup/scoreboard": ANYONE,
    "GET /api/v1/contests/cup/event-feed": ANYONE,
    "GET /api/v1/contests/cup/teams": ANYONE,
    "GET /api/v1/contests/cup/teams/ada": ANYONE,
    "GET /api/v1/contests/cup/submissions/0/files": set(),  # There is no such submission.
    "GET /contests/cup/staff/ghosts": STAFF,
    "POST /contests/cup/staff/ghosts": STAFF,
    "POST /contests/cup/staff/ghosts/remove": STAFF,
}
