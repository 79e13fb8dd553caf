import html
import io
import re

import pytest

from judge.source import MAX_SOURCE_BYTES
from problems import model
from tests.web.harness import Worker, on_both_databases, outcome, words
from web.pages.paging import PAGE_SIZE
from web.submissions.tables import Submission

TYPED = "\n# </textarea> é\nprint(1)\n"


def send(person, source=TYPED, language="python3", file=(b"", "")):
    upload = (io.BytesIO(file[0]), file[1])
    typed = source.replace("\n", "\r\n")
    return person.post("/problems/sum", source=typed, language=language, file=upload)


def editor_text(response):
    box = re.search(r'<textarea id="source"[^>]*>\n(.*?)</textarea>', response.text, re.S)
    return html.unescape(box[1])


def listed(response):
    return [int(number) for number in re.findall(r'id="submission-(\d+)"', response.text)]


def test_typed_text_is_stored_as_typed_and_can_be_edited_again(web, ada):
    address = send(ada).headers["Location"]
    assert ada.get(f"{address}/source", buffered=True).text == TYPED
    query = f"?edit={address.rpartition('/')[2]}"
    assert editor_text(ada.get(f"/problems/sum{query}")) == TYPED
    assert web.person("eve").get(f"/problems/sum{query}").status_code == 404


def test_an_upload_keeps_its_bytes(ada):
    content = b"\xef\xbb\xbf# \xbf\xf3\xb3\xe6\r\nprint(2)\r\n"
    address = send(ada, file=(content, "żółw (1).py")).headers["Location"]
    assert ada.get(f"{address}/source", buffered=True).data == content
    page = words(ada.get(address))
    assert "żółw (1).py" in page
    assert "print(2)" in page


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"source": "\n\n"}, "empty"),
        ({"source": "x" * (MAX_SOURCE_BYTES * 3)}, "256 KiB"),
        ({"language": "cobol"}, "cobol is unknown"),
        ({"file": (b"", "a.py")}, "empty"),
        ({"file": (b"x" * (MAX_SOURCE_BYTES + 1), "a.py")}, "256 KiB"),
        ({"file": (b"\x7fELF\0", "a.out")}, "binary"),
        ({"file": (b"MZ\0", "SZA.EXE")}, "Submit the source"),
        ({"file": ("print(1)".encode("utf-16")[:-1], "a.py")}, "damaged UTF-16"),
    ],
)
def test_a_refusal_names_the_cause_and_keeps_the_text(web, ada, changes, cause):
    response = send(ada, **changes)
    assert response.status_code == 400
    assert cause in re.search(r'id="solution-error".*?</p>', response.text)[0]
    assert editor_text(response) == changes.get("source", TYPED)
    assert web.rows(Submission) == []


def test_the_page_follows_the_judging_and_then_stops_asking(web, ada):
    first, number = ada.submit(), ada.submit()
    assert first < number
    page = ada.get(f"/submissions/{number}")
    assert "1 submission ahead" in words(page)
    poll = html.unescape(re.search(r'hx-get="([^"]+)"', page.text)[1])
    assert ada.get(poll).status_code == 204
    web.worker.claim()
    job = web.worker.claim()
    web.worker.send(job, "heartbeat", tests=[outcome()])
    assert "Judging 1 of 1 tests done" in words(ada.get(poll))
    web.worker.report(job)
    assert "Accepted" in words(ada.get(poll))
    assert "hx-get" not in ada.get(poll).text


def test_a_queued_page_says_when_no_worker_has_its_language(web, ada):
    address = f"/submissions/{ada.submit()}"
    assert "No worker" not in words(ada.get(address))
    web.worker.announce(slots=0)
    Worker(web.app, "compiler", ["c"]).announce()
    assert "No worker with Python 3 is running" in words(ada.get(address))


@on_both_databases
def test_a_program_that_printed_any_bytes_leaves_every_page_whole(web, ada, staff):
    printed = b"\xfe\0<script>".decode(errors="replace")
    messages = {"message": f"secret, not {printed}", "public_message": f"read {printed}"}
    number = ada.submit()
    job = web.worker.claim()
    tests = [outcome(verdict="WA", **messages)]
    assert web.worker.send(job, "heartbeat", tests=tests) == 204
    assert web.worker.report(job, "WA", tests=tests, **messages) == 204
    for path in ("/submissions", "/problems/sum", f"/submissions/{number}"):
        response = ada.get(path)
        assert "Wrong answer" in words(response)
        assert "secret, not" not in response.text
        assert printed not in response.text
    assert f"read {printed}" in words(ada.get(f"/submissions/{number}"))
    assert f"secret, not {printed}" in words(staff.get(f"/submissions/{number}"))


