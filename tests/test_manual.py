"""The manual's links, and the paths that it and the code cite, lead somewhere."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE_FOLDERS = ("adjudge", "bench", "checkers", "judge", "problems", "scripts", "tests", "web")
# Capitals mark a placeholder, as in `checkers/NAME.py`.
SOURCE_PATH = re.compile(rf"(?:{'|'.join(SOURCE_FOLDERS)}|docs|migrations|\.ci)/[a-z0-9_./-]*")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def spans(page):
    return [span for block in blocks(page) for span in block.children or ()]


def anchors(page):
    """As GitHub makes them from headings."""
    found = blocks(page)
    titles = [found[n + 1].content for n, each in enumerate(found) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each relative link or picture."""
    for span in spans(page):
        if url := span.attrs.get("href") or span.attrs.get("src"):
            scheme, _, path, _, anchor = urlsplit(url)
            if not scheme:
                yield (page.parent / path).resolve() if path else page.resolve(), anchor


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


@each_page
def test_cited_paths_exist(page):
    cited = [span.content for span in spans(page) if span.type == "code_inline"]
    cited = [path for path in cited if path != "tests/hidden/"]  # That one is an assignment's.
    assert [p for p in cited if SOURCE_PATH.fullmatch(p) and not (ROOT / p).exists()] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    listed = {target for target, _ in links(ROOT / "README.md")}
    assert {page.resolve() for page in PAGES[1:]} <= listed
    shown = {target for page in PAGES for target, _ in links(page)}
    assert {picture.resolve() for picture in (ROOT / "docs/images").iterdir()} <= shown


def test_pages_that_the_code_cites_exist():
    files = [ROOT / "Makefile", ROOT / "Dockerfile", ROOT / "docker-compose.yml"]
    for folder in SOURCE_FOLDERS:
        files += (ROOT / folder).rglob("*")
    texts = (f.read_bytes() for f in files if f.is_file() and f.suffix != ".pyc")
    page = re.compile(rb"(?<!\.)docs/[\w/-]+\.md")  # An Exercism exercise has a `.docs`.
    cited = {path.decode() for text in texts for path in page.findall(text)}
    assert "docs/architecture.md" in cited
    assert [path for path in cited if not (ROOT / path).exists()] == []
