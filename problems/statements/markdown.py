"""CommonMark with tables, footnotes and maths."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_block_dollar
from mdit_py_plugins.footnote import footnote_plugin

from problems.statements.maths import render_maths
from problems.statements.resources import Resources

_MAX_FORMULA_LINES = 40
_FORMULA_BLOCK = math_block_dollar(allow_labels=False, allow_blank_lines=False)


def _displayed_formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Left to itself, the plugin takes any amount of text in its search for a closing $$."""
    line = state.src[state.bMarks[start] : state.eMarks[start]].strip()
    if "$$" in line[2:-2]:
        return False
    return _FORMULA_BLOCK(state, start, min(end, start + _MAX_FORMULA_LINES), silent)


def markdown_to_html(source: str, resources: Resources) -> str:
    def maths(tex: str, options: dict[str, Any]) -> str:
        return render_maths(tex, resources, display=options["display_mode"])

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=maths)
    parser.block.ruler.at("math_block", _displayed_formula)
    # The page shows the samples after the statement.
    return str(parser.render(re.sub(r"\{\{(nextsample|remainingsamples)\}\}", "", source)))
