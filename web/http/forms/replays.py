"""A form that is sent twice acts once, and gets the first response both times.

Each form carries a random key. The record's name and the key that encrypts its response both come
from that key and from what was sent. Neither of those is stored, so the database alone cannot give
away the passwords on a recorded page.
"""

import base64
import hashlib
import hmac
import json
import zlib
from dataclasses import dataclass
from datetime import timedelta
from io import BufferedIOBase
from typing import cast

from cryptography.fernet import Fernet
from flask import Response, current_app, flash, g, request, session
from flask.json.tag import TaggedJSONSerializer
from werkzeug.datastructures import FileStorage

from judge.wording import utc_time
from web.accounts.tables import TokenKind
from web.accounts.tokens import token_owner
from web.core.columns import utc_now
from web.core.database import has_written
from web.core.errors import ConflictError
from web.core.sent_forms import SentForm, record_form
from web.http.context import LOGIN_KEY, db
from web.http.forms.fields import FORM_KEY, MAY_DIFFER_WHEN_RESENT
from web.http.forms.origin import is_form
from web.http.forms.resending import restore_uploads

DOUBLE_CLICK = timedelta(seconds=30)  # A later repeat is told that it changed nothing.
_JSON = TaggedJSONSerializer()


@dataclass(frozen=True)
class _Sending:
    digest: str
    cipher: Fernet
    sender: str


def replay_if_sent() -> Response | None:
    """Runs before the CSRF check, which the twin of a login would fail."""
    if not is_form():
        return None
    restore_uploads()
    if request.form.get(FORM_KEY):
        g.sending = _read_sending()
    return first_response()


def record(response: Response) -> bool:
    """In the request's own transaction. False if there is no key, no write, or a twin's record."""
    if "sending" not in g or not has_written(db()):
        return False
    response.direct_passthrough = False
    kept = {
        "status": response.status_code,
        "headers": list(response.headers),
        "body": response.get_data(),
        "session": dict(session),
        "senders": [g.sending.sender, _sender()],
    }
    encrypted = g.sending.cipher.encrypt(zlib.compress(_JSON.dumps(kept).encode()))
    return record_form(db(), g.sending.digest, encrypted.decode())


def first_response() -> Response | None:
    """If this form has acted already. What this request wrote is then dropped."""
    if "sending" not in g or (sent := db().get(SentForm, g.sending.digest)) is None:
        return None
    encrypted, sent_at = sent.encrypted_response, sent.created_at
    db().rollback()
    repeated = f"This form was sent already, at {utc_time(sent_at)}, so it was not acted on again."
    if encrypted is None:
        raise ConflictError(repeated)
    kept = _JSON.loads(zlib.decompress(g.sending.cipher.decrypt(encrypted)).decode())
    login = kept["session"].get(LOGIN_KEY)
    has_ended = login and not token_owner(db(), login, TokenKind.LOGIN)
    if has_ended or g.sending.sender not in kept["senders"]:
        raise ConflictError(repeated)

    if _sender() != kept["senders"][-1]:  # The cookie of a login or a logout never arrived.
        session.clear()
        session.update(kept["session"])
    session.pop("_flashes", None)
    response = Response(kept["body"], kept["status"], kept["headers"])
    is_late = response.location and utc_now() - sent_at > DOUBLE_CLICK
    messages = [text for _, text in kept["session"].get("_flashes", [])]
    for message in [repeated] if is_late else messages:
        flash(message)
    return response


def _sender() -> str:
    """A login, or else a visitor's cookie."""
    return str(session.get(LOGIN_KEY) or session.get("csrf_token", ""))


def _read_sending() -> _Sending:
    fields = [each for each in request.form.lists() if each[0] not in MAY_DIFFER_WHEN_RESENT]
    files = [
        (field, file.filename, _digest_of(file))
        for field, file in request.files.items(multi=True)
        if file.filename
    ]
    content = json.dumps([request.full_path, sorted(fields), files]).encode()
    derived = hmac.digest(current_app.config["SECRET_KEY"].encode(), content, "sha512")
    return _Sending(derived[:32].hex(), Fernet(base64.urlsafe_b64encode(derived[32:])), _sender())


def _digest_of(file: FileStorage) -> str:
    digest = hashlib.file_digest(cast(BufferedIOBase, file.stream), "sha256")
    file.stream.seek(0)
    return digest.hexdigest()
