import base64
from decimal import Decimal

import pytest

from judge.source import MAX_SOURCE_BYTES
from tests.clock import advance_clock
from tests.web.harness import at_once, on_both_databases, outcome
from web.submissions.intake import SUBMISSIONS
from web.submissions.tables import Judging, Submission


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"source": ""}, 400, "empty"),
        ({"source": " \r\n"}, 400, "empty"),
        ({"source": "x" * (MAX_SOURCE_BYTES + 1)}, 400, "256 KiB"),
        ({"source": "x" * (5 << 20)}, 413, "256 KiB"),
        ({"source": "\x7fELF\0\0"}, 400, "binary"),
        ({"source": "\ud800"}, 400, "Invalid JSON"),
        ({"source": 7}, 400, "source: Input should be a valid string"),
        ({"source": "é?", "encoding": "base64"}, 400, "not base64"),
        ({"file_name": "SZA.EXE"}, 400, "Submit the source"),
        ({"language": "cobol"}, 400, "language cobol is unknown"),
        ({"language": ""}, 400, "Choose one of: c, cpp, python3"),
        ({"language": "", "file_name": "a.txt"}, 400, "a.txt does not tell the language"),
        ({"problem": "other"}, 404, "no such problem"),
        ({"contest": "finals"}, 404, "no such contest"),
    ],
)
def test_a_bad_submission_is_refused_with_its_cause(web, ada, changes, status, cause):
    response = ada.try_submit(**changes)
    assert response.status_code == status
    assert list(response.json) == ["error"]
    assert cause in response.json["error"]
    assert web.rows(Submission) == []


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"null", b"{}", b"\xfe", b"[" * 100_000])
def test_a_body_that_is_not_the_right_json_is_refused(ada, body):
    response = ada.api("submissions", data=body)
    assert (response.status_code, list(response.json)) == (400, ["error"])


@pytest.mark.parametrize(
    "source",
    [b"\xef\xbb\xbfprint(1)\r\n", "# żółć\nprint(1)".encode("cp1250"), b"\x01" * MAX_SOURCE_BYTES],
    ids=["windows", "cp1250", "largest"],
)
def test_a_source_reaches_the_worker_byte_for_byte(web, ada, source):
    ada.submit(source=base64.encodebytes(source).decode(), encoding="base64")
    assert web.worker.get(f"files/{web.worker.claim()['source']}").data == source


def test_a_utf16_source_reaches_the_worker_as_utf8(web, ada):
    ada.submit(source=base64.b64encode("print('ż')".encode("utf-16")).decode(), encoding="base64")
    assert web.worker.get(f"files/{web.worker.claim()['source']}").text == "print('ż')"


def test_the_largest_source_fits_with_every_byte_escaped(ada):
    assert ada.try_submit(source="\x01" * MAX_SOURCE_BYTES).status_code == 202


def test_the_file_name_can_tell_the_language(web, ada):
    ada.submit(language="", file_name="C:\\Users\\ada\\SZA.CPP")
    [submission] = web.rows(Submission)
    assert (submission.language, submission.file_name) == ("cpp", "SZA.CPP")


def test_a_problem_may_allow_only_some_languages(web, ada):
    web.add_problem(languages=("c", "rust"))
    assert ada.try_submit().json["error"].endswith("Choose one of: c.")
    assert ada.try_submit(language="c").status_code == 202


def test_each_viewer_gets_the_message_meant_for_them(web, ada, staff):
    number = ada.submit()
    messages = {"message": "expected 42", "public_message": "line 1 differs"}
    job = web.worker.claim()
    web.worker.send(job, "heartbeat", tests=[outcome(verdict="WA", **messages)])
    assert "expected 42" not in ada.api(f"submissions/{number}").text
    web.worker.report(job, "WA", tests=[outcome(verdict="WA", **messages)], **messages)
    for person, message in [(ada, "line 1 differs"), (staff, "expected 42")]:
        result = person.result(number)
        assert result["message"] == message
        assert result["tests"] == [outcome(verdict="WA", message=message, score=None)]
    assert web.person("eve").api(f"submissions/{number}").status_code == 404
    assert web.visitor.api(f"submissions/{number}").status_code == 401


@on_both_databases
def test_scores_are_stored_exactly_and_sent_as_numbers(web, ada):
    number = ada.submit()
    score = "33.333333333333333333333333"
    group = {"name": "small", "verdict": "AC", "score": "0.1", "max_score": "10"}
    web.worker.judge_all(score=score, groups=[group])
    assert web.rows(Judging)[0].score == Decimal(score)
    assert ada.result(number)["score"] == pytest.approx(100 / 3)
    assert ada.result(number)["groups"] == [group | {"score": 0.1, "max_score": 10}]


@on_both_databases
def test_nul_and_huge_numbers_never_upset_the_database(web, ada):
    assert ada.try_submit(problem="s\0m").status_code == 404
    assert ada.api(f"submissions/{10**30}").status_code == 404
    assert ada.api("submissions/999999999").status_code == 404
    assert ada.api("tokens", {"username": "a\0", "password": "\0"}).status_code == 401
    number = ada.submit(file_name="a\0.py")
    web.worker.judge_all("WA", public_message="read \0\ufffd")
    assert ada.result(number)["message"] == "read \0\ufffd"


@on_both_databases
def test_the_submission_limit_is_exact_and_per_account(web, ada, staff):
    batches = at_once(*[lambda: [ada.try_submit() for _ in range(11)]] * 6)
    refused = [each for batch in batches for each in batch if each.status_code != 202]
    assert len(web.rows(Submission)) == SUBMISSIONS.count == 66 - len(refused)
    assert {each.status_code for each in refused} == {429}
    assert "60 a minute" in refused[0].json["error"]
    assert 0 < int(refused[0].headers["Retry-After"]) <= 60
    web.person("bob").submit()
    advance_clock(seconds=61)
    ada.submit()


def test_staff_have_no_submission_limit(staff):
    assert {staff.try_submit().status_code for _ in range(SUBMISSIONS.count + 1)} == {202}
