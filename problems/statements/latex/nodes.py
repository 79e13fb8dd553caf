"""Looks into the nodes of pylatexenc, which has no type annotations."""

from collections.abc import Callable, Sequence
from typing import Any

from pylatexenc.latexwalker import LatexGroupNode, LatexMacroNode

Node = Any


def macro_name(node: Node) -> str:
    return str(node.macroname) if isinstance(node, LatexMacroNode) else ""


def argument(node: Node, index: int) -> list[Node]:
    """The nodes inside an argument; none if it was left out. The last is -1."""
    given = node.nodeargd.argnlist if node.nodeargd else []
    value = given[index] if -len(given) <= index < len(given) else None
    if value is None:
        return []
    return list(value.nodelist) if isinstance(value, LatexGroupNode) else [value]


def source(nodes: Sequence[Node]) -> str:
    return "".join(node.latex_verbatim() for node in nodes).strip()


def split(nodes: Sequence[Node], is_separator: Callable[[Node], bool]) -> list[list[Node]]:
    """Each part but the first starts with its separator."""
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if is_separator(node):
            parts.append([])
        parts[-1].append(node)
    return parts
