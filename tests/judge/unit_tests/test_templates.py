"""The templates that a lecturer starts from are sound assignments."""

import subprocess
import sys

import pytest

from problems.starter import starter_files
from tests.compiled_assignments import judge
from tests.judge.autograders.packages import write
from web.authoring.editor.assignment import templates

AT_HOME = {"pytest": [sys.executable, "-m", "pytest"], "c": ["make", "test"]}


@pytest.mark.parametrize("name", templates())
def test_a_template_marks_its_reference_and_its_starter(workshop, tmp_path, name):
    files = templates()[name].files
    problem = workshop.load(files)
    groups = [(group.name, len(group.members), group.max_score) for group in problem.root.members]
    assert groups == [("visible", 2, 2), ("hidden", 1, 2)]
    [path] = problem.required_files
    for folder, score in (("solution", 4), ("starter", 0)):
        assert judge(workshop, problem, {path: files[f"{folder}/{path}"]}).score == score

    if name in AT_HOME:
        given = {p: workshop.store.read(d).decode() for p, d in starter_files(problem).items()}
        home = write(tmp_path / "home", given | {path: files[f"solution/{path}"]})
        printed = subprocess.check_output(AT_HOME[name], cwd=home, text=True)
        assert "2 passed" in printed or "\nok 2 - " in printed
