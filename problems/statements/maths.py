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
        (r"\\(?:noindent|centering)(?![a-zA-Z])|\\vspace\*?\{[^{}]*\}|\\cline\{[^{}]*\}", " "),
        (r"\\hspace\*", r"\\hspace"),
        (r"\\textless(?![a-zA-Z])", r"\\text{<}"),
        (r"\\textgreater(?![a-zA-Z])", r"\\text{>}"),
        (r"\\tag\*?\{([^{}]*)\}|\\eqno\s*\(([^()]*)\)", r"\\qquad\\text{(\1\2)}"),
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
_COLUMNS = re.compile(r"\\begin\{array\}\{((?:[^{}]|\{[^{}]*\})*)\}")
_HTML_FORMULA = re.compile(
    # Three dollars are no accident, even in code.
    r"(<(pre|script|style|code(?![^<>]*>[^<]*\$\$\$))\b.*?(?:</\2>|\Z)|<[^<>]*>)"
    r"|(\${6}|\${2,4})([^<$]+)\3|\\\(([^<]{1,2000}?)\\\)|\\\[([^<]{1,2000}?)\\\]",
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
    return rf"\texttt{{{as_text(text)}}}"


def as_text(text: str) -> str:
    names = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    return re.sub(r"[\\~^{}$%#&_]", lambda match: names.get(match[0], f"\\{match[0]}"), text)


def render_maths_in_html(html: str, resources: Resources) -> str:
    """For pages written for MathJax. On Codeforces, three dollars open an inline formula."""

    def replace(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        display = bool(match[6]) or match[3] in ("$$", "$" * 4, "$" * 6)
        return render_maths(unescape(match[4] or match[5] or match[6]), resources, display=display)

    return _HTML_FORMULA.sub(replace, html)


def _reword(tex: str) -> str:
    for pattern, replacement in _REWORDINGS:
        tex = pattern.sub(replacement, tex)
    tex = _COLUMNS.sub(_plain_columns, tex)
    return _TEXT_WITH_MATHS.sub(_lift_maths_out, tex) if "$" in tex else tex


def _plain_columns(match: re.Match[str]) -> str:
    """The converter knows no widths, and nothing between columns but lines."""
    columns = re.sub(r"[pmb]\{[^{}]*\}", "l", re.sub(r"[@!<>]\{[^{}]*\}", "", match[1]))
    return rf"\begin{{array}}{{{columns}}}"


def _lift_maths_out(match: re.Match[str]) -> str:
    """\\text{if $n$ is odd} becomes \\text{if }{n}\\text{ is odd}."""
    parts = re.split(r"(?<!\\)\$", match[2])
    lifted = (f"{'' if index % 2 else match[1]}{{{part}}}" for index, part in enumerate(parts))
    return "{" + "".join(lifted) + "}"
