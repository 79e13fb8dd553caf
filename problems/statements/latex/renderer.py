"""The last pass: parsed LaTeX to HTML. An unknown command loses its effect, never its text."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby

from pylatexenc import latex2text
from pylatexenc import latexwalker as tex

from problems.statements.latex import flow
from problems.statements.latex import vocabulary as words
from problems.statements.latex.expansion import LITERAL, Literal
from problems.statements.latex.nodes import Node, argument, macro_name, source, split
from problems.statements.latex.tables import render_table
from problems.statements.resources import Resources

_PAGE_WIDTH_PX = 720
_UNITS_PX = {"cm": 42.0, "mm": 4.2, "in": 107.0, "pt": 1.5, "px": 1.0, "em": 16.0}
_LENGTH = re.compile(r"([0-9]{0,4}\.?[0-9]{0,9})\s*(cm|mm|in|pt|px|em|\\[a-z]+width|\\hsize)")
_LIST_START = re.compile(r"start\s*=\s*(-?[0-9]{1,6})|\\setcounter\{enumi+\}\{(-?[0-9]{1,6})\}")
_SYMBOLS = latex2text.LatexNodes2Text()
_LABEL_START, _LABEL_END = "\ue005", "\ue006"


class Renderer:
    def __init__(self, resources: Resources, literals: Sequence[Literal]) -> None:
        self._resources = resources
        self._literals = literals
        self._is_code = False
        self._width_px = float(_PAGE_WIDTH_PX)
        self._float = "Figure"
        self._counts: Counter[str] = Counter()
        self._last_number = ""
        self._labels: dict[str, str] = {}
        self._footnotes: list[str] = []
        self._handlers: dict[str, Callable[[Node], str]] = {
            "includegraphics": self._graphic,
            "illustration": self._illustration,
            **dict.fromkeys(("footnote", "footnotetext"), self._footnote),
            "footnotemark": self._footnote_mark,
            **dict.fromkeys(("Subtask", "SubtaskWithScore", "SubtaskWithCost"), self._subtask),
            "label": self._label,
            "epigraph": self._epigraph,
            **dict.fromkeys(("url", "href"), self._link),
            **dict.fromkeys(("caption", "captionof", "subcaption"), self._caption),
            **dict.fromkeys(("subfigure", "subfloat"), self._subfigure),
            **dict.fromkeys(("ref", "eqref", "autoref", "cref", "Cref"), self._reference),
        }

    def document(self, text: str) -> str:
        nodes = tex.LatexWalker(text, words.CONTEXT, tolerant_parsing=True).get_latex_nodes()[0]
        html = flow.paragraphs(self.render(nodes))
        if self._footnotes:
            html += f'<section class="footnotes"><hr><ol>{"".join(self._footnotes)}</ol></section>'
        references = re.compile(f"{_LABEL_START}([^{_LABEL_END}]*){_LABEL_END}")
        return references.sub(lambda match: self._labels.get(match[1], "?"), html)

    def render(self, nodes: Sequence[Node]) -> str:
        """The nodes of one group: a switch such as \\bf holds until their end."""
        was_code, pieces = self._is_code, []
        tags: list[str] = []
        for part in split(nodes, lambda node: macro_name(node) in words.SWITCHES):
            if part and (tag := words.SWITCHES.get(macro_name(part[0]))) is not None:
                tags = list(dict.fromkeys([*tags, tag])) if tag else []
                self._is_code = was_code or "code" in tags
                part = part[1:]
            html = ""
            for is_text, run in groupby(part, _is_text):
                if is_text:
                    html += self._text("".join(node.latex_verbatim() for node in run))
                else:
                    html += "".join(map(self._node, run))
            for tag in tags:
                html = flow.styled(tag, html)
            pieces.append(html)
        self._is_code = was_code
        return "".join(pieces)

    def _text(self, characters: str) -> str:
        def restore(match: re.Match[str]) -> str:
            literal = self._literals[int(match[1])]
            code = escape(literal.text)
            return flow.block("pre", code) if literal.is_block else f"<code>{code}</code>"

        return LITERAL.sub(restore, flow.text(characters, is_code=self._is_code))

    def _node(self, node: Node) -> str:
        if isinstance(node, tex.LatexMacroNode):
            return self._macro(node)
        if isinstance(node, tex.LatexEnvironmentNode):
            return self._environment(node)
        return self.render(getattr(node, "nodelist", None) or [])

    def _macro(self, node: Node) -> str:
        name = macro_name(node)
        if name in self._handlers:
            return self._handlers[name](node)
        if name in words.STYLES or name == "t":  # Polygon's \t is \texttt.
            was_code, tag = self._is_code, words.STYLES.get(name, "code")
            self._is_code |= tag == "code"
            html = flow.styled(tag, self.render(argument(node, -1)))
            self._is_code = was_code
            return html
        if name in words.HEADINGS:
            return flow.block(words.HEADINGS[name], self._compact(node, -1))
        if name in words.NAMED_SECTIONS:
            return flow.block("h2", words.NAMED_SECTIONS[name])
        if name in words.TRANSPARENT or name in ("multicolumn", "multirow"):
            return self.render(argument(node, -1))
        if name in words.IGNORED:
            return ""
        if name in words.PARAGRAPH_BREAKS or name == "item":
            return flow.BREAK
        if name in words.SYMBOLS:
            return words.SYMBOLS[name]
        if name in ("^", "~") and not argument(node, -1):
            return name
        if _SYMBOLS.latex_context.get_macro_spec(name):  # Accents, and letters with names.
            try:
                return escape(_SYMBOLS.node_to_text(node))
            except (LookupError, TypeError, AttributeError):  # It lacks an argument.
                return ""
        self._resources.note(f"the command \\{name[:40]} is not supported, and has no effect")
        return self.render(argument(node, -1)) + (" " if node.macro_post_space else "")

    def _compact(self, node: Node, index: int) -> str:
        return flow.compact(self.render(argument(node, index)))

    def _environment(self, node: Node) -> str:
        name = node.environmentname
        if name in words.TABLES:
            return render_table(node, self.render)
        if name in words.LISTS:
            return self._list(node)
        if name in words.FLOATS:
            return self._figure(node)
        body = self.render(node.nodelist)
        if name in ("Input", "Output", "Interaction"):
            return flow.block("h2", name) + body + flow.BREAK
        if name in ("quote", "quotation", "verse"):
            return flow.block("blockquote", flow.paragraphs(body))
        if name == "center":
            return flow.block("div", flow.paragraphs(body), ' align="center"')
        if name == "alltt":
            return flow.block("pre", flow.compact(body))
        return flow.BREAK + body + flow.BREAK

    def _list(self, node: Node) -> str:
        items = []
        parts = split(node.nodelist, lambda each: macro_name(each) == "item")
        style = source(argument(node, 0))
        given = _LIST_START.search(style + source(parts[0]))
        start = int(given[1] or int(given[2]) + 1) if given else 1
        for number, (marker, *nodes) in enumerate(parts[1:], start):
            self._last_number = str(number)
            label = flow.styled("strong", self._compact(marker, 0))
            items.append(f"<li>{flow.compact(f'{label} {self.render(nodes)}')}</li>\n")
        tag = words.LISTS[node.environmentname]
        attributes = f' start="{start}"' if start != 1 else ""
        if kind := re.search(r"\\([aA]lph|[rR]oman)|^\(?([aAiI])[.)]*$", style):
            letter = kind[2] or {"r": "i", "R": "I"}.get(kind[1][0], kind[1][0])
            attributes += f' type="{letter}"'
        return self.render(parts[0]) + flow.block(tag, "".join(items), attributes)

    def _subtask(self, node: Node) -> str:
        self._counts["Subtask"] += 1
        points = self._compact(node, -1)
        heading = f"Subtask {self._counts['Subtask']}"
        return flow.block("h3", f"{heading} (points: {points})" if points else heading)

    def _figure(self, node: Node) -> str:
        name, outer = node.environmentname, (self._width_px, self._float)
        self._width_px = self._length_px(source(argument(node, -1))) or self._width_px
        if name != "minipage":
            self._float = "" if name == "subfigure" else "Table" if "table" in name else "Figure"
        body = flow.paragraphs(self.render(node.nodelist))
        self._width_px, self._float = outer
        if name == "minipage" and "<figcaption" not in body:
            return flow.block("div", body)
        return flow.block("figure", body, ' class="illustration"' if "wrap" in name else "")

    def _subfigure(self, node: Node) -> str:
        caption = self._compact(node, 1) or self._compact(node, 0)
        body = self._compact(node, -1)
        return (
            flow.block("figure", f"{body}<figcaption>{caption}</figcaption>") if caption else body
        )

    def _caption(self, node: Node) -> str:
        kind = self._float
        if macro_name(node) == "captionof":
            kind = source(argument(node, 1)).title()
        prefix = ""
        if (
            kind in ("Figure", "Table")
            and macro_name(node) != "subcaption"
            and not argument(node, 0)
        ):
            self._counts[kind] += 1
            self._last_number = str(self._counts[kind])
            prefix = f"{kind} {self._last_number}: "
        return flow.block("figcaption", prefix + self._compact(node, -1))

    def _graphic(self, node: Node) -> str:
        options = source(argument(node, 1))
        width, height = (re.search(rf"\b{key}\s*=([^,]*)", options) for key in ("width", "height"))
        size = ""
        if width and (width_px := self._length_px(width[1])):
            size = f' width="{width_px:.0f}"'
        elif height and (height_px := self._length_px(height[1])):
            size = f' height="{height_px:.0f}"'
        return _picture(argument(node, -1), size)

    def _illustration(self, node: Node) -> str:
        width_px = self._length_px(source(argument(node, 0)) + r"\textwidth") or self._width_px / 3
        picture = _picture(argument(node, 1), f' width="{width_px:.0f}"')
        caption = f"<figcaption>{self._compact(node, 2)}</figcaption>"
        return flow.block("figure", picture + caption, ' class="illustration"')

    def _length_px(self, length: str) -> float | None:
        match = _LENGTH.fullmatch(length.strip())
        if match is None or match[1] == ".":
            return None
        return min(float(match[1] or 1) * _UNITS_PX.get(match[2], self._width_px), _PAGE_WIDTH_PX)

    def _link(self, node: Node) -> str:
        given = source(argument(node, 0))
        address = escape(LITERAL.sub(lambda match: self._literals[int(match[1])].text, given))
        label = self._compact(node, 1) if macro_name(node) == "href" else address
        return flow.styled("a", label, f' href="{address}"')

    def _footnote(self, node: Node) -> str:
        text = self._compact(node, -1)
        mark = self._footnote_mark(node) if macro_name(node) == "footnote" else ""
        self._footnotes.append(f'<li id="fn{len(self._footnotes) + 1}">{text}</li>')
        return mark

    def _footnote_mark(self, _: Node) -> str:
        number = len(self._footnotes) + 1
        return f'<sup><a href="#fn{number}">[{number}]</a></sup>'

    def _epigraph(self, node: Node) -> str:
        quote = self.render(argument(node, 0)) + flow.BREAK + self.render(argument(node, 1))
        return flow.block("blockquote", flow.paragraphs(quote))

    def _label(self, node: Node) -> str:
        self._labels[_label_key(node)] = self._last_number
        return ""

    def _reference(self, node: Node) -> str:
        kind = "" if macro_name(node) in ("ref", "eqref") else "Figure&nbsp;"
        return f"{kind}{_LABEL_START}{_label_key(node)}{_LABEL_END}"


def _is_text(node: Node) -> bool:
    return isinstance(node, tex.LatexCharsNode | tex.LatexSpecialsNode)


def _label_key(node: Node) -> str:
    return source(argument(node, 0)).encode().hex()


def _picture(name: Sequence[Node], size: str) -> str:
    path = re.sub(r'[{}"]', "", source(name)).replace("\\_", "_")
    return f'<img src="{escape(path)}" alt=""{size}>'
