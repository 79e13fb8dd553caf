"""Commands of common packages that can be said in plainer LaTeX, in text and formulas alike."""

from typing import NamedTuple


class Macro(NamedTuple):
    body: str
    parameter_count: int = 0
    default: str | None = None
    takes_star: bool = False
    is_final: bool = False  # The body is not expanded further.


_SIGNS = {
    "euro texteuro": "€",
    "pounds textsterling": "£",
    "degree textdegree": "°",
    "checkmark": "✓",
    "S": "§",
    "No": "№",
    "slash": "/",
    "glqq": "„",
    "grqq": "“",
    "og flqq": "«",
    "fg frqq": "»",
    "dotsc dotso mathellipsis": r"\ldots",
    "dotsb dotsm": r"\cdots",
    "begingroup bgroup": "{",
    "endgroup egroup": "}",
    "minipage": r"\begin{minipage}",
    "endminipage": r"\end{minipage}",
}
# An author's own definition comes before these.
PRELUDE = {
    **{name: Macro(body) for names, body in _SIGNS.items() for name in names.split()},
    **dict.fromkeys(("enquote", "textquote"), Macro("“#1”", 1)),
    **dict.fromkeys(("nicefrac", "sfrac"), Macro(r"\ensuremath{{}^{#1}\!/_{#2}}", 2)),
    **dict.fromkeys(("smash", "mathclap", "mathllap", "mathrlap"), Macro("{#2}", 2, "")),
    # siunitx and numprint.
    **dict.fromkeys(("num", "numprint"), Macro("{#2}", 2, "")),
    **dict.fromkeys(("SI", "qty"), Macro(r"{#2}\,\text{#3}", 3, "")),
    "EUR": Macro("€#1", 1),
    "hyperref": Macro("{#2}", 2, ""),
    "texorpdfstring": Macro("{#1}", 2),
    "substack": Macro(r"\begin{matrix}#1\end{matrix}", 1),
    "mathbbm": Macro(r"\mathbb{#1}", 1),
    "lcm": Macro(r"\operatorname{lcm}"),
}
