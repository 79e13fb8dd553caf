"""TeX formulas as MathML, which browsers draw with no script."""

import re
from html import escape, unescape

from math_core import LatexError, LatexToMathML

from problems.statements.resources import Resources

# The converter recurses in native code, where running out of stack would end the process.
_MAX_FORMULA_CHARACTERS = 4000
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)

# What LaTeX allows in a formula and the converter does not, as (pattern, replacement).
_REWORDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # So that no later pattern takes the end of a line break for the start of a command.
        (r"(\\\\)(?![\[*])|(\\)[\n\t]", r"\1\2 "),
        (r"\\(?:mbox|hbox|textup|textnormal|textmd)(?![a-zA-Z])", r"\\text"),
        (r"\\t(?![a-zA-Z])", r"\\texttt"),
        (r"\\hdots(?![a-zA-Z])", r"\\ldots"),
        (r"\\label\{[^{}]*\}|(?<!\\)\\[-/]", ""),
        (r"\\(?:ensuremath|allowbreak|nobreak|xspace|hfill|protect|relax)(?![a-zA-Z])", " "),
        (r"\\(?:tiny|scriptsize|footnotesize|small|normalsize|[lL]arge|[hH]uge)(?![a-zA-Z])", " "),
        (r"\\(begin|end)\{split\}", r"\\\1{aligned}"),
        (r"\\begin\{eqnarray\*?\}", r"\\begin{array}{rcl}"),
        (r"\\end\{eqnarray\*?\}", r"\\end{array}"),
        (r"\\(begin|end)\{(?:flalign\*?|align)\}", r"\\\1{align*}"),
        (r"\\(begin|end)\{(equation|gather|multline)\}", r"\\\1{\2*}"),
        (r"\\\\\s*(?=\\end\{)", ""),
        (r"(?<!\\)\\\^\{\}", r"\\text{^}"),
    )
]
_TEXT_WITH_MATHS = re.compile(r"(\\text(?:rm|it|bf|tt)?)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_HTML_FORMULA = re.compile(
    r"(<(pre|code|script|style)\b.*?(?:</\2>|\Z)|<[^<>]*>)"
    r"|(\${6}|\$\$\$|\$\$)([^<$]+)\3|\\\(([^<]{1,2000}?)\\\)|\\\[([^<]{1,2000}?)\\\]",
    re.DOTALL | re.IGNORECASE,
)


def render_maths(tex: str, resources: Resources, *, display: bool) -> str:
    if len(tex) > _MAX_FORMULA_CHARACTERS:
        cause = "it is too long"
    else:
        try:
            return _CONVERTER.convert_with_local_state(_reword(tex), displaystyle=display)
        except LatexError as error:
            cause = " ".join(str(error).partition(": ")[2].split())
    resources.note(f"the formula `{' '.join(tex.split())[:60]}` is shown as typed: {cause}")
    return f"<code>{escape(tex)}</code>"


def as_code(text: str) -> str:
    """Verbatim text, for use inside a formula."""
    names = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    escaped = re.sub(r"[\\~^{}$%#&_]", lambda match: names.get(match[0], f"\\{match[0]}"), text)
    return rf"\texttt{{{escaped}}}"


def render_maths_in_html(html: str, resources: Resources) -> str:
    """For pages written for MathJax. On Codeforces, three dollars open an inline formula."""

    def replace(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        display = bool(match[6]) or match[3] in ("$$", "$" * 6)
        return render_maths(unescape(match[4] or match[5] or match[6]), resources, display=display)

    return _HTML_FORMULA.sub(replace, html)


def _reword(tex: str) -> str:
    for pattern, replacement in _REWORDINGS:
        tex = pattern.sub(replacement, tex)
    return _TEXT_WITH_MATHS.sub(_lift_maths_out, tex) if "$" in tex else tex


def _lift_maths_out(match: re.Match[str]) -> str:
    """\\text{if $n$ is odd} becomes \\text{if }{n}\\text{ is odd}."""
    parts = re.split(r"(?<!\\)\$", match[2])
    lifted = (f"{'' if index % 2 else match[1]}{{{part}}}" for index, part in enumerate(parts))
    return "{" + "".join(lifted) + "}"
