"""A form whose login has ended, or whose token is out of date, waits on a page to be sent again.

Its text is in that page and nowhere else. Nothing is carried out until the user presses Send.
"""

import os

from flask import Response, make_response, render_template, request
from pydantic import BaseModel, ValidationError
from werkzeug.datastructures import ImmutableMultiDict

from web.core.errors import UserError
from web.core.held_uploads import held_bytes
from web.http.context import site, viewer
from web.http.forms.fields import (
    CAME_FROM,
    HELD_UPLOAD,
    IN_EVERY_FORM,
    KEPT_FORM,
    has_secret,
    typed_texts,
)
from web.http.forms.origin import came_from, local_address, own_address
from web.http.forms.resending import fields_to_resend
from web.http.forms.unread import MAX_KEPT_FILE_BYTES, MAX_KEPT_TEXT_BYTES, read_unread_form

LOGIN_ENDPOINT = "accounts.login_to_resend"
MAX_HELD_FILES = 200
MAX_HELD_BYTES = 256 << 20  # With this much on disk, a visitor's files are not held.


class KeptForm(BaseModel):
    address: str
    fields: list[tuple[str, str]]
    file_names: list[str]
    lost_files: list[tuple[str, str]]  # The field and the name of each.


def allow_kept_form() -> None:
    """Must run before anything reads the form."""
    if request.endpoint == LOGIN_ENDPOINT:
        request.max_content_length = request.max_form_memory_size = 3 * MAX_KEPT_TEXT_BYTES


def keep_form() -> KeptForm | None:
    """None if it cannot be sent again as it was, or if a visitor would have nothing to lose."""
    losses = read_unread_form()
    if losses.text:
        return None
    if request.endpoint == LOGIN_ENDPOINT:
        return carried_form()
    sent = request.files.items(multi=True)
    files = [(field, file.filename) for field, file in sent if file.filename]
    has_work = files or losses.files or set(request.form) - IN_EVERY_FORM
    if has_secret() or not (has_work or viewer()):
        return None
    lost = list(losses.files)
    try:
        _check_room(is_any_lost=bool(lost))
        fields = fields_to_resend()
    except UserError:  # The text is still worth keeping.
        request.files = ImmutableMultiDict()
        fields, lost, files = fields_to_resend(), lost + files, []
    return KeptForm(
        address=own_address(),
        fields=[*(each for each in fields if each[0] != CAME_FROM), (CAME_FROM, came_from())],
        file_names=[name for _, name in files],
        lost_files=lost,
    )


def carried_form() -> KeptForm | None:
    """What the login form of `resend_page` carries."""
    try:
        return KeptForm.model_validate_json(request.form.get(KEPT_FORM, ""))
    except ValidationError:
        return None


def resend_page(kept: KeptForm, status: int = 200) -> Response:
    back = local_address(dict(kept.fields).get(CAME_FROM, ""))
    page = render_template("resend.html", kept=kept, texts=typed_texts(kept.fields), back=back)
    return make_response(page, status)


def _check_room(*, is_any_lost: bool) -> None:
    """A form's files are held all together, or not at all."""
    files = [file for _, file in request.files.items(multi=True) if file]
    if not files or HELD_UPLOAD in request.form:
        return
    size = sum(file.stream.seek(0, os.SEEK_END) for file in files)
    is_full = size > MAX_KEPT_FILE_BYTES or held_bytes(site().store) + size > MAX_HELD_BYTES
    if is_any_lost or len(files) > MAX_HELD_FILES or (is_full and not viewer()):
        raise UserError("There is no room for these files.")
