"""The similarity report as one HTML file, which needs no site and no network."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

import web
from adjudge.grading.submissions import StudentSubmission
from problems.decoding import decode
from web.core.similarity import Pair, Program, find_pairs

MAX_PAIRS_SHOWN = 200
_WEB = Path(web.__file__).parent / "pages"


def similar_pairs(submissions: Sequence[StudentSubmission], starter: Sequence[bytes]) -> list[Pair]:
    works = [
        Program(each.student, each.choice.language.id, decode(each.choice.content))
        for each in submissions
        if each.choice.language
    ]
    return find_pairs(works, [decode(text) for text in starter])


def report_html(title: str, pairs: Sequence[Pair], program_count: int) -> str:
    loader = FileSystemLoader([Path(__file__).parent, _WEB / "templates", _WEB / "static"])
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return templates.get_template("similarity_report.html").render(
        title=title, pairs=pairs, program_count=program_count, max_shown=MAX_PAIRS_SHOWN
    )
