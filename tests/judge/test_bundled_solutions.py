"""Every solution that ships gets the verdict of its folder, in the sandbox, on all tests."""

import pytest

from problems.bundled import BUNDLED_NAMES, bundled_path, load_bundled
from tests.small_problems import judge

LANGUAGES = {".c": "c", ".cpp": "cpp", ".py": "python3", ".java": "java"}
VERDICTS = {
    "accepted": "AC",
    "wrong_answer": "WA",
    "time_limit_exceeded": "TLE",
    "run_time_error": "RTE",
}


@pytest.mark.parametrize(
    ("name", "path"),
    [
        pytest.param(name, path, id=f"{name}/{path.parent.name}/{path.name}")
        for name in BUNDLED_NAMES
        for path in sorted(bundled_path(name).glob("submissions/*/*.*"))
    ],
)
def test_it_gets_its_verdict(machine, shared_store, name, path):
    machine.warm(LANGUAGES[path.suffix])
    problem = load_bundled(name, shared_store)
    report = judge(machine, shared_store, problem, LANGUAGES[path.suffix], path.read_bytes())
    assert report.verdict == VERDICTS[path.parent.name], report.message
    if report.verdict == "AC":
        assert len(report.tests) == len(problem.tests)
