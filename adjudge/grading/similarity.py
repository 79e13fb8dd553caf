"""The similarity report as one HTML file, which needs no site and no network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

import web
from adjudge.grading.submissions import StudentSubmission
from judge.hand_ins.names import code_among
from problems.decoding import decode
from web.core.similarity import Pair, Program, find_pairs, starter_texts

MAX_PAIRS_SHOWN = 200
_WEB = Path(web.__file__).parent / "pages"


def similar_pairs(
    submissions: Sequence[StudentSubmission], starter: Mapping[str, bytes]
) -> list[Pair]:
    works = [
        Program.of_files(each.student, hand_in.language, _texts(code_among(hand_in.files)))
        for each in submissions
        if (hand_in := each.choice.hand_in)
    ]
    return find_pairs(works, starter_texts(_texts(starter)))


def _texts(files: Mapping[str, bytes]) -> dict[str, str]:
    return {path: decode(content) for path, content in files.items()}


def report_html(title: str, pairs: Sequence[Pair], program_count: int) -> str:
    loader = FileSystemLoader([Path(__file__).parent, _WEB / "templates", _WEB / "static"])
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return templates.get_template("similarity_report.html").render(
        title=title, pairs=pairs, program_count=program_count, max_shown=MAX_PAIRS_SHOWN
    )
