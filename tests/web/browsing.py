"""Reads a page's forms, and sends one as a browser with no JavaScript would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin

TEXT_TYPES = ("text", "textarea", "search")


@dataclass
class Form:
    action: str
    values: dict = field(default_factory=dict)  # Each name's list.
    types: dict = field(default_factory=dict)

    def send(self, person, /, **changes):
        sent = {"data": self.values | changes, "content_type": "multipart/form-data"}
        return person.browser.post(self.action, **sent)


class _Forms(HTMLParser):
    def __init__(self, address):
        super().__init__()
        self.address, self.forms, self._form, self._open = address, [], None, None
        self._in_template = False

    def handle_starttag(self, tag, attributes):
        given, form = dict(attributes), self._form
        self._in_template |= tag == "template"
        if tag == "form" and given.get("method") == "post":
            self._form = Form(urljoin(self.address, given.get("action", "")).partition("#")[0])
            self.forms.append(self._form)
        elif not form or self._in_template:
            return
        elif tag in ("input", "textarea", "select") and "name" in given:
            name, kind = given["name"], given.get("type", "text") if tag == "input" else tag
            form.types[name], self._open = kind, name if tag != "input" else None
            if kind != "file" and (kind not in ("checkbox", "radio") or "checked" in given):
                unset = {"checkbox": "on", "select": None}.get(kind, "")
                form.values.setdefault(name, []).append(given.get("value", unset) or unset)
        elif tag == "option" and self._open:
            chosen = form.values[self._open]
            if "selected" in given or chosen[-1] is None:
                chosen[-1] = given["value"] or ""

    def handle_data(self, text):
        if self._open and self._form.types[self._open] == "textarea":
            self._form.values[self._open][-1] = text.removeprefix("\n")

    def handle_endtag(self, tag):
        self._in_template &= tag != "template"
        self._open = None if tag in ("textarea", "select") else self._open
        self._form = None if tag == "form" else self._form


def forms_of(response):
    parser = _Forms(response.request.full_path.removesuffix("?"))
    parser.feed(response.text)
    return parser.forms


def form_with(response, name):
    """The first that has a field of this name."""
    return next(form for form in forms_of(response) if name in form.types)
