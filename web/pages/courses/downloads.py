"""A table that was made for one request, as a download."""

import io

from flask import Response, send_file

from web.core.spreadsheets.reading import is_workbook

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def download(content: bytes, name: str) -> Response:
    response = send_file(
        io.BytesIO(content),
        _XLSX if is_workbook(content) else "text/csv",
        as_attachment=True,
        download_name="".join(filter(str.isprintable, name)),
    )
    response.headers["Cache-Control"] = "no-store"
    return response
