"""Draws a PDF figure as PNG, since LaTeX takes PDF figures and browsers do not.

The drawing library is native code and the file is a stranger's, so it gets a process of its own.
"""

import io
import resource
import subprocess
import sys

_SECONDS = 10
_MEMORY_BYTES = 1 << 30
_LONGEST_SIDE_PX = 1400
_MAX_SCALE = 3


def pdf_to_png(pdf: bytes) -> bytes | None:
    """None if the first page cannot be drawn in the time allowed."""
    command = [sys.executable, "-P", __file__]
    try:
        done = subprocess.run(command, input=pdf, capture_output=True, timeout=_SECONDS, env={})
    except subprocess.TimeoutExpired:
        return None
    return done.stdout if done.returncode == 0 else None


def _draw() -> None:
    import pypdfium2

    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    page = pypdfium2.PdfDocument(sys.stdin.buffer.read())[0]
    scale = min(_LONGEST_SIDE_PX / max(page.get_size()), _MAX_SCALE)
    png = io.BytesIO()
    page.render(scale=scale).to_pil().save(png, "PNG")
    sys.stdout.buffer.write(png.getvalue())


if __name__ == "__main__":
    _draw()
