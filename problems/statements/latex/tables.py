"""tabular and its relatives as HTML tables."""

import re
from collections.abc import Callable, Sequence

from problems.statements.latex import flow, scanning
from problems.statements.latex.nodes import Node, argument, macro_name, source, split

_ALIGNMENTS = {"c": "center", "r": "right"}
_MAX_SPAN = 100


def render_table(table: Node, render: Callable[[Sequence[Node]], str]) -> str:
    columns = _columns(source(argument(table, -1)))
    rows_covered: dict[int, int] = {}  # By column, how many more rows a \multirow reaches.
    rows = []
    for row in split(table.nodelist, lambda node: macro_name(node) in ("\\", "tabularnewline")):
        cells, column = [], 0
        for nodes in split(row, lambda node: getattr(node, "specials_chars", "") == "&"):
            content = flow.compact(render(nodes[1:] if column else nodes))
            kind, width, attributes = columns[column : column + 1], 1, ""
            if wide := _find(nodes, "multicolumn"):
                kind, width = _columns(source(argument(wide, 1)))[:1], _span(wide, 0)
                attributes += f' colspan="{width}"'
                nodes = argument(wide, -1)
            is_covered = rows_covered.get(column, 0) > 0 and not content
            rows_covered[column] = rows_covered[column] - 1 if is_covered else 0
            if tall := _find(nodes, "multirow"):
                rows_covered[column] = _span(tall, 1) - 1
                attributes += f' rowspan="{_span(tall, 1)}"'
            if kind in _ALIGNMENTS:
                attributes += f' align="{_ALIGNMENTS[kind]}"'
            if not is_covered:
                cells.append((attributes, content))
            column += width
        if len(cells) > 1 or any(content for _, content in cells):
            rows.append("".join(f"<td{each}>{content}</td>" for each, content in cells))
    return flow.block("table", "".join(f"<tr>{row}</tr>\n" for row in rows))


def _find(nodes: Sequence[Node], name: str) -> Node | None:
    return next((node for node in nodes if macro_name(node) == name), None)


def _span(node: Node, index: int) -> int:
    count = source(argument(node, index))
    return min(int(count), _MAX_SPAN) if re.fullmatch("[1-9][0-9]{0,3}", count) else 1


def _columns(specification: str) -> str:
    """One letter for each column."""
    letters, position = "", 0
    while position < len(specification) and len(letters) < _MAX_SPAN:
        symbol = specification[position]
        position += 1
        if symbol == "*":
            count, position = scanning.argument(specification, position)
            repeated, position = scanning.argument(specification, position)
            letters += _columns(repeated) * (int(count) if re.fullmatch("[0-9]{1,2}", count) else 1)
        elif symbol == "{":
            position = scanning.argument(specification, position - 1)[1]
        elif symbol.isalpha():
            letters += symbol
    return letters[:_MAX_SPAN]
