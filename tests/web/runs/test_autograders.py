"""Running an autograder's visible tests, on a real worker."""

import pytest

from judge.protocol import Claim, CustomRunKind
from judge.worker.process import WorkerProcess
from tests.judge.autograders.packages import DOUBLING, HALF_RIGHT, Prepared, write
from tests.web.harness import words
from tests.web.runs.conftest import InProcessClient
from tests.web.runs.steps import address

HIDING = DOUBLING["grade.py"].replace(
    "json.dump(dict(",
    'tests[1] |= dict(visibility="after_due_date", output="kumquat")\n'
    'print("kumquat")\n'
    'json.dump(dict(output="Well tried", ',
)


@pytest.fixture
def add(web, machine, tmp_path):
    def add(settings):
        files = DOUBLING | {"grade.py": HIDING, "adjudge.yaml": settings}
        problem = Prepared(machine, web.site.store, write(tmp_path / "sum", files)).problem
        web.add_problem(**{name: value for name, value in problem if name != "slug"})

    return add


def start(person, source):
    return person.post("/problems/sum/tries", kind="samples", language="python3", source=source)


def finish(web, machine, person, started):
    claim = Claim(worker=web.worker.name, languages=web.worker.languages, takes_projects=True)
    WorkerProcess(machine, InProcessClient(web.worker), claim).do_custom_runs(list(CustomRunKind))
    return words(person.get(address(started)))


def test_its_author_must_allow_it(add, ada):
    add("time_limit: 20")
    assert "Run the visible tests" not in words(ada.get("/problems/sum"))
    assert "run only when you submit" in words(start(ada, HALF_RIGHT))


def test_a_run_shows_only_what_is_visible(web, machine, add, ada):
    add("test_runs: true")
    assert "Run the visible tests" in words(ada.get("/problems/sum"))
    shown = finish(web, machine, ada, start(ada, HALF_RIGHT))
    assert all(text in shown for text in ("Passed 1 of 1 visible test", "5 / 5", "Well tried"))
    assert "of 3" not in shown and "kumquat" not in shown
    assert "/submissions/" not in ada.get("/submissions").text


def test_a_run_with_no_results_keeps_back_what_was_printed(web, machine, add, ada):
    add("test_runs: true")
    shown = finish(web, machine, ada, start(ada, "print('kum' + 'quat'); exit()"))
    assert "gave no marks" in shown and "kumquat" not in shown
