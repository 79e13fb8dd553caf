"""Hand-ins of several files on the site, judged by a real worker."""

import base64
import io
import re
import zipfile

import pytest

from judge.hand_ins.model import MAX_FILES
from problems.model import UnitTests
from tests.judge.hand_ins.test_reading import PDF, zipped
from tests.web.harness import on_both_databases, words
from web.submissions.intake import LARGE_SUBMISSIONS
from web.submissions.tables import Submission

MAIN, TWICE = (
    "from lib.twice import twice\nprint(twice(int(input())))\n",
    "def twice(n):\n    return 2 * n\n",
)
PROJECT = {"main.py": MAIN, "lib/twice.py": TWICE}


def listed(files):
    return [
        {"name": name, "content": base64.b64encode(each).decode(), "encoding": "base64"}
        if isinstance(each, bytes)
        else {"name": name, "content": each}
        for name, each in files.items()
    ]


def hand_in(person, files, **fields):
    return person.api("submissions", {"problem": "sum", "files": listed(files), **fields})


def uploads(files):
    return [
        (io.BytesIO(e if isinstance(e, bytes) else e.encode()), name) for name, e in files.items()
    ]


def unzipped(response):
    with zipfile.ZipFile(io.BytesIO(response.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@on_both_databases
def test_a_project_is_judged_shown_and_downloaded(web, ada, doubling, work):
    files = {f"hw/{name}": each for name, each in PROJECT.items()}
    files |= {"hw/report.pdf": PDF, "hw/<b>.html": "<script>", "hw/.git/HEAD": "x"}
    number = hand_in(ada, {"hw.zip": zipped(files)}).json["id"]
    work()
    assert ada.result(number)["verdict"] == "AC"
    page = ada.get(f"/submissions/{number}")
    assert all(said in words(page) for said in ("return 2 * n", "report.pdf Not judged", ".git/"))
    assert "<script>" not in page.text
    assert list(unzipped(ada.get(f"/submissions/{number}/source"))) == [
        *PROJECT,
        *("not-judged/<b>.html", "not-judged/report.pdf"),
    ]
    address = f"/submissions/{number}/files/not-judged/<b>.html"
    extra = ada.get(address, buffered=True)
    assert (extra.data, extra.mimetype) == (b"<script>", "application/octet-stream")
    assert extra.headers["Content-Disposition"].startswith("attachment")
    assert web.person("bo").get(address).status_code == 404


@on_both_databases
def test_a_worker_that_knows_no_projects_gets_none(web, ada, doubling):
    hand_in(ada, PROJECT)
    ada.post("/problems/sum/tries", kind="samples", file=uploads(PROJECT))
    lone = hand_in(ada, {"a.py": "print(1)"}).json["id"]
    assert [each.manifest is None for each in web.rows(Submission)] == [False, True]
    assert web.worker.claim()["submission_id"] == lone
    assert web.worker.claim() is None
    claim = {"worker": "old", "languages": ["python3"], "kinds": ["samples"]}
    assert web.worker.post("trials/claims", claim).status_code == 204
    assert web.worker.post("trials/claims", claim | {"takes_projects": True}).status_code == 200


@pytest.mark.parametrize(
    ("files", "anchor"),
    [
        (PROJECT | {"lib/twice.py": "def twice(n):\n    return n / 0\n"}, "F2-L2"),
        ({"a.c": '#include "b.h"\nint main() {}', "inc/b.h": "\n\nint broken(;"}, "F2-L3"),
    ],
)
def test_an_error_links_to_its_line_in_another_file(ada, doubling, work, files, anchor):
    number = hand_in(ada, files).json["id"]
    work()
    page = ada.get(f"/submissions/{number}").text
    assert f'href="#{anchor}"' in page
    assert f'id="{anchor}"' in page


def test_the_samples_and_the_search_run_a_project(ada, doubling, work):
    started = ada.post(
        "/problems/sum/tries",
        kind="samples",
        file_path=list(PROJECT),
        source=list(PROJECT.values()),
    )
    work()
    assert "Accepted" in words(ada.get(re.search(r"/tries/\d+", started.text)[0]))
    number = hand_in(ada, PROJECT | {"lib/twice.py": "def twice(n): return min(2 * n, 4)"}).json[
        "id"
    ]
    work()
    ada.post(f"/submissions/{number}/search")
    work()
    assert "smallest failing input" in words(ada.get(f"/submissions/{number}"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"files": listed({"a.py": "print(1)", "b.py": "print(2)"})}, "a.py, b.py"),
        ({"files": listed(PROJECT), "source": "print(1)"}, "either source or files"),
        ({"files": []}, "either source or files"),
        ({"files": [{"name": "a.py", "content": "!", "encoding": "base64"}]}, "a.py: This is not"),
        ({"files": listed({f"{n}.py": "" for n in range(MAX_FILES + 1)})}, "limit is 500"),
    ],
)
def test_the_api_refuses_with_the_cause(web, ada, doubling, fields, cause):
    response = ada.api("submissions", {"problem": "sum", **fields})
    assert (response.status_code, web.rows(Submission)) == (400, [])
    assert cause in response.json["error"]


