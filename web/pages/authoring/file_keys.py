"""How an editor's form names a stored file.

The store holds every problem's secrets and every student's work. So a lecturer cannot name a file
by its digest alone, as staff can, but only by a key that a page has given them.
"""

import re

from flask import current_app
from itsdangerous import BadSignature, Signer

from web.core.errors import UserError
from web.http.context import require_user, site


def file_key(digest: str) -> str:
    return digest if require_user().is_staff else _signer().sign(digest).decode()


def find_digest(key: str) -> str | None:
    try:
        digest = (
            key.partition(".")[0] if require_user().is_staff else _signer().unsign(key).decode()
        )
    except BadSignature:
        return None
    return digest if re.fullmatch("[0-9a-f]{64}", digest) and digest in site().store else None


def digest_of(key: str) -> str:
    if digest := find_digest(key):
        return digest
    raise UserError("The form names a file that the site does not have. Open it again.")


def _signer() -> Signer:
    return Signer(current_app.config["SECRET_KEY"], f"stored files of user {require_user().id}")
