"""Small autograders, and what a run of one leaves."""

from judge.autograders.running import AutograderRun
from judge.compiling.program import Source
from judge.engine import judge_source, prepare_problem, verify_problem
from judge.sandbox.command import Measurement, Refusal, Stop
from problems.package import read_package

RESULTS = "/autograder/results/results.json"
RIGHT, HALF_RIGHT = "def double(n): return 2 * n\n", "def double(n): return n * n\n"
DOUBLING = {
    "setup.sh": "#!/bin/bash\napt-get install -y python3 python3-pip\n",
    "run_autograder": """#!/usr/bin/env bash
cp /autograder/submission/work.py /autograder/source/
cd /autograder/source
python grade.py
""",
    "grade.py": f"""import json, work
tests = []
try:
    for n in (2, 3):
        tests.append(dict(name=f"of {{n}}", score=5 * (work.double(n) == 2 * n), max_score=5))
except ArithmeticError:
    pass
json.dump(dict(tests=tests), open("{RESULTS}", "w"))
""",
    "solution/work.py": RIGHT,
}


def finished_run(results, printed=b""):
    measurement = Measurement(0, Stop.NONE, Refusal.NONE, 5000, 9000, 2048, 0)
    return AutograderRun(
        measurement, results.encode() if isinstance(results, str) else results, printed
    )


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


class Prepared:
    def __init__(self, machine, store, path):
        self._machine, self._store = machine, store
        self.problem = prepare_problem(machine, read_package(path, store).problem, store)

    def judge(self, work=RIGHT, name="work.py"):
        source = Source((self.problem.languages or ("python3",))[0], {name: work.encode()})
        return judge_source(self._machine, self.problem, self._store, source)

    def verify(self):
        return verify_problem(self._machine, self.problem, self._store)
