"""The JSON that sites and workers of earlier releases send, expect and have stored."""

import json

import pytest

from judge.engine import machine_error
from judge.protocol import ClaimedProblemJob, CustomRunJob, FinalCustomRunReport, FinalReport
from judge.report import PartialReport

JOB = {"attempt": 1, "problem_version": "0" * 64}
DETAIL = {
    "name": "secret/1",
    "verdict": "WA",
    "message": "",
    "public_message": "",
    "input": {"text": "1", "size_bytes": 1, "is_cut": False},
}
TESTS = [
    {"name": name, "verdict": "WA", "cpu_ms": 1, "memory_kib": 1, "public_message": message}
    for name, message in (("sample/1", "Too low"), ("secret/1", ""), ("secret/1: b", "Too high"))
]


@pytest.mark.parametrize(
    ("model", "released"),
    [
        (ClaimedProblemJob, JOB | {"chore_id": 7, "kind": "bench"}),
        (CustomRunJob, JOB | {"trial_id": 7, "kind": "input", "language": "c", "task": {}}),
        (FinalReport, {"attempt": 1, "report": {"verdict": "WA", "exhibit": DETAIL}}),
        (FinalCustomRunReport, {"attempt": 1, "report": {"exhibits": [DETAIL]}}),
        (FinalCustomRunReport, {"attempt": 1, "report": {"search": {"exhibit": DETAIL}}}),
    ],
)
def test_released_keys_are_read_and_written(model, released):
    message = model.model_validate_json(json.dumps(released))
    assert json.loads(message.model_dump_json(exclude_unset=True)) == released


@pytest.mark.parametrize(
    ("message", "failed_test"),
    [
        ("Test sample/1: Too low", "sample/1"),
        ("Test secret/1: Wrong answer", "secret/1"),
        ("Test secret/1: b: Too high", "secret/1: b"),
        ("b was skipped: a group that it depends on was not passed in full.", None),
    ],
)
def test_an_older_reports_failed_test_is_found_among_its_tests(message, failed_test):
    stored = json.dumps({"verdict": "WA", "public_message": message, "tests": TESTS})
    assert PartialReport.model_validate_json(stored).failed_test == failed_test


def test_a_machines_fault_is_sent_as_a_judge_error():
    final = FinalReport(attempt=1, report=machine_error("No compiler"), blames_machine=True)
    sent = json.loads(final.model_dump_json())
    assert (sent["blames_machine"], sent["report"]["verdict"]) == (True, "JE")
