"""The statement as LaTeX or PDF, which are all that the legacy format takes."""

import html
import re

import nh3

from problems.decoding import decode
from problems.export.archive import Archive
from problems.export.latex import escape, markdown_to_latex
from problems.model import Problem

_STEM = "problem_statement/problem.en"
_POLYGON_HEADINGS = {
    "InputFile": "Input",
    "OutputFile": "Output",
    "Interaction": "Interaction",
    "Scoring": "Scoring",
    "Note": "Notes",
    "Notes": "Notes",
}
_ARGUMENT = r"\s*\{(?:[^{}]|\{[^{}]*\})*\}"
# The judge adds the title, the limits and the examples itself.
_POLYGON_FRAME = re.compile(
    rf"\\begin\{{problem\}}(?:{_ARGUMENT}){{0,5}}|\\end\{{problem\}}|\\Examples?\b"
    r"|\\begin\{example\}.*?\\end\{example\}",
    re.DOTALL,
)


def write_statement(archive: Archive, problem: Problem) -> None:
    statement, body = problem.statement, ""
    if statement is None:
        archive.warn("There is no statement, so the package has only the title.")
    elif statement.format == "pdf":
        archive.add_stored(f"{_STEM}.pdf", statement.source)
        archive.add_stored("problem.pdf", statement.source)  # Where DOMjudge looks.
        return
    else:
        source = decode(archive.store.read(statement.source))
        for name, digest in statement.files.items():
            archive.add_stored(f"problem_statement/{name}", digest)
        if statement.format == "latex":
            # A figure that came as a PDF is kept as a picture of it.
            for name in (name for name in statement.files if name.endswith(".pdf.png")):
                source = source.replace(f"{{{name.removesuffix('.png')}}}", f"{{{name}}}")
            body = _without_polygon_macros(source)
        elif statement.format == "markdown":
            body = markdown_to_latex(source, archive.warn)
            archive.add_stored(f"{_STEM}.md", statement.source)  # Adjudge prefers it on import.
        elif statement.format == "html":
            body = escape(html.unescape(nh3.clean(source, tags=set())))
            archive.add_stored("problem.html", statement.source)
            archive.warn("The LaTeX statement has only the text of the HTML one.")
        else:
            body = "\\begin{verbatim}\n" + source.replace("\\end{verb", "\\end {verb")
            body += "\n\\end{verbatim}\n"
    title = "" if "\\problemname" in body else f"\\problemname{{{escape(problem.title)}}}\n\n"
    archive.add(f"{_STEM}.tex", title + body)


def _without_polygon_macros(source: str) -> str:
    if "\\problemname" in source:
        return source

    def heading(macro: re.Match[str]) -> str:
        title = _POLYGON_HEADINGS.get(macro[1])
        return f"\\section*{{{title}}}" if title else macro[0]

    return re.sub(r"\\([A-Za-z]+)", heading, _POLYGON_FRAME.sub("", source)).lstrip()