def test_a_judge_error_blames_nobody_and_staff_are_told(web, ada, staff):
    number = ada.submit()
    web.worker.judge_all("JE", tests=[], message="the checker crashed")
    assert "does not count against you" in words(ada.get(f"/submissions/{number}"))
    assert "Tried" not in words(ada.get("/"))
    assert "1 submission ended in a judge error" in words(staff.get("/"))
    staff.post(f"/submissions/{number}/rejudge")
    assert "judge error" not in words(staff.get("/"))


def test_a_partial_score_is_shown_and_is_not_a_solve(web, ada):
    root = model.Group(members=web.manifest().root.members, max_score=100)
    web.add_problem(scored=True, root=root)
    number = ada.submit()
    groups = [{"name": "large", "verdict": None, "score": 0, "max_score": 70}]
    web.worker.judge_all(score="30.50", max_score=100, groups=groups)
    page = words(ada.get(f"/submissions/{number}"))
    for part in ("Partly accepted", "30.5 / 100", "large Skipped 0 / 70"):
        assert part in page
    assert "Partly accepted 30.5" in words(ada.get("/submissions"))
    assert ada.api("leaderboard").json["items"] == []


@pytest.mark.parametrize(("score", "shown"), [("33.3333", "33.33"), ("1E+30", "1" + "0" * 30)])
def test_history_shows_any_score(web, ada, score, shown):
    web.add_problem(scored=True)
    ada.submit()
    web.worker.judge_all(score=score)
    assert f"Accepted {shown} " in words(ada.get("/submissions"))


@on_both_databases
def test_history_is_filtered_and_private(web, ada, staff):
    web.add_problem("other")
    wrong = ada.submit(language="c")
    web.worker.judge_all("WA")
    waiting, theirs = ada.submit(problem="other"), web.person("bob").submit()
    for query, expected in {
        "": [waiting, wrong],
        "verdict=WA": [wrong],
        "verdict=pending": [waiting],
        "language=c": [wrong],
        "problem=other": [waiting],
        "user=bob": [],
        "verdict=%00&problem=%00&language=%fe&user=%00": [],
        f"before={10**30}": [waiting, wrong],
    }.items():
        response = ada.get(f"/submissions?{query}")
        assert (response.status_code, listed(response)) == (200, expected)
    assert listed(staff.get("/submissions?user=BOB")) == [theirs]


def test_history_comes_in_pages_that_keep_the_filter(staff):
    staff.submit(language="c")
    numbers = [staff.submit() for _ in range(PAGE_SIZE + 2)]
    newest = staff.get("/submissions?language=python3")
    older = staff.get(html.unescape(re.search(r'rel="next" href="([^"]+)"', newest.text)[1]))
    assert listed(newest) + listed(older) == numbers[::-1]
    assert 'rel="next"' not in older.text


@pytest.mark.parametrize(("scored", "alias"), [(False, "secret/2"), (True, "secret/gaps/2")])
@pytest.mark.parametrize(
    "report",
    [
        {"public_message": "Test secret/gaps/07-queens: over: Wrong answer"},
        {"public_message": "07-queens failed", "failed_test": "secret/gaps/07-queens: over"},
    ],
    ids=["from an older worker", "in other words"],
)
def test_solvers_know_secret_tests_only_by_number(web, ada, staff, scored, alias, report):
    names = ["sample/tiny", "secret/gaps/01-empty", "secret/gaps/07-queens: over"]
    sample, *secret = (model.Test(name=name, is_sample="sample" in name) for name in names)
    root = model.Group(members=(sample, model.Group(name="secret/gaps", members=tuple(secret))))
    web.add_problem(root=root, scored=scored)
    number = ada.submit()
    tests = [outcome(names[0]), outcome(names[1], "WA"), outcome(names[2], "WA")]
    web.worker.judge_all("WA", tests=tests, **report)
    result = ada.result(number)
    assert [test["name"] for test in result["tests"]] == [names[0], alias[:-1] + "1", alias]
    assert result["message"] == f"Test {alias}: Wrong answer"
    assert "queens" not in ada.get(f"/submissions/{number}").text
    assert [test["name"] for test in staff.result(number)["tests"]] == names


@pytest.mark.parametrize(
    ("source", "is_whole"),
    [
        ('"' * MAX_SOURCE_BYTES, False),
        (("<" * 25 + "\n") * 10_000, False),
        ("x\n" * 100_000, False),
        (("total += weight * 2  # é\n") * 9_000, True),
    ],
    ids=["one line", "many lines", "short lines", "ordinary"],
)
def test_the_largest_source_leaves_room_for_a_replay_in_a_megabyte(ada, source, is_whole):
    page = ada.get(f"/submissions/{ada.submit(source=source)}")
    assert len(page.data) < 650_000
    assert ("Download it to get the rest" not in page.text) == is_whole
