"""Who may use each route of a running contest that is by invitation."""

ANYONE = {"visitor", "stranger", "member", "staff"}
USERS = ANYONE - {"visitor"}
INSIDERS = {"member", "staff"}
STAFF = {"staff"}

WHO_MAY = {
    "GET /contests": ANYONE,
    "GET /contests/cup": ANYONE,
    "GET /contests/cup/news": ANYONE,
    "GET /contests/cup/board": ANYONE,
    "GET /contests/cup/board.csv": ANYONE,
    "GET /contests/cup/board/rows": ANYONE,
    "GET /contests/cup/board/own": ANYONE,
    "GET /contests/cup/board/chart": ANYONE,
    "GET /contests/cup/board/reveal": set(),  # Until it is over.
    "GET /contests/cup/board/reveal/steps": set(),
    "GET /contests/cup/clarifications": ANYONE,
    "POST /contests/cup/clarifications": {"member"},
    "POST /contests/cup/join": INSIDERS,
    "POST /contests/cup/virtual": USERS,
    "GET /contests/cup/problems/sum": INSIDERS,
    "POST /contests/cup/problems/sum": INSIDERS,
    "GET /contests/cup/submissions": USERS,
    "GET /staff/contests/new": STAFF,
    "POST /staff/contests/new": STAFF,
    "GET /staff/log": STAFF,
    "GET /contests/cup/staff": STAFF,
    "GET /contests/cup/staff/settings": STAFF,
    "POST /contests/cup/staff/settings": STAFF,
    "POST /contests/cup/staff/delete": STAFF,
    "POST /contests/cup/staff/start": STAFF,
    "POST /contests/cup/staff/extend": STAFF,
    "POST /contests/cup/staff/thaw": STAFF,
    "POST /contests/cup/staff/finalise": STAFF,
    "POST /contests/cup/staff/reopen": STAFF,
    "POST /contests/cup/staff/announcements": STAFF,
    "POST /contests/cup/staff/answers/{clarification}": STAFF,
    "GET /contests/cup/staff/log": STAFF,
    "GET /contests/cup/staff/people": STAFF,
    "POST /contests/cup/staff/people": STAFF,
    "POST /contests/cup/staff/people/preview": STAFF,
    "POST /contests/cup/staff/people/slips": STAFF,
    "GET /contests/cup/staff/people/{participant}": STAFF,
    "POST /contests/cup/staff/people/{participant}/reinstate": STAFF,
    "POST /contests/cup/staff/submissions/{submission}/ignore": STAFF,
    "GET /contests/cup/staff/rejudges": STAFF,
    "POST /contests/cup/staff/rejudges": STAFF,
    "GET /contests/cup/staff/rejudges/{rejudging}": STAFF,
    "POST /contests/cup/staff/rejudges/{rejudging}/cancel": STAFF,
    "POST /api/v1/contests": STAFF,
    "POST /api/v1/contests/cup/participants": INSIDERS,
}
