import io
import zipfile

from judge.protocol import DEFAULT_LEASE_S, PREFIX
from judge.queue import PROBLEM_JOBS
from problems.groups import map_tests
from tests.clock import advance_clock
from tests.web.forms import fields, save, send, zipped
from tests.web.harness import Worker, at_once, on_both_databases, words
from tests.web.questions import agree
from web.authoring.tables import Change, ProblemJob
from web.catalog.tables import ProblemRecord, ProblemVersion

CHECKER = {"checker_files": {"check.py": b"exit(42)\n"}, "protocol": "kattis"}
TESTS = {"1.in": "1 2\n", "1.out": "3\n"}
NEEDS_WORKER = {"1.in": "1 2\n", "solution.py": "print(3)\n", "config.yaml": "time: 1s\n"}


def upload(staff, files, name="sum.zip", **more):
    package = (io.BytesIO(zipped(files)), name)
    response = agree(staff, staff.post("/staff/problems/import", package=package, **more))
    return staff.get(response.location, follow_redirects=True) if response.location else response


def claim(worker):
    return worker.post("chores/claims", {"worker": worker.name}).json


def tell(worker, job, action, **body):
    route = f"chores/{job['chore_id']}/{action}"
    return worker.post(route, {"attempt": job["attempt"], **body}).status_code


def prepare(web, job, worker=None):
    """Answers every open test with 3."""
    store = web.site.store
    answered = {"answer": store.add(b"3\n"), "needs_answer": False}
    problem = store.read_problem(job["problem_version"])
    root = map_tests(problem.root, lambda t: t.model_copy(update=answered) if t.needs_answer else t)
    samples = tuple(
        sample.model_copy(update={"output": sample.output or answered["answer"]})
        for sample in problem.samples
    )
    version = store.add_problem(problem.model_copy(update={"root": root, "samples": samples}))
    return tell(worker or web.worker, job, "report", report={"prepared": version})


def test_every_fault_of_an_upload_is_shown_and_nothing_changes(web, staff):
    files = {"problem.yaml": "limits: {memory: lots}\nodd: 1\n", "data/secret/1.in": "1\n"}
    page = upload(staff, files, "broken.zip")
    assert page.status_code == 400
    for part in ("broken.zip was not imported", "problem.yaml", "data/secret/1.in", "Warnings"):
        assert part in words(page)
    assert (len(web.rows(ProblemRecord)), web.rows(Change)) == (1, [])
    assert not list(web.site.store.root.glob(".partial-*"))


def test_only_staff_may_send_a_large_file(staff, ada, current):
    files = {"1.in": "7" * (5 << 20), "1.out": "1\n"}
    assert upload(ada, files).status_code == 403
    assert "Imported as a new problem" in words(upload(staff, files, slug="Big"))
    assert current("big").is_prepared


@on_both_databases
def test_importing_a_slug_again_makes_a_version_that_can_be_undone(web, staff, ada, current):
    first = current()
    ada.submit()
    page = words(upload(staff, TESTS))
    assert "The site had sum already, so the import is its version 2" in page
    assert "another version of this problem: 1 submission" in page
    assert "Imported from sum.zip by coach" in words(staff.get("/problems/sum/versions"))
    [record] = web.rows(ProblemRecord)
    assert record.published
    restore = "/problems/sum/versions/1/restore"
    assert staff.post(restore, replaces="0" * 64).status_code == 409
    assert staff.post(restore, replaces=record.version).status_code == 303
    assert current() == first
    assert [job.state for job in web.rows(ProblemJob)] == ["cancelled", "queued"]


@on_both_databases
def test_a_change_waits_for_a_worker_and_shows_its_progress(web, staff, create, current):
    web.worker.announce(slots=0)
    page = create(test_0_answer="", solution="print(3)", solution_language="python3")
    assert "Waiting for a worker" in words(page)
    job = claim(web.worker.announce())
    assert tell(web.worker, job, "heartbeat", step="Solving sample/1") == 204
    assert "Solving sample/1" in words(staff.get(page.request.path))
    assert tell(web.worker, job, "report", report={"prepared": job["problem_version"]}) == 400
    assert current("twice") is None
    assert prepare(web, job) == prepare(web, job) == 204
    assert web.site.store.read(current("twice").samples[0].output) == b"3\n"
    assert claim(web.worker)["kind"] == "bench"


def test_answers_that_a_checker_did_without_are_never_compared_as_empty(web, create, edit, current):
    create(test_0_answer="", **CHECKER)
    prepare(web, claim(web.worker))
    assert current("twice").tests[0].answer is None
    assert "Add a model solution first" in words(edit("twice", mode="tokens"))
    edit("twice", solution="print(3)", solution_language="python3")
    assert web.site.manifest(web.rows(Change)[-1].proposed).tests[0].needs_answer


def test_a_refused_edit_changes_nothing_and_loses_nothing(web, staff, edit, current):
    before = current()
    path = edit(statement="New words", **CHECKER).request.path
    tell(web.worker, claim(web.worker), "report", report={"failure": "check.py: error <here>"})
    page = staff.get(path)
    assert "check.py: error <here>" in words(page)
    assert (current(), len(web.rows(ProblemVersion))) == (before, 1)
    assert fields(page).values["statement"] == ["New words"]
    save(staff, page)
    prepare(web, claim(web.worker))
    assert web.site.store.read(current().checker.programs[0].files["check.py"]) == b"exit(42)\n"


