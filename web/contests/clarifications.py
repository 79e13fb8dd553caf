"""Announcements, and questions with their answers."""

from typing import NamedTuple

from sqlalchemy import Boolean, and_, bindparam, func, or_, select
from sqlalchemy.orm import Session

from web.accounts.tables import User
from web.contests.participation import Seat, find_slot
from web.contests.problems import Slot, slots_of
from web.contests.tables import Contest, Notice, Participant
from web.core.columns import utc_now
from web.core.errors import ForbiddenError, NotFoundError
from web.core.names import checked_text
from web.core.rate_limits import RateLimit
from web.stats.audit_log import record

QUESTIONS = RateLimit("questions", 20, minutes=10)
MAX_SHOWN_NOTICES = 500

# Built once, since every open page asks. `_rights_of` gives the parameters.
_IS_SHOWN = and_(
    Notice.contest_id == bindparam("contest_id"),
    or_(
        bindparam("is_staff", type_=Boolean),
        Notice.participant_id == bindparam("official_id"),
        Notice.participant_id == bindparam("virtual_id"),
        and_(Notice.is_public, bindparam("is_admitted", type_=Boolean)),
    ),
    or_(Notice.problem_id.is_(None), bindparam("reads_problems", type_=Boolean)),
)
_LATEST = (
    select(Notice, func.count().over())
    .where(_IS_SHOWN, Notice.answered_at.is_not(None))
    .order_by(Notice.answered_at.desc())
    .limit(1)
)


class ShownNotice(NamedTuple):
    notice: Notice
    slot: Slot | None
    asker: str | None  # Only staff learn who asked.


def announce(db: Session, user: User, seat: Seat, text: str, problem_slug: str = "") -> None:
    text = checked_text(text, "the announcement", "announcement")
    db.add(
        Notice(
            contest_id=seat.contest.id,
            problem_id=_problem_id(db, seat, problem_slug),
            answer=text,
            is_public=True,
            answered_at=utc_now(),
        )
    )
    record(db, user, f"Announced: “{text}”", seat.contest.id)
    db.commit()


def ask(db: Session, user: User, seat: Seat, text: str, problem_slug: str = "") -> None:
    if seat.participant is None:
        raise ForbiddenError("Join the contest to ask a question.")
    notice = Notice(
        contest_id=seat.contest.id,
        participant_id=seat.participant.id,
        problem_id=_problem_id(db, seat, problem_slug),
        question=checked_text(text, "your question", "question"),
    )
    QUESTIONS.spend(db, user.id)
    db.add(notice)
    db.commit()


def answer(
    db: Session, user: User, contest: Contest, notice_id: int, text: str, *, is_public: bool
) -> None:
    notice = db.get(Notice, notice_id)
    if notice is None or notice.contest_id != contest.id or not notice.question:
        raise NotFoundError("There is no such question.")
    notice.answer = checked_text(text, "the answer", f"answer-{notice_id}")
    notice.is_public, notice.answered_at = is_public, utc_now()
    audience = "to everyone" if is_public else "privately"
    record(db, user, f"Answered question {notice_id} {audience}: “{notice.answer}”", contest.id)
    db.commit()


def read_notices(db: Session, seat: Seat) -> list[ShownNotice]:
    """Open questions first, then the latest answered."""
    slots = {slot.listing.id: slot for slot in slots_of(db, seat.contest)}
    rows = db.execute(
        select(Notice, Participant.name)
        .outerjoin(Participant)
        .where(_IS_SHOWN)
        .order_by(Notice.answered_at.desc().nulls_first(), Notice.id)
        .limit(MAX_SHOWN_NOTICES),
        _rights_of(seat),
    )
    return [
        ShownNotice(notice, slots.get(notice.problem_id or 0), name if seat.is_staff else None)
        for notice, name in rows
    ]


def latest_answer(db: Session, seat: Seat) -> tuple[Notice, int] | None:
    """With how many there are in all."""
    row = db.execute(_LATEST, _rights_of(seat)).first()
    return (row[0], row[1]) if row else None


def count_open_questions(db: Session, contest: Contest) -> int:
    is_open = (Notice.contest_id == contest.id, Notice.answered_at.is_(None))
    return db.scalar(select(func.count()).where(*is_open)) or 0


def _rights_of(seat: Seat) -> dict[str, object]:
    official, virtual = (each.id if each else None for each in (seat.official, seat.virtual))
    return {
        "contest_id": seat.contest.id,
        "official_id": official,
        "virtual_id": virtual,
        "is_staff": seat.is_staff,
        "is_admitted": seat.is_admitted,
        "reads_problems": seat.reads_problems,
    }


def _problem_id(db: Session, seat: Seat, slug: str) -> int | None:
    return find_slot(db, seat, slug).listing.id if slug else None
