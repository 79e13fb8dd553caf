"""Markdown as the body of a LaTeX statement."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
)
_AROUND = {
    "paragraph": ("", "\n\n"),
    "em": ("\\emph{", "}"),
    "strong": ("\\textbf{", "}"),
    "th": ("\\textbf{", "}"),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "list_item": ("\\item ", ""),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\\\\n", ""),
    "hr": ("\\medskip\\hrule\\medskip\n\n", ""),
}
_ALIGNMENTS = {"text-align:center": "c", "text-align:right": "r"}
_PICTURE = re.compile(r"[\w./-]+\.(png|jpe?g|pdf)", re.IGNORECASE | re.ASCII)


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def markdown_to_latex(source: str, warn: Callable[[str], object]) -> str:
    parser = MarkdownIt("commonmark").enable("table").use(footnote_plugin)
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    source = re.sub(r"\{\{(nextsample|remainingsamples)\}\}", "", source)
    root = SyntaxTreeNode(parser.parse(source))
    notes = {node.meta["id"]: node for node in root.walk() if node.type == "footnote"}

    def inside(node: SyntaxTreeNode) -> str:
        return "".join(map(render, node.children))

    def render(node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return escape(node.content)
            case "code_inline":
                return f"\\texttt{{{escape(node.content)}}}"
            case "fence" | "code_block":
                return f"\\begin{{verbatim}}\n{node.content}\\end{{verbatim}}\n\n"
            case "math_inline":
                return f"${node.content}$"
            case "math_inline_double" | "math_block":
                return f"\\[{node.content.strip()}\\]" + ("\n\n" if node.block else "")
            case "heading":
                command = "section" if node.tag in ("h1", "h2") else "subsection"
                return f"\\{command}*{{{inside(node)}}}\n\n"
            case "link":
                address = re.sub(r"[%#]", r"\\\g<0>", str(node.attrs["href"]))
                return f"\\href{{{address}}}{{{inside(node)}}}"
            case "image" if _PICTURE.fullmatch(str(node.attrs["src"])):
                picture = f"\\includegraphics[width=0.6\\textwidth]{{{node.attrs['src']}}}"
                return f"\\begin{{center}}{picture}\\end{{center}}"
            case "image":
                name = str(node.attrs["src"])[:60]
                warn(f"LaTeX cannot show {name}, so its description stands in its place.")
                return f"\\emph{{(Picture: {inside(node)})}}"
            case "table":
                rows = [row.children for row in node.walk() if row.type == "tr"]
                columns = "".join(_ALIGNMENTS.get(str(c.attrs.get("style")), "l") for c in rows[0])
                head, *body = (" & ".join(map(render, row)) + " \\\\\n" for row in rows)
                table = f"\\begin{{tabular}}{{{columns}}}\n{head}\\hline\n{''.join(body)}"
                return f"{table}\\end{{tabular}}\n\n"
            case "footnote_ref" if node.meta["id"] in notes:
                return f"\\footnote{{{inside(notes.pop(node.meta['id'])).strip()}}}"
            case "footnote_block":
                return ""
            case "html_inline" | "html_block":
                warn("HTML tags in the statement were left out of its LaTeX.")
                return escape(re.sub(r"<[^<>]*>", "", node.content))
        before, after = _AROUND.get(node.type, ("", ""))
        return before + inside(node) + after

    return inside(root)
