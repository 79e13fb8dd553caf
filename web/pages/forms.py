"""Reads what a form sent. The macros that write its fields are in templates/forms.html."""

from flask import request

from web.core.fields import Model, validated


def typed(field: str) -> str:
    return request.form.get(field, "")


def read_form(model: type[Model], prefix: str = "", /, **read_already: object) -> Model:
    """A field that was not sent is blank, as an unticked box is."""
    names = (each.alias or name for name, each in model.model_fields.items())
    return validated(model, {name: typed(prefix + name).strip() for name in names} | read_already)
