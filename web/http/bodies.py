"""JSON in and out."""

from typing import TypeVar

from flask import Response, request
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import RequestEntityTooLarge

from web.core.errors import UserError

Body = TypeVar("Body", bound=BaseModel)
MAX_FAULTS_NAMED = 5


def read_body(model: type[Body]) -> Body:
    """Whatever the Content-Type says, since `curl -d` calls everything a form."""
    data = request.get_data()
    # Werkzeug cuts a chunked body off at the limit without a word.
    if request.content_length is None and len(data) == request.max_content_length:
        raise RequestEntityTooLarge
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        faults = error.errors(include_input=False)[:MAX_FAULTS_NAMED]
        causes = (
            f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}" for fault in faults
        )
        raise UserError("; ".join(causes)) from None


def answer(body: BaseModel, status: int = 200) -> Response:
    return Response(body.model_dump_json(), status, mimetype="application/json")
