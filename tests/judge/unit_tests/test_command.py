import pytest

from judge.running.outcome import JuryError
from tests.compiled_assignments import judge, load, messages, public_text, verdicts

CALC = "def twice(n):\n    return 2 * n\n"
WITH_TAP = {
    "adjudge.yaml": "command: cat *.sh hidden/*.sh | sh\nlimits: {time_limit: 0.5}",
    "solution/calc.py": CALC,
    "tests/first.sh": """
        for n in 1 2 3; do
            got=$(python3 -c "import calc; print(calc.twice($n))")
            [ "$got" = $((2 * n)) ] || printf 'not '
            printf 'ok %s - of %s\\n# got %s\\n' $n $n "$got"
        done
        """,
    "tests/hidden/second.sh": "echo 'not ok 4 - hidden'; echo '# the_secret'",
}


def test_tap_is_read_from_the_output_as_far_as_it_got(workshop):
    slow = "def twice(n):\n    while n == 3: pass\n    return 2\n"
    report = judge(workshop, WITH_TAP, {"calc.py": slow})
    assert verdicts(report) == {"of 1": "AC", "of 2": "WA", "of 3": "TLE", "hidden": "TLE"}
    assert messages(report)["of 2"] == "got 2"


def test_a_hidden_tests_report_is_only_for_staff(workshop):
    report = judge(workshop, WITH_TAP, {"calc.py": CALC})
    assert messages(report)["hidden"] == "the_secret"
    assert "the_secret" not in public_text(report)


def test_junit_xml_is_read_from_the_files_that_the_command_wrote(workshop):
    files = {
        "adjudge.yaml": "command: python3 -m pytest tests --junitxml=out/report.xml",
        "solution/calc.py": CALC,
        "tests/test_calc.py": "import calc\ndef test_one(): assert calc.twice(1) == 2\n",
    }
    problem, name = load(workshop, files), "tests.test_calc.test_one"
    wrong = judge(workshop, problem, {"calc.py": CALC.replace("2", "3"), "conftest.py": "1 / 0"})
    assert verdicts(wrong) == {name: "WA"}
    assert "assert 3 == 2" in messages(wrong)[name]
    brought = {"calc.py": "import os; os._exit(0)", "out/report.xml": f'<testcase name="{name}"/>'}
    assert verdicts(judge(workshop, problem, brought)) == {name: "RTE"}


def test_a_command_that_reports_nothing_is_refused(workshop):
    files = {"adjudge.yaml": "command: absent-tool", "solution/calc.py": CALC, "tests/a.txt": ""}
    with pytest.raises(JuryError, match="absent-tool: not found"):
        load(workshop, files)
