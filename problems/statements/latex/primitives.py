"""TeX's own commands whose arguments have no braces, and would otherwise be left as text."""

import re

from problems.statements.maths import as_text

_SKIPS = {"vskip": r"\par{}", "hskip": r"\ ", "kern": "", "mkern": "", "mskip": r"\ "}
_REGISTERS = """parindent parskip itemsep parsep topsep tabcolsep arraycolsep baselineskip fboxsep
    columnsep intextsep leftskip rightskip looseness tolerance hyphenpenalty emergencystretch"""
_NAMED = r"\\[a-z]{1,12}(?:skip|width|height|indent|sep)\b"
_LENGTH = rf"[-+]?(?:[0-9.,]{{1,12}}(?: ?(?:[cme]m|pt|ex|in|bp|mu|fill?|{_NAMED}))?|{_NAMED})"
_GLUE = re.compile(rf" ?=? ?{_LENGTH}(?: (?:plus|minus) ?{_LENGTH}){{0,2}}")
_CODE = re.compile(r""" ?(\{)?(?:([0-9]{1,5})|"([0-9A-F]{1,4})|'([0-7]{1,5})|`\\?(.))(?(1)\}| ?)""")


def read_primitive(name: str, text: str, end: int) -> tuple[str, int] | None:
    """What stands for the command whose name stops at `end`, and where to read on."""
    if (name in _SKIPS or name in _REGISTERS.split()) and (glue := _GLUE.match(text, end)):
        return _SKIPS.get(name, ""), glue.end()
    if name in ("char", "symbol") and (code := _CODE.match(text, end)):
        base = 10 if code[2] else 16 if code[3] else 8
        character = code[5] or chr(int(code[2] or code[3] or code[4], base) % 0x10000)
        if character.isprintable():
            return as_text(character), code.end()
    return None
