import re
from pathlib import Path

from flask import Flask
from pydantic import BaseModel

import web
from web.core.fields import IfSent, Pressed, Verbatim
from web.pages.forms import read_form

WEB = Path(web.__file__).parent


class Everything(BaseModel):
    name: str
    password: Verbatim
    note: IfSent
    undo: Pressed
    problems: list[str]


def read(**fields):
    with Flask(__name__).test_request_context(method="POST", data=fields):
        return tuple(read_form(Everything).model_dump().values())


def test_one_module_reads_forms():
    readers = [
        path.relative_to(WEB).as_posix()
        for path in WEB.rglob("*.py")
        if re.search(r"\brequest\.(form|values)\b", path.read_text())
    ]
    # These hold, resend or compare a form as a whole, and read no view's field.
    whole = {path for path in readers if path.startswith("http/forms/")} | {"http/transactions.py"}
    assert set(readers) - whole == {"pages/forms.py"}


def test_each_field_is_read_as_its_type_says():
    sent = read(name=" a ", password=" b ", note="", undo="", problems=["c", "d"])
    assert sent == ("a", " b ", "", True, ["c", "d"])
    assert read() == ("", "", None, False, [])
