"""Who may use each route of a course. `rival` lectures another, and `staff` made this one."""

ANYONE = {"visitor", "rival", "staff", "dropped", "student", "assistant", "lecturer", "admin"}
USERS = ANYONE - {"visitor"}
LECTURERS = {"lecturer", "admin"}
TEACHERS = LECTURERS | {"assistant"}
MEMBERS = TEACHERS | {"student"}

_WEEK = "/courses/cs1/assignments/{assignment}"
WHO_MAY = {
    "GET /courses": USERS,
    "GET /staff/courses/new": {"staff", "admin"},
    "POST /staff/courses/new": {"staff", "admin"},
    "POST /staff/users/{user}/link": {"staff", "admin"},
    "GET /password/{code}": ANYONE,
    "GET /courses/cs1": MEMBERS,
    "GET /courses/cs1/settings": LECTURERS,
    "POST /courses/cs1/settings": LECTURERS,
    "GET /courses/cs1/people": TEACHERS,
    "POST /courses/cs1/people": LECTURERS,
    "POST /courses/cs1/people/code": LECTURERS,
    "GET /courses/cs1/people/roster": LECTURERS,
    "POST /courses/cs1/people/roster": LECTURERS,
    "POST /courses/cs1/people/links": LECTURERS,
    "GET /courses/cs1/people/{listed}": TEACHERS,
    "POST /courses/cs1/people/{listed}": LECTURERS,
    "POST /courses/cs1/people/{listed}/link": LECTURERS,
    "POST /courses/cs1/people/{listed}/detach": LECTURERS,
    "GET /courses/cs1/problems": LECTURERS,
    "POST /courses/cs1/problems": LECTURERS,
    "GET /courses/cs1/problems/cs1-own": LECTURERS,
    "GET /courses/cs1/gradebook": TEACHERS,
    "GET /courses/cs1/export": LECTURERS,
    "POST /courses/cs1/export": LECTURERS,
    "GET /courses/cs1/marks.csv": LECTURERS,
    "GET /courses/cs1/assignments/new": LECTURERS,
    "POST /courses/cs1/assignments/new": LECTURERS,
    f"GET {_WEEK}": MEMBERS,
    f"GET {_WEEK}/settings": LECTURERS,
    f"POST {_WEEK}/settings": LECTURERS,
    f"POST {_WEEK}/delete": LECTURERS,
    f"POST {_WEEK}/release": LECTURERS,
    f"GET {_WEEK}/problems/lab": MEMBERS,
    f"POST {_WEEK}/problems/lab": MEMBERS,
    f"GET {_WEEK}/similarity": TEACHERS,
    f"POST {_WEEK}/regrades": LECTURERS,
    f"GET {_WEEK}/regrades/{{regrade}}": LECTURERS,
    f"POST {_WEEK}/regrades/{{regrade}}": LECTURERS,
    f"GET {_WEEK}/students/{{student}}": TEACHERS,
    f"POST {_WEEK}/students/{{student}}/terms": LECTURERS,
    f"POST {_WEEK}/students/{{student}}/adjustments": TEACHERS,
    f"POST {_WEEK}/students/{{student}}/adjustments/1/withdraw": TEACHERS,
    "POST /courses/cs1/submissions/{submission}/comments": TEACHERS,
    "POST /courses/cs1/submissions/{submission}/comments/1/withdraw": TEACHERS,
    "POST /courses/cs1/submissions/{submission}/discard": LECTURERS,
    "GET /submissions/{submission}": MEMBERS | {"staff"},
    "GET /submissions/{submission}/result": MEMBERS | {"staff"},
    "GET /submissions/{submission}/source": MEMBERS | {"staff"},
    "GET /api/v1/submissions/{submission}": MEMBERS | {"staff"},
    # These need a right code, and are tried with one in test_accounts.py.
    "POST /courses": set(),
    "POST /password/wrong": set(),
    "POST /password/wrong/join": set(),
}