def test_the_form_starts_from_the_starter_and_names_a_missing_file(web, ada):
    starter = {"calc.py": web.site.store.add(b"# calc"), "stack.py": web.site.store.add(b"# stack")}
    task = UnitTests(framework="pytest", is_prepared=True)
    web.add_problem(task=task, starter=starter, required_files=list(starter), languages=["python3"])
    assert re.findall(r'name="file_path" value="(.*?)"', ada.get("/problems/sum").text) == list(
        starter
    )
    refused = ada.post("/problems/sum", file_path=["calc.py", "stak.py"], source=["a = 1", "b = 2"])
    assert (refused.status_code, web.rows(Submission)) == (400, [])
    assert all(said in words(refused) for said in ("missing: stack.py", "a = 1", "b = 2"))


def test_a_large_report_is_taken_and_carried_over_without_javascript(web, ada, doubling):
    report = PDF + bytes(6 << 20)
    clutter = {f"hw/venv/{number}.py": "" for number in range(1500)}
    files = {f"hw/{name}": each for name, each in (PROJECT | {"report.pdf": report}).items()}
    first = ada.post("/problems/sum", language="cpp", folder=uploads(files | clutter))
    number = first.location.rpartition("/")[2]
    assert 'value="not-judged/report.pdf" checked' in ada.get(f"/problems/sum?edit={number}").text
    again = {"file_path": list(PROJECT), "source": [MAIN, "twice = abs"], "language": "python3"}
    again |= {"carried": "not-judged/report.pdf", "carried_from": number}
    stored = unzipped(ada.get(ada.post("/problems/sum", **again).location + "/source"))
    assert (stored["lib/twice.py"], stored["not-judged/report.pdf"]) == (b"twice = abs", report)
    assert web.person("bo").post("/problems/sum", **again).status_code == 404


def test_a_long_project_is_shown_a_part_at_a_time(ada, doubling):
    files = {"main.py": "import a, b", "a.py": "a = 1\n" * 6000, "b.py": "b = 1\n" * 6000}
    address = f"/submissions/{hand_in(ada, files).json['id']}"
    page = ada.get(address).text
    assert ('id="F2-L6000"' in page, 'id="F3-L1"' in page, "?file=3" in page) == (True, False, True)
    assert 'id="F3-L6000"' in ada.get(f"{address}?file=3").text


def test_large_submissions_have_a_rate_of_their_own(web, ada, doubling):
    with web.db() as db:
        for _ in range(LARGE_SUBMISSIONS.count - 1):
            LARGE_SUBMISSIONS.spend(db, ada.user.id)
    large = PROJECT | {"report.pdf": bytes(1 << 20)}
    statuses = [hand_in(ada, files).status_code for files in (large, large, PROJECT)]
    assert statuses == [202, 429, 202]
