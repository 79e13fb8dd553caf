"""Taking a submission."""

import logging
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import insert
from sqlalchemy.orm import Session

from judge.protocol import LanguageOffer
from judge.source import BadSourceError, check_source, language_of
from problems.model import Problem
from web.accounts.tables import User
from web.catalog.languages import languages_for
from web.catalog.tables import Listing
from web.columns import utc_now
from web.contests.changes import note_submissions
from web.courses.groups import store_thorough
from web.feedback.policy import Stake, refuse_probing
from web.rate_limits import RateLimit
from web.refusals import RefusalError
from web.site import Site
from web.submissions.retries import RequestKey, claim_key
from web.submissions.tables import Judging, Submission, Urgency
from web.submissions.turns import next_turn

SUBMISSIONS = RateLimit("submissions", 60, minutes=1)
MAX_FILE_NAME_LENGTH = 255

_ADD_SUBMISSION = insert(Submission).returning(Submission.id)
_ADD_JUDGING = insert(Judging)

log = logging.getLogger(__name__)


class Venue(NamedTuple):
    """What a submission is made for. With nothing set, it is practice."""

    stake: Stake = Stake.NOTHING
    contest_id: int | None = None
    participant_id: int | None = None
    task_id: int | None = None
    # Given the time of receipt, inside the transaction that adds the submission. It may refuse.
    admit: Callable[[datetime], None] = lambda _received_at: None

    @property
    def urgency(self) -> Urgency:
        is_competing = self.contest_id is not None and self.stake is not Stake.NOTHING
        return Urgency.CONTEST if is_competing else Urgency.ORDINARY


PRACTICE = Venue()


def submit(
    db: Session,
    site: Site,
    user: User,
    listing: Listing,
    *,
    language: str,
    source: bytes,
    file_name: str = "",
    venue: Venue = PRACTICE,
    key: RequestKey | None = None,
) -> int:
    """Returns the submission's id once it is safe on disk. An empty language means the file's."""
    received_at = utc_now()  # Before any wait for the disk or the database.
    file_name = _base_name(file_name)
    problem = site.manifest(listing.version)
    language = checked_language(db, problem, language, source, file_name)
    refuse_probing(db, user, listing, venue.stake)
    if not user.is_staff:
        SUBMISSIONS.check(db, user.id)  # Before the source takes room on the disk.
    digest = site.store.add(source)
    thorough_version = store_thorough(site.store, problem) if venue.task_id else None

    if not user.is_staff:
        SUBMISSIONS.spend(db, user.id)
    venue.admit(received_at)
    turn = next_turn(db, user.id, venue.urgency)
    connection = db.connection()
    submission_id = connection.execute(
        _ADD_SUBMISSION,
        {
            "user_id": user.id,
            "problem_id": listing.id,
            "language": language,
            "source": digest,
            "file_name": file_name,
            "created_at": received_at,
            "contest_id": venue.contest_id,
            "participant_id": venue.participant_id,
            "task_id": venue.task_id,
        },
    ).scalar_one()
    connection.execute(
        _ADD_JUDGING,
        {
            "submission_id": submission_id,
            "number": 1,
            "problem_version": listing.version,
            "language": language,
            "urgency": venue.urgency,
            "turn": turn,
            "thorough_version": thorough_version,
        },
    )
    if key and (twin_id := claim_key(db, key, submission_id)):
        db.rollback()
        return twin_id
    if venue.participant_id:
        note_submissions(db, [(venue.contest_id, submission_id)])
    db.commit()
    site.waker.wake(language)
    log.info("Submission %d: from %s, to %s.", submission_id, user.username, listing.slug)
    return submission_id


def checked_language(
    db: Session, problem: Problem, language: str, source: bytes, file_name: str
) -> str:
    """Refuses what is no source in a language on offer. An empty language means the file's."""
    try:
        check_source(source, file_name)
    except BadSourceError as error:
        raise RefusalError(str(error), field="source") from None
    return _choose_language(language, file_name, languages_for(db, problem))


def _base_name(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2][-MAX_FILE_NAME_LENGTH:]
    return "".join(filter(str.isprintable, name))


def _choose_language(asked: str, file_name: str, offers: Mapping[str, LanguageOffer]) -> str:
    extensions = {offer.id: offer.extensions for offer in offers.values()}
    language = asked or language_of(file_name, extensions)
    if language is not None and language in offers:
        return language
    if asked:
        cause = f"The language {asked[:40]} is unknown here, or not allowed for this problem."
    elif file_name:
        cause = f"The name {file_name} does not tell the language, or not one for this problem."
    else:
        cause = "No language is given."
    choice = f"Choose one of: {', '.join(offers)}." if offers else "No worker has one that is."
    raise RefusalError(f"{cause} {choice}", field="language")
