import base64

from flask import Blueprint, Response, jsonify

from judge.hand_ins import names
from judge.hand_ins.reading import unpack as unpack_files
from judge.source import MAX_SOURCE_BYTES
from problems.decoding import decode
from web.http.context import require_user
from web.pages.catalog.editor_files import uploads
from web.submissions.intake import refusing_bad_sources

blueprint = Blueprint("hand_ins", __name__)


@blueprint.post("/hand-ins/unpack")
def unpack() -> Response:
    """What the editor shows for chosen files. Nothing is stored."""
    require_user()
    with refusing_bad_sources():
        files, left_out = unpack_files(uploads("file"))
    return jsonify(files=[_described(*each) for each in files.items()], left_out=left_out)


def _described(path: str, content: bytes) -> dict[str, str]:
    if names.is_code(path) and len(content) <= MAX_SOURCE_BYTES:
        text = decode(content)
        if "\0" not in text and "\ufffd" not in text:
            return {"path": path, "text": text}
    return {"path": path, "base64": base64.b64encode(content).decode()}
