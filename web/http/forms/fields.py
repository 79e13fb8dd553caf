"""The fields that the site adds to a form, as against those that its user fills in."""

from collections.abc import Container

from flask import request

CSRF_TOKEN = "csrf_token"
CAME_FROM = "came_from"  # The address of the form's page.
FORM_KEY = "form_key"
DRAFT_ID = "draft_id"
ASKS = "asks"  # See the macro of that name.
ANSWERED = "answered"  # The fingerprint of a question that got a yes.
DECLINED = "declined"  # The button that leads from a question back to its form.
HELD_UPLOAD = "held_upload"
KEPT_FORM = "kept"
LOADED_PREFIX = "loaded_"

IN_EVERY_FORM = {CSRF_TOKEN, CAME_FROM, FORM_KEY, DRAFT_ID}
MAY_DIFFER_WHEN_RESENT = {CSRF_TOKEN, CAME_FROM, DRAFT_ID, ANSWERED, DECLINED, HELD_UPLOAD}
_UNTYPED_PREFIXES = (*MAY_DIFFER_WHEN_RESENT, FORM_KEY, ASKS, KEPT_FORM, LOADED_PREFIX, "encoded")

Fields = list[tuple[str, str]]


def typed_texts(fields: Fields, placed: Container[str] = ()) -> Fields:
    return [
        (name, text)
        for name, text in fields
        if text.strip()
        and not (name.startswith(_UNTYPED_PREFIXES) or name in placed or _is_secret(name))
    ]


def has_secret() -> bool:
    """No page repeats a password."""
    return any(map(_is_secret, request.form))


def _is_secret(field_name: str) -> bool:
    return "password" in field_name
