"""The OpenAPI description, gathered from the routes."""

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any, TypeVar, cast

from flask import Blueprint, render_template
from pydantic import BaseModel, Field
from spectree import Response, SecurityScheme, SpecTree
from spectree.models import SecureType, SecuritySchemeData

from web.http.context import API_PREFIX

View = TypeVar("View", bound=Callable[..., Any])

blueprint = Blueprint("api", __name__, template_folder="templates")


class Error(BaseModel):
    error: str = Field(description="The cause, in words.")


_spec = SpecTree(
    "flask",
    title="Adjudge",
    version="1",
    mode="strict",
    annotations=False,
    validation_error_status=400,
    validation_error_model=Error,
    naming_strategy=lambda model: model.__name__,
    nested_naming_strategy=lambda _parent, child: child,
    security_schemes=[
        SecurityScheme(name="token", data=SecuritySchemeData(type=SecureType.HTTP, scheme="bearer"))
    ],
)


def described(
    answer: type[BaseModel],
    *,
    status: int = 200,
    body: type[BaseModel] | None = None,
    refusals: tuple[int, ...] = (),
    public: bool = False,
) -> Callable[[View], View]:
    """Only describes. A view reads its body itself, after it has checked who is asking."""
    codes = {*refusals, *(() if public else (401,)), *((413,) if body else ())}
    models: dict[str, Any] = {f"HTTP_{code}": Error for code in sorted(codes)}
    register = _spec.validate(
        json=body,
        resp=Response(**{f"HTTP_{status}": answer}, **models),
        security=None if public else {"token": []},
        skip_validation=True,
    )

    def describe(view: View) -> View:
        # Spectree's own wrapper is never called: it would read a streamed answer to its end.
        return cast(View, update_wrapper(partial(view), register(view)))

    return describe


@blueprint.get(f"{API_PREFIX}/openapi.json")
def openapi() -> dict[str, Any]:
    description: dict[str, Any] = _spec.spec
    return description


@blueprint.get("/docs/api")
def reference() -> str:
    return render_template("api/reference.html", spec=_spec.spec)
