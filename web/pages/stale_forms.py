"""A form that was opened before someone else's change does not undo that change unasked.

The page writes `{{ loaded(what, values) }}` in the form. The view saves inside `unless_stale`.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from textwrap import shorten

from markupsafe import Markup

from judge.wording import utc_time
from web.core.columns import Base
from web.core.confirmation import confirm, fingerprint
from web.core.database import lock_row
from web.core.errors import UserError
from web.http.context import db
from web.http.forms.fields import LOADED_PREFIX
from web.pages.forms import typed

MAX_SHOWN_CHARACTERS = 200

Values = Mapping[str, object]  # By the label that the user knows.


def loaded(what: str, values: Values) -> Markup:
    """A hidden field. A form that comes back unsaved keeps the one that it had."""
    name = _field(what)
    marks = typed(name) or json.dumps(_fingerprints(values))
    return Markup('<input type="hidden" name="{}" value="{}">').format(name, marks)


def labelled(fields: Values) -> Values:
    """For values that go by their fields' names."""
    return {re.sub("[_.]", " ", name).capitalize(): value for name, value in fields.items()}


@contextmanager
def unless_stale(what: str, values: Callable[[], Values], locking: Base) -> Iterator[None]:
    """Asks if the block changes a value that has changed since the form was loaded."""
    if not typed(_field(what)):
        yield
        return
    lock_row(db(), locking)
    theirs = dict(values())
    yield
    db().flush()
    db().expire_all()
    mine = values()
    changes = [
        f"{label}: it is now {_worded(theirs.get(label))}, "
        f"and this would make it {_worded(mine.get(label))}."
        for label in changed_since_loaded(what, theirs)
        if _text(mine.get(label)) != _text(theirs.get(label))
    ]
    if changes:
        intro = "Someone changed this after you opened the form, perhaps you in another tab."
        question = "Save over a newer change?"
        confirm(db(), question, intro, *changes, button="Save mine", facts=_fingerprints(theirs))


def changed_since_loaded(what: str, values: Values) -> list[str]:
    """Their labels. A script that sends no such field gets none."""
    now = _fingerprints(values)
    try:
        then = dict(json.loads(typed(_field(what)) or json.dumps(now)))
    except (ValueError, TypeError, RecursionError):
        raise UserError("The form is damaged. Open it again.") from None
    return [label for label in now | then if now.get(label) != then.get(label)]


def _field(what: str) -> str:
    return LOADED_PREFIX + what


def _fingerprints(values: Values) -> dict[str, str]:
    return {label: fingerprint(_text(value)) for label, value in values.items()}


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case datetime():
            return utc_time(value)
        case Decimal():
            return f"{value.normalize():f}"
        case list():
            return ", ".join(map(_text, value))
    return str(value)


def _worded(value: object) -> str:
    text = shorten(_text(value), MAX_SHOWN_CHARACTERS, placeholder="…")
    return f"“{text}”" if text else "blank"