@on_both_databases
def test_of_two_changes_in_flight_neither_undoes_the_other(web, staff, edit, current):
    paths = [edit(title="Edited", **CHECKER), upload(staff, NEEDS_WORKER)]
    workers = [web.worker, Worker(web.app, "bench-2")]
    jobs = [claim(worker) for worker in workers]
    at_once(*(lambda job=job: prepare(web, job) for job in jobs))
    outcomes = [change.outcome for change in web.rows(Change)]
    assert sorted(outcomes) == ["applied", "overtaken"]
    assert "would undo" in words(staff.get(paths[outcomes.index("overtaken")].request.path))
    assert current().title == ["Edited", "sum"][outcomes.index("applied")]


def test_a_conflicting_change_is_applied_only_on_request(web, staff, edit, current):
    stale = staff.get("/problems/sum/edit")
    path = upload(staff, NEEDS_WORKER).request.path
    edit(title="Theirs")
    prepare(web, claim(web.worker))
    page = save(staff, stale, title="Mine")
    assert "would undo" in words(page)
    assert current().title == "Theirs"
    save(staff, page, replaces=web.rows(ProblemRecord)[0].version)
    assert current().title == "Mine"
    staff.post(path, replaces=web.rows(ProblemRecord)[0].version)
    assert claim(web.worker)["kind"] == "bench"
    prepare(web, claim(web.worker))
    assert current().title == "sum"


@on_both_databases
def test_a_lost_job_is_queued_again_and_at_last_fails(web, staff):
    path = upload(staff, NEEDS_WORKER).request.path
    assert tell(web.worker, claim(web.worker), "release") == 204
    for _ in range(3):
        advance_clock(seconds=3)
        assert web.wake_ups() == {PROBLEM_JOBS: 1}
        job = claim(web.worker)
        advance_clock(seconds=DEFAULT_LEASE_S + 1)
        web.expire_leases()
        web.worker.announce()
        assert prepare(web, job) == 409
    assert "interrupted 3 times" in words(staff.get(path))


def test_a_machine_takes_one_job_of_each_kind(web, staff):
    for slug in ("a", "b"):
        upload(staff, TESTS, slug=slug)
    for slug in ("c", "d"):
        upload(staff, NEEDS_WORKER, slug=slug)
    assert [claim(web.worker)["kind"] for _ in range(2)] == ["bench", "prepare"]
    assert claim(web.worker) is None


@on_both_databases
def test_a_job_is_left_to_a_live_worker_with_the_jurys_language(web, staff):
    lacking = Worker(web.app, "lacking", ["c"]).announce()
    upload(staff, NEEDS_WORKER, slug="a")
    upload(staff, TESTS, slug="b")
    assert claim(lacking)["kind"] == "bench"
    assert claim(lacking) is None
    assert tell(web.worker, claim(web.worker), "release") == 204
    web.worker.announce(slots=0)
    assert claim(lacking)["kind"] == "prepare"  # Its refusal will name the language.


def test_a_workers_upload_must_match_its_digest(web):
    client, digest = web.app.test_client(), "0" * 64
    response = client.put(f"{PREFIX}/files/{digest}", data=b"other", headers=web.worker.headers)
    assert response.status_code == 400
    assert digest not in web.site.store


def test_publishing_asks_unless_verification_passed(web, staff, ada):
    staff.post("/problems/sum/unpublish")
    assert ada.get("/problems/sum").status_code == 404
    assert "has not run" in words(staff.post("/problems/sum/publish"))
    for ok, question in ((False, "failed on this version"), (True, "")):
        for _ in range(2):
            staff.post("/problems/sum/bench")
        assert "has not finished" in words(staff.post("/problems/sum/publish"))
        tell(web.worker, claim(web.worker), "report", report={"verification": {"ok": ok}})
        assert question in words(staff.post("/problems/sum/publish"))
        assert web.rows(ProblemRecord)[0].published is ok
    assert len(web.rows(ProblemJob)) == 2


def test_the_verification_page_shows_every_part_of_a_report(web, staff):
    slow = {"path": "slow.py", "expected": "accepted", "ok": False, "verdict": "TLE"}
    found = {
        "ok": False,
        "errors": ["slow.py: <b>too slow</b>"],
        "solutions": [slow | {"slowest_ms": 1500, "limit_ms": 1000}],
        "validators": [{"path": "valid.py", "ok": False, "inputs": 2, "rejected": ["secret/9"]}],
        "checker_cases": [{"name": "invalid_output/1", "valid": False, "ok": True}],
        "mutants_tried": 9,
        "accepted_mutants": [{"test": "secret/1", "change": "a number made nan", "excerpt": "nan"}],
    }
    staff.post("/problems/sum/bench")
    tell(web.worker, claim(web.worker), "report", report={"verification": found})
    page = staff.get("/problems/sum/bench")
    assert 'aria-label="150% of the limit"' in page.text
    for part in ("<b>too slow</b>", "1.5 s of 1 s", "Rejects secret/9", "1 of 1 hold", "made nan"):
        assert part in words(page)


def test_the_download_imports_again(web, staff, current):
    content = staff.get("/problems/sum/package.zip?anyway=1", buffered=True).data
    assert "problem.yaml" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    send(staff, "/staff/problems/import", package={"sum.zip": content}, slug="copy")
    assert current("copy").tests[-1].input == current().tests[-1].input
