"""Names the usual slips behind a compiler's message or a wrong output.

Only words from this file are ever said, so a program cannot quote a secret test through them.
"""

import re

from judge.source import EncodingDoubt
from problems.decoding import decode

_SEARCHED_BYTES = 4096
# "Enter two numbers", "Sum: ", "How many? ", "n = " and "> ", in any script.
_PROMPT = re.compile(
    r"\b(?:enter|input|please)\b|[^\W\d_]\)? ?[:?=：？]|^>", re.IGNORECASE | re.MULTILINE
)
_PROMPT_HINT = (
    "Prompts and labels count as output, such as the text given to Python's input(). Print only "
    "what the problem asks for."
)
_ENCODING_HINT = (
    "The source is not saved as UTF-8, so the judge may not read it as your editor shows it. "
    "Save it as UTF-8."
)
_COMPILE_HINTS = {
    r"(?i)\b(conio|windows|stdafx|pch|tchar)\.h: No such": (
        "That header exists only on Windows, and the judge runs Linux. Remove it."
    ),
    r"\b(f?scanf|strcpy|strcat|fopen|gets|sprintf)_s\b": (
        "Functions such as scanf_s exist only in Visual Studio. Use those without the _s."
    ),
    "relocation truncated to fit": (
        "The global arrays take gigabytes. Make them fit the memory limit."
    ),
}


def compile_hint(printed: str) -> str:
    return next((hint for sign, hint in _COMPILE_HINTS.items() if re.search(sign, printed)), "")


def with_encoding_hint(message: str, doubt: EncodingDoubt) -> str:
    return message if doubt is EncodingDoubt.NONE else f"{message}\n{_ENCODING_HINT}"


def output_hint(output: bytes, answer: bytes | None, doubt: EncodingDoubt) -> str:
    start, right = (decode((text or b"")[:_SEARCHED_BYTES]) for text in (output, answer))
    if set(_PROMPT.findall(start.lower())) - set(_PROMPT.findall(right.lower())):
        return _PROMPT_HINT
    prints_letters = doubt is EncodingDoubt.LETTERS and not start.isascii()
    return _ENCODING_HINT if prints_letters or doubt is EncodingDoubt.LINES else ""
