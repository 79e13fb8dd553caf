"""Lets a page hold all that a form sent, uploads included, and send it again."""

from flask import current_app, request
from itsdangerous import BadData, URLSafeSerializer
from werkzeug.datastructures import FileStorage, ImmutableMultiDict

from web.core.errors import UserError
from web.core.held_uploads import hold, open_held
from web.core.rate_limits import RateLimit
from web.http.context import db, site, viewer
from web.http.forms.fields import CSRF_TOKEN, HELD_UPLOAD, Fields

HELD_FORMS = RateLimit("uploads that await an answer", 120, 60)


def fields_to_resend() -> Fields:
    """For hidden inputs, in a form that posts to the same address. It drops the transaction."""
    fields = [each for each in request.form.items(multi=True) if each[0] != CSRF_TOKEN]
    files = [(field, file) for field, file in request.files.items(multi=True) if file.filename]
    if files and HELD_UPLOAD not in request.form:
        sender = viewer()
        HELD_FORMS.spend_now(db(), sender.id if sender else request.remote_addr)
        held = [(field, file.filename, hold(site().store, file.stream)) for field, file in files]
        fields.append((HELD_UPLOAD, _signer().dumps(held)))
    return fields


def restore_uploads() -> None:
    """Afterwards the request looks as it did when it was first sent."""
    if HELD_UPLOAD not in request.form:
        return
    try:
        held = _signer().loads(request.form[HELD_UPLOAD])
    except BadData:
        raise UserError("The form is damaged. Choose the file again.") from None
    request.files = ImmutableMultiDict(
        (field, FileStorage(open_held(site().store, name), filename, field))
        for field, filename, name in held
    )


def _signer() -> URLSafeSerializer:
    """Each address has its own limits of size, so an upload is good only where it was sent."""
    return URLSafeSerializer(current_app.config["SECRET_KEY"], f"held upload {request.path}")
