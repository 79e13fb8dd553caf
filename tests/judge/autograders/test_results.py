import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.autograders.reporting import report_of
from judge.autograders.results import UnreadableResultsError, read_results
from judge.feedback.visibility import ALWAYS, visible_part
from judge.report import Report
from tests.judge.autograders.packages import finished_run


def report(results, full_marks=None, printed=b"", **options):
    run = finished_run(results if isinstance(results, bytes) else json.dumps(results), printed)
    return report_of(read_results(run.results), run, full_marks and Decimal(full_marks), **options)


def scored(*pairs, **top):
    return {"tests": [{"score": score, "max_score": best} for score, best in pairs], **top}


@pytest.mark.parametrize(
    ("results", "full_marks", "expected"),
    [
        (scored((2, 2), (3, 3)), None, "AC 5/5"),
        (scored((2, 2), (1.5, 3)), None, "WA 3.5/5"),
        (scored((0.1, 0.1), (0.2, 0.2), score=0.1 + 0.2), None, "AC 0.3/0.3"),
        (scored(("2", "2"), (None, 3)), None, "WA 2/5"),
        (scored((2, 2), (3, 3), score=4), None, "WA 4/5"),
        (scored((2, 2), score=0), None, "WA 0/2"),
        (scored((2, 2), score=100), None, "AC 100/None"),
        (scored((2, 2), score=100), 100, "AC 100/100"),
        (scored((2, 2)), 5, "WA 2/5"),
        (scored((2, 2), (3, 3)), 2, "AC 5/5"),
        (scored((2, 2), (1, 0)), 2, "AC 3/2"),
        (scored((2, 2), (-3, 0)), 2, "WA -1/2"),
        (scored((2, None), (0, None)), None, "AC 2/None"),
        (scored((2, None), (0, None)), 4, "WA 2/4"),
        ({"score": 7}, 10, "WA 7/10"),
        ({"score": 0, "output": "It does not compile."}, None, "WA 0/None"),
        ({"tests": []}, None, "WA 0/None"),
        ({"tests": [{"status": "passed"}]}, None, "AC 0/None"),
        ({"tests": [{"status": "passed", "score": 5, "max_score": 10}]}, None, "AC 5/10"),
        ({"tests": [{"status": "failed", "score": 5, "max_score": 5}]}, None, "WA 5/5"),
    ],
)
def test_the_verdict_and_the_points(results, full_marks, expected):
    found = report(results, full_marks)
    assert f"{found.verdict} {found.score}/{found.max_score}" == expected


def test_stated_full_marks_stand_whatever_a_run_names():
    assert report(scored((8, 8), (2, 4)), 8, is_stated=True).max_score == 8


def test_every_test_gets_a_name_of_its_own():
    names = [{"name": "a"}, {"name": "a (2)"}, {"name": "a"}, {}, {"number": 1.1}, {"name": "b\nc"}]
    found = [test.name for test in report({"tests": names}).tests]
    assert found == ["a", "a (2)", "a (3)", "4", "1.1", "b c"]


def test_formatted_output_becomes_text():
    tests = [
        {"output": "<b>1 &lt; 2</b><br>x", "name": "<i>a</i>", "name_format": "html"},
        {"output": "<b>kept</b>", "output_format": "text"},
        {"output": "\x1b[31mred\x1b[0m \ud800\0", "output_format": "ansi"},
    ]
    found = report({"tests": tests, "test_output_format": "html", "output": "<p>no <vector></p>"})
    assert [test.message for test in found.tests] == ["1 < 2\nx", "<b>kept</b>", "red ?\\x00"]
    assert (found.tests[0].name, found.public_message) == ("a", "no <vector>")


def test_what_is_not_visible_is_in_no_public_part():
    tests = [
        {"name": "SECRET", "status": "failed"},
        {"name": "SECRET", "status": "failed", "visibility": "hiden"},
        {"name": "open", "status": "failed", "visibility": "visible", "output": "No."},
    ]
    results = {"tests": tests, "visibility": "after_due_date", "output": "SECRET"}
    found = report(results, printed=b"SECRET")
    assert (found.public_message, found.visibility) == ("Test open: No.", "hidden")
    assert "SECRET" not in visible_part(found, ALWAYS).model_dump_json(exclude={"message"})
    assert report({"score": 1, "visibility": "after_published"}).visibility == "after_published"
    assert "said" in report({"score": 1, "stdout_visibility": "visible"}, 1, b"said").public_message


@pytest.mark.parametrize(
    "content",
    [
        b'\xef\xbb\xbf{"score": 1}',
        b'{"score": 1, "output": "a\nb\xff"}',
        '{"score": 1}'.encode("utf-16"),
    ],
)
def test_it_is_read_as_scripts_write_it(content):
    assert report(content).score == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "was not written"),
        (b" \n", "is empty"),
        (b'Hello\n{"score": 1}', r"is not JSON \(line 1"),
        (b"[1]", "neither"),
        (b"{}", "neither"),
        (b'{"score": NaN}', "bad `score`"),
        (b'{"score": 1e999}', "bad `score`"),
        (b'{"tests": [{"max_score": "many"}]}', "bad `max_score`"),
        (b'{"tests": [3]}', "bad `tests`"),
        pytest.param(b"[" * 200_000, "nested too deeply", id="deep"),
    ],
)
def test_what_cannot_be_read_is_named(content, cause):
    with pytest.raises(UnreadableResultsError, match=cause):
        read_results(content)


_KEYS = st.sampled_from(["score", "max_score", "name", "output", "status", "visibility", "tests"])
_VALUES = st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.lists(st.text())
_PARTS = st.dictionaries(_KEYS, _VALUES)


@given(_PARTS, st.lists(_PARTS, max_size=3))
def test_any_results_give_a_report_or_a_cause(top, tests):
    try:
        found = report({"tests": tests} | top)
    except UnreadableResultsError:
        return
    assert Report.model_validate_json(found.model_dump_json()) == found
