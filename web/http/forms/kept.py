"""A form whose login has ended, or whose token is out of date, waits on a page to be sent again.

Its text is in that page and nowhere else. Nothing is carried out until the user presses Send.
"""

from contextlib import suppress

from flask import Response, make_response, render_template, request
from pydantic import BaseModel, ValidationError
from werkzeug.datastructures import ImmutableMultiDict

from web.core.errors import RateLimitError
from web.http.context import viewer
from web.http.forms.fields import (
    CAME_FROM,
    IN_EVERY_FORM,
    KEPT_FORM,
    has_secret,
    typed_texts,
)
from web.http.forms.origin import came_from, local_address, own_address
from web.http.forms.resending import chosen_files, fields_to_resend, has_room, held_before
from web.http.forms.unread import MAX_KEPT_TEXT_BYTES, read_unread_form

LOGIN_ENDPOINT = "accounts.login_to_resend"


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
    files = [(field, file.filename or "") for field, file in chosen_files()]
    has_work = files or losses.files or set(request.form) - IN_EVERY_FORM
    if has_secret() or not (has_work or viewer()):
        return None
    fields, lost = None, list(losses.files)
    if not lost and has_room():  # A form's files are held all together, or not at all.
        with suppress(RateLimitError):
            fields = fields_to_resend()
    if fields is None:  # The text is still worth keeping.
        request.files = ImmutableMultiDict()
        fields, lost, files = fields_to_resend(), lost + files, []
    earlier = (each for field, each in held_before().items() if field not in dict(files))
    return KeptForm(
        address=own_address(),
        fields=[*(each for each in fields if each[0] != CAME_FROM), (CAME_FROM, came_from())],
        file_names=[name for _, name in files] + [n for e in earlier for n in e.names.values()],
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
