"""Tells static/js/drafts.js that the server has accepted what a draft holds."""

import re

from flask import Response, request

from web.http.forms.fields import DRAFT_ID
from web.http.forms.origin import is_form
from web.pages.forms import typed

_COOKIE = "adjudge_accepted"


def report_accepted_draft(response: Response) -> Response:
    """By a cookie, since the page that follows is most often the end of a redirect."""
    is_accepted = is_form() and "HX-Request" not in request.headers and response.status_code < 400
    if is_accepted and re.fullmatch("[a-z0-9]{1,20}", typed(DRAFT_ID)):
        accepted = f"{typed(DRAFT_ID)}.{response.status_code}"
        response.set_cookie(_COOKIE, accepted, secure=request.is_secure, samesite="Strict")
    return response
