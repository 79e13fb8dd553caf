"""The gradebook's page and its export, for a large class against a small one."""

import random
from datetime import timedelta
from decimal import Decimal
from functools import partial
from itertools import product
from pathlib import Path

from flask.testing import FlaskClient
from sqlalchemy import insert
from sqlalchemy.orm import Session

import migrations
from bench.timing import Row, median_ms
from checkers.outcome import Verdict
from judge.machine import Machine
from web.accounts.people.identity import Identity
from web.accounts.tables import Role, User
from web.accounts.tokens import start_login
from web.accounts.users import add_user
from web.app import create_app
from web.catalog.groups import GroupScore
from web.catalog.tables import ProblemRecord
from web.core.columns import utc_now
from web.core.database import open_session
from web.core.settings import Settings
from web.courses.grading.rules import Counting, Credit, Reveal
from web.courses.roster.people import unclaimed_accounts
from web.courses.tables import (
    Adjustment,
    Assignment,
    AssignmentProblem,
    Course,
    Enrolment,
    Extension,
)
from web.http.context import LOGIN_KEY
from web.jobs.queue import State
from web.submissions.tables import Judging, Submission

SMALL, LARGE = 40, 400
ASSIGNMENTS, PROBLEMS, ATTEMPTS = 12, 2, 3
PAGES = {"Gradebook": "gradebook", "Canvas export": "marks.csv?for=canvas"}


def gradebook(_machine: Machine, folder: Path) -> list[Row]:
    lecturers = {size: _site_with_class(folder / f"class-{size}", size) for size in (SMALL, LARGE)}

    def fetch(size: int, page: str, times: int = 1) -> None:
        for _ in range(times):
            response = lecturers[size].get(f"/courses/term/{page}")
            assert response.text.count("Student no. ") == size, response.status

    rows = []
    for name, page in PAGES.items():
        fetch(SMALL, page)
        fetch(LARGE, page)
        # Turns of equal length meet the same pauses, the garbage collector's among them.
        times = LARGE // SMALL
        ways = {"large": partial(fetch, LARGE, page), "small": partial(fetch, SMALL, page, times)}
        ms = median_ms(5, ways)
        work = f"{name}, {LARGE} students against {SMALL}"
        rows.append(Row(work, ms["large"], ms["small"] / times, "ms", 12))
    return rows


def _site_with_class(data_dir: Path, size: int) -> FlaskClient:
    app = create_app(Settings(data_dir=data_dir, database_url=None, broker_url=None))
    engine = app.extensions["adjudge"].engine
    migrations.upgrade(engine)
    client = app.test_client()
    with open_session(engine) as db, client.session_transaction() as cookie:
        admin = add_user(db, "admin", "unused", Role.ADMIN)
        _fill_term(db, admin, size)
        cookie[LOGIN_KEY] = start_login(db, admin)
        db.commit()
    return client


def _fill_term(db: Session, admin: User, size: int) -> None:
    chance = random.Random(size)
    course = Course(slug="term", name="Term", zone_name="America/New_York", grace_days=5)
    db.add(course)
    identities = [Identity(f"Student no. {n}", f"{n:07}") for n in range(size)]
    students = [
        Enrolment(course_id=course.id, user_id=user.id, **identity._asdict())
        for identity, user in zip(identities, unclaimed_accounts(db, identities), strict=True)
    ]
    db.add_all(students)
    submissions: list[dict[str, object]] = []
    judgings = []
    for week in range(ASSIGNMENTS):
        assignment, tasks = _add_assignment(db, course, week)
        for student in chance.sample(students, size // 20):
            theirs = {"assignment_id": assignment.id, "enrolment_id": student.id}
            later = assignment.due_at + timedelta(days=2)
            db.add(Extension(extended_to=later, extra_attempts=0, is_excused=False, **theirs))
            db.add(Adjustment(points=Decimal(2), reason="Style", author_id=admin.id, **theirs))
        for student, task, _ in product(students, tasks, range(ATTEMPTS)):
            number = len(submissions) + 1
            at = assignment.due_at + timedelta(hours=chance.uniform(-150, 50))
            where = {"assignment_problem_id": task.id, "problem_id": task.problem_id}
            submissions.append({"id": number, "created_at": at, "user_id": student.user_id} | where)
            scores = [GroupScore(n, Decimal(chance.randint(0, 7)), Decimal(7)) for n in "abc"]
            judgings.append({"submission_id": number, "group_scores": tuple(scores)})
    db.execute(insert(Submission).values(language="c", source="", file_name=""), submissions)
    judged = {"state": State.DONE, "verdict": Verdict.WA, "problem_version": ""}
    db.execute(insert(Judging).values(number=1, language="c", **judged), judgings)
    db.commit()


def _add_assignment(
    db: Session, course: Course, week: int
) -> tuple[Assignment, list[AssignmentProblem]]:
    due_at = utc_now() - timedelta(weeks=ASSIGNMENTS - week)
    assignment = Assignment(
        course_id=course.id,
        title=f"Week {week + 1}",
        notes="",
        opens_at=due_at - timedelta(days=7),
        due_at=due_at,
        closes_at=due_at + timedelta(days=3),
        penalty_percent=Decimal(10),
        counting=Counting.BEST,
    )
    listings = [
        ProblemRecord(slug=f"p{week}-{n}", title="", version="", published=False)
        for n in range(PROBLEMS)
    ]
    db.add_all([assignment, *listings])
    db.flush()
    tasks = [
        AssignmentProblem(
            assignment_id=assignment.id,
            problem_id=listing.id,
            position=position,
            points=Decimal(50),
            credit=Credit.TEST,
            weights={"a": "20", "b": "30", "c": "50"},
            reveals={},
            reveal=Reveal.ALWAYS,
            starter="",
            shares_secrets=True,
        )
        for position, listing in enumerate(listings)
    ]
    db.add_all(tasks)
    db.flush()
    return assignment, tasks
