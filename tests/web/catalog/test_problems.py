from decimal import Decimal

import pytest
from sqlalchemy import update

from problems.model import Limits, Sample, Statement
from tests.web.harness import on_both_databases, words
from web.catalog.problems import update_bundled
from web.catalog.tables import ProblemRecord, ProblemVersion


def test_the_page_has_statement_samples_and_each_languages_limits(web):
    web.add_problem(limits=Limits(time_ms=1500, memory_mib=256, time_factors={"c": Decimal("0.5")}))
    response = web.visitor.get("/problems/sum")
    assert "<math" in response.text
    for part in ["1 2", "C 750 ms 256 MiB", "C++ 1.5 s 256 MiB", "Python 3 3.75 s 272 MiB"]:
        assert part in words(response)
    assert "secret" not in response.text


def test_a_problems_own_text_stays_text(web, ada):
    markup = "</pre><script>alert(1)</script>"
    digest = web.site.store.add(markup.encode() + b"\xfe")
    web.add_problem(title=markup, credit=markup, samples=(Sample(input=digest),))
    number = ada.submit()
    for path in ("/", "/problems/sum", "/submissions", f"/submissions/{number}"):
        response = ada.get(path)
        assert markup in words(response)
        assert markup not in response.text


def test_a_large_sample_is_cut_on_the_page_and_whole_in_the_download(web):
    content = b"12345\n" * 100_000
    web.add_problem(samples=(Sample(input=web.site.store.add(content)),))
    assert "only the start" in words(web.visitor.get("/problems/sum"))
    assert web.visitor.get("/problems/sum/samples/1/input", buffered=True).data == content


def test_served_files_cannot_run_script(web):
    digest = web.site.store.add(b"<script>alert(1)</script>")
    files = dict.fromkeys(["é d/a.SVG", "a.html", "a\nb.js"], digest)
    statement = Statement(format="text", source=digest, files=files)
    web.add_problem(statement=statement, attachments=files)
    for path in ["files/é d/a.SVG", "files/a.html", "attachments/é d/a.SVG", "attachments/a.html"]:
        response = web.visitor.get(f"/problems/sum/{path}", buffered=True)
        assert response.headers["Content-Security-Policy"].startswith("sandbox;")
        is_picture = path == "files/é d/a.SVG"
        assert response.mimetype == ("image/svg+xml" if is_picture else "application/octet-stream")


@pytest.mark.parametrize(
    "path",
    [
        "files/{secret}",
        "files/../{secret}",
        "attachments/{secret}",
        "files/secret/1.in",
        "samples/0/input",
        "samples/2/input",
        "samples/1/interaction",
        "statement.pdf",
    ],
)
def test_no_other_file_is_served(web, admin, path):
    secret = web.manifest().tests[0].input
    assert admin.get(f"/problems/sum/{path.format(secret=secret)}").status_code == 404


def test_a_pdf_statement_is_embedded(web):
    web.add_problem(statement=Statement(format="pdf", source=web.site.store.add(b"%PDF-1.4")))
    assert 'src="/problems/sum/statement.pdf#' in web.visitor.get("/problems/sum").text
    response = web.visitor.get("/problems/sum/statement.pdf", buffered=True)
    assert (response.mimetype, response.data) == ("application/pdf", b"%PDF-1.4")


def test_a_draft_is_hidden_everywhere_but_from_staff(web, ada, staff):
    number = ada.submit()
    web.worker.judge_all()
    web.add_problem(published=False)
    for path in ("/problems/sum", "/problems/sum/samples/1/input", f"/submissions/{number}"):
        assert ada.get(path).status_code == 404
        assert staff.get(path, buffered=True).status_code == 200
    for path in ("/", "/submissions"):
        assert "The sum problem" not in ada.get(path).text
    assert ada.api("problems").json == ada.api("leaderboard").json == {"items": []}
    assert ada.try_submit().status_code == 404
    assert "Draft" in words(staff.get("/"))
    assert staff.try_submit().status_code == 202


@on_both_databases
def test_a_bundled_problem_follows_upgrades_but_not_over_staffs_changes(web):
    def bundle(title):
        with web.db() as db:
            update_bundled(db, web.site.store, web.manifest("bundled", title=title))
        record = web.rows(ProblemRecord)[-1]
        return record.title, record.published

    assert bundle("First") == bundle("First") == ("First", True)
    web.change(update(ProblemRecord).values(published=False))
    assert bundle("Second") == ("Second", False)
    record = web.add_problem("bundled", title="Ours")
    assert bundle("Third") == ("Ours", True)
    assert sum(row.problem_id == record.id for row in web.rows(ProblemVersion)) == 3


def test_a_sample_may_be_downloaded_otherwise_than_shown(web):
    add = web.site.store.add
    abridged = Sample(input=add(b"1 2 ..."), output=add(b"6"), input_download=add(b"1 2 3"))
    web.add_problem(samples=(abridged,))
    page = words(web.visitor.get("/problems/sum"))
    assert "1 2 ..." in page
    assert "download the input file" in page
    assert "download the output file" not in page
    for part, content in (("input", b"1 2 3"), ("output", b"6")):
        assert web.visitor.get(f"/problems/sum/samples/1/{part}", buffered=True).data == content
    assert "output_download" not in abridged.model_dump_json()
