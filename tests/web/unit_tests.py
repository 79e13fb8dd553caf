"""Plays a worker's part for pytest assignments, without running anything."""

import io
import re
import zipfile

from judge.unit_tests.grouping import group_tests
from tests.web.authoring.test_changes import claim, tell


def prepare_all(web, failure=""):
    """Finds the tests by their `def`. Verification is left unrun."""
    store = web.site.store

    def names(files):
        texts = (store.read(digest).decode(errors="replace") for digest in files.values())
        return [name for text in texts for name in re.findall(r"def (test_\w+)", text)]

    while job := claim(web.worker):
        report = {"failure": failure or "Not run."}
        if job["kind"] == "prepare" and not failure:
            problem = store.read_problem(job["problem_version"])
            task = problem.task.model_copy(update={"is_prepared": True})
            found = {"task": task}
            if task.kind == "unit_tests":
                visible = names(task.visible_files)
                hidden = [f"hidden/{name}" for name in names(task.hidden_files)]
                found["root"] = group_tests(task, visible, hidden)
            report = {"prepared": store.add_problem(problem.model_copy(update=found))}
        assert tell(web.worker, job, "report", report=report) == 204


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {path: archive.read(path).decode() for path in archive.namelist()}
