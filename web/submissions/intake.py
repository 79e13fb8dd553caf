"""Taking a submission."""

import logging
from collections.abc import Mapping

from sqlalchemy import insert
from sqlalchemy.orm import Session

from judge.protocol import LanguageOffer
from judge.source import BadSourceError, checked_source, language_of
from problems.model import Problem
from web.access.activity import Admission
from web.access.policy import Policy
from web.catalog.groups import store_running_all_tests
from web.catalog.languages import languages_for
from web.catalog.tables import ProblemRecord
from web.core.columns import utc_now
from web.core.errors import ForbiddenError, UserError
from web.core.rate_limits import RateLimit
from web.core.site import Site
from web.jobs.waker import wake_after_commit
from web.submissions.idempotency import RequestKey, claim_key
from web.submissions.tables import Judging, Submission
from web.submissions.turns import next_turn

SUBMISSIONS = RateLimit("submissions", 60, minutes=1)
MAX_FILE_NAME_LENGTH = 255

_ADD_SUBMISSION = insert(Submission).returning(Submission.__table__)
_ADD_JUDGING = insert(Judging)

log = logging.getLogger(__name__)


def submit(
    policy: Policy,
    site: Site,
    record: ProblemRecord,
    admission: Admission,
    *,
    language: str,
    source: bytes,
    file_name: str = "",
    key: RequestKey | None = None,
) -> int:
    """Returns the submission's id. An empty language means the file's."""
    received_at = utc_now()  # Before any wait for the disk or the database.
    db, user, file_name = policy.db, policy.user, _base_name(file_name)
    problem = site.manifest(record.version)
    language, source = checked_program(db, problem, language, source, file_name)
    if cause := policy.refusal(record.id, admission.purpose):
        raise ForbiddenError(cause)
    if not user.is_staff:
        SUBMISSIONS.check(db, user.id)  # Before the source takes room on the disk.
    digest = site.store.add(source)
    all_tests = store_running_all_tests(site.store, problem) if admission.runs_all_tests else None

    if not user.is_staff:
        SUBMISSIONS.spend(db, user.id)
    admission.check(received_at)
    turn = next_turn(db, user.id, admission.priority)
    connection = db.connection()
    submission = connection.execute(
        _ADD_SUBMISSION,
        {
            "user_id": user.id,
            "problem_id": record.id,
            "language": language,
            "source": digest,
            "file_name": file_name,
            "created_at": received_at,
            **admission.foreign_keys,
        },
    ).one()
    connection.execute(
        _ADD_JUDGING,
        {
            "submission_id": submission.id,
            "number": 1,
            "problem_version": record.version,
            "language": language,
            "priority": admission.priority,
            "turn": turn,
            "all_tests_version": all_tests,
        },
    )
    if key and (twin_id := claim_key(db, key, submission.id)):
        db.rollback()
        return twin_id
    policy.on_results_changed([submission])
    wake_after_commit(db, language)
    log.info("Submission %d: from %s, to %s.", submission.id, user.username, record.slug)
    return int(submission.id)


def checked_program(
    db: Session, problem: Problem, language: str, source: bytes, file_name: str
) -> tuple[str, bytes]:
    """The language and the source to judge. An empty language means the file's."""
    try:
        source = checked_source(source, file_name)
    except BadSourceError as error:
        raise UserError(str(error), field="source") from None
    return _choose_language(language, file_name, languages_for(db, problem)), source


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
    raise UserError(f"{cause} {choice}", field="language")
