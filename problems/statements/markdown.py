"""CommonMark with tables, footnotes and maths."""

import re
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from problems.statements.maths import render_maths
from problems.statements.resources import Resources


def markdown_to_html(source: str, resources: Resources) -> str:
    def maths(tex: str, options: dict[str, Any]) -> str:
        return render_maths(tex, resources, display=options["display_mode"])

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=maths)
    # The page shows the samples after the statement.
    return str(parser.render(re.sub(r"\{\{(nextsample|remainingsamples)\}\}", "", source)))
