"""Idempotency keys: a client that never heard the answer may send the same request again."""

import hashlib
from typing import NamedTuple

from sqlalchemy.orm import Session

from web.core.database import upsert
from web.core.errors import ConflictError, UserError
from web.submissions.tables import KeyedRequest

MAX_KEY_LENGTH = 255


class RequestKey(NamedTuple):
    user_id: int
    key: str
    body_digest: str


def request_key(user_id: int, key: str, body: str) -> RequestKey:
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise UserError(f"An Idempotency-Key has 1 to {MAX_KEY_LENGTH} characters.")
    return RequestKey(user_id, key, hashlib.sha256(body.encode()).hexdigest())


def earlier_submission(db: Session, key: RequestKey) -> int | None:
    earlier = db.get(KeyedRequest, (key.user_id, key.key))
    if earlier and earlier.body_digest != key.body_digest:
        raise ConflictError("That Idempotency-Key was used for a different submission.")
    return earlier.submission_id if earlier else None


def claim_key(db: Session, key: RequestKey, submission_id: int) -> int | None:
    """Returns the submission of a twin request that got there first, if one did."""
    add = upsert(db, KeyedRequest).values(**key._asdict(), submission_id=submission_id)
    is_first = db.scalar(add.on_conflict_do_nothing().returning(KeyedRequest.submission_id))
    return None if is_first else earlier_submission(db, key)
