from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.machine import Machine
from judge.settings import JudgeSettings
from tests.judge.autograders.packages import DOUBLING, HALF_RIGHT, RESULTS, RIGHT, Prepared, write

SAYS_OUTPUT = f"""#!/bin/bash
bash /autograder/source/steps.sh > /tmp/said 2>&1
python3 -c 'import json; print(json.dumps(dict(score=1, output=open("/tmp/said").read())))' \\
    > {RESULTS}
"""


@pytest.fixture
def prepared(machine, store, tmp_path):
    return lambda files, on=machine: Prepared(on, store, write(tmp_path / "lab", files))


def points(report):
    return f"{report.verdict} {report.score}/{report.max_score}"


@pytest.mark.parametrize("without", [(), ("namespaces",), ("landlock",)], ids=str)
def test_several_runs_at_once_get_their_own_marks(machine, prepared, without):
    if lacking := machine.sandbox.missing.keys() - set(without):
        pytest.skip(f"this machine has no {', '.join(lacking)}")
    lab = prepared(DOUBLING, Machine(JudgeSettings(), without=without))
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lab.judge, [RIGHT, HALF_RIGHT] * 2))
    assert list(map(points, reports)) == ["AC 10/10", "WA 5/10"] * 2


def test_a_run_that_stops_early_keeps_the_references_full_marks(prepared):
    report = prepared(DOUBLING).judge("def double(n): return 4 // (3 - n)")
    assert (points(report), len(report.tests)) == ("WA 5/10", 1)


def test_no_results_are_the_students_fault_while_the_reference_works(prepared):
    lab = prepared(DOUBLING | {"adjudge.yaml": "time_limit: 2\nmemory_limit: 200"})
    report = lab.judge("def double(")
    assert points(report) == "RTE 0/10"
    assert "results.json was not written" in report.public_message
    assert "grade.py" not in report.public_message
    assert '"/autograder/source/work.py"' in report.message
    assert points(lab.judge("while True: print('x' * 999)")) == "TLE 0/10"
    assert points(lab.judge("held = b'x' * (300 << 20)")) == "MLE 0/10"


def test_it_is_a_judge_error_only_if_the_reference_fails_alike(prepared):
    broken = {"grade.py": "import work, missing_library", "setup.sh": "apt install -y no-such-tool"}
    lab = prepared(DOUBLING | broken | {"adjudge.yaml": "time_limit: 2"})
    report = lab.judge()
    assert report.verdict == "JE"
    assert "missing_library" in report.message
    assert "sudo apt install no-such-tool" in report.message
    assert lab.judge("while True: pass").verdict == "TLE"
    assert "results.json was not written" in lab.verify().errors[0]


def test_with_no_reference_it_is_never_a_judge_error(prepared):
    assert prepared({"run_autograder": "exit 3"}).judge().verdict == "RTE"


def test_the_reference_is_kept_out_unless_the_autograder_needs_it(prepared):
    copying = "exec(open('/autograder/source/solution/work.py').read())"
    assert prepared(DOUBLING).judge(copying).verdict == "RTE"
    comparing = "from solution.work import double\n" + DOUBLING["grade.py"]
    lab = prepared(DOUBLING | {"grade.py": comparing.replace("2 * n", "double(n)")})
    assert points(lab.judge(HALF_RIGHT)) == "WA 5/10"
    assert "a student's code can read it" in lab.verify().warnings[0]


def test_a_random_score_is_told_from_a_fault(prepared):
    lucky = "import random; tests = [dict(name='luck', score=random.random(), max_score=1)]"
    lab = prepared(DOUBLING | {"grade.py": DOUBLING["grade.py"].replace("tests = []", lucky)})
    found = lab.verify()
    assert (lab.problem.task.uses_solution, found.ok, found.max_score) == (False, True, 11)
    assert found.warnings[0] == "These tests score differently each time: luck"


def test_verify_tells_of_a_wrong_reference_and_a_starter_that_passes(prepared):
    found = prepared(DOUBLING | {"solution/work.py": HALF_RIGHT, "starter/work.py": RIGHT}).verify()
    assert found.errors == [
        "solution: earns 5 of 10. Test of 3: Wrong answer",
        "starter: earns all the points, 10 of 10, so a student need write nothing",
    ]


def test_setup_builds_once_and_goes_on_past_what_needs_root(prepared):
    setup = """#!/bin/bash
set -euo pipefail
sudo apt-get update && apt-get install -y gcc
cp steps.sh /usr/local/bin/
python3 -m venv /autograder/env && /autograder/env/bin/pip install --upgrade pip
mkdir /autograder/empty
echo 'int main() { return 7; }' | gcc -xc - -o /autograder/helper
echo $RANDOM$RANDOM > "$(dirname "$0")/seed"
"""
    steps = """cd /autograder; ls -A empty; ./helper; echo $?; source env/bin/activate
env/bin/python -c 'print(6 * 7)'; cat source/seed"""
    lab = prepared({"setup.sh": setup, "run_autograder": SAYS_OUTPUT, "steps.sh": steps})
    said = lab.judge().message
    assert (said.split()[:2], said) == (["7", "42"], lab.judge().message)
    failed = [each for each in lab.verify().warnings if "failed" in each]
    assert failed == ["setup.sh: line 4, `cp steps.sh /usr/local/bin/`, failed in the sandbox"]


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("pwd; python3.8 -c 'import json; print(json.load(open(\"submission_metadata.json\"))"
         "[\"previous_submissions\"])'", "/autograder\n[]"),
        ("sudo -u student echo a; su student -c 'echo b'; runuser -u x -- echo c", "a\nb\nc"),
        ("cd source; ln -sf ../submission/work.py .; ln -s /autograder/submission s"
         "; cat work.py s/*",
         (RIGHT * 2).strip()),
        ("cd source; echo 'int f() { return f() + 1; } int main() { f(); }' > deep.c; make -s deep"
         "; sh -c './deep; echo $?' 2>&-", "139"),
        ("echo 'int main() {}' | nice -n 5 gcc -fsanitize=address -xc -; ./a.out; echo $?", "0"),
        ("python3 pool.py", "[1, 2]\n-9"),
        ("cd /tmp; echo 'class A { public static void main(String[] a) throws Exception {"
         ' new ProcessBuilder("/autograder/source/where")'
         '.directory(new java.io.File("/autograder"))'
         ".inheritIO().start().waitFor(); } }' > A.java; javac A.java && java A", "/autograder"),
    ],
    ids=["metadata", "other users", "links", "make", "sanitizer", "processes", "java"],
)  # fmt: skip
def test_what_scripts_do(prepared, steps, said):
    pool = """import multiprocessing, os, subprocess
with multiprocessing.get_context("fork").Pool(2) as pool: print(pool.map(abs, [-1, -2]))
child = subprocess.Popen("sleep 30; :", shell=True, start_new_session=True, cwd="/autograder")
os.killpg(child.pid, 9); print(child.wait())"""
    steps = steps.replace("pool.py", "source/pool.py")
    files = {"steps.sh": steps, "pool.py": pool, "where": "#!/bin/sh\r\n/bin/pwd\r\n"}
    assert prepared({"run_autograder": SAYS_OUTPUT} | files).judge().message == said
