"""TeX formulas as MathML, which browsers draw with no script."""

from html import escape

from math_core import LatexError, LatexToMathML

from problems.statements.resources import Resources

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def render_maths(tex: str, resources: Resources, *, display: bool) -> str:
    try:
        return _CONVERTER.convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        resources.note(f"the formula `{' '.join(tex.split())[:60]}` is shown as typed: {error}")
        return f"<code>{escape(tex)}</code>"
