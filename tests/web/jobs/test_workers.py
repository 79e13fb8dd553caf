from sqlalchemy import delete

from judge.languages import builtin_offers
from tests.clock import advance_clock
from tests.web.harness import Worker, on_both_databases, words
from web.jobs.tables import WorkerRow
from web.jobs.workers import offered_languages


def offered(web):
    with web.db() as db:
        return set(offered_languages(db))


@on_both_databases
def test_languages_are_the_live_workers_else_the_last_seen_else_built_in(web):
    web.change(delete(WorkerRow))
    assert offered(web) == {offer.id for offer in builtin_offers()}
    Worker(web.app, "first", ["c"]).announce()
    second = Worker(web.app, "second", ["python3"]).announce()
    assert offered(web) == {"c", "python3"}
    advance_clock(minutes=10)
    second.announce()
    assert offered(web) == {"python3"}
    Worker(web.app, "second", []).announce(slots=0)
    assert offered(web) == {"python3"}
    advance_clock(minutes=10)
    Worker(web.app, "first", ["c"]).announce()
    advance_clock(minutes=10)
    assert offered(web) == {"c"}


def test_the_public_page_says_how_each_language_runs(web):
    page = words(web.visitor.get("/languages"))
    for part in ("version 12.3", "build -O2", "./run", "Time × 2.5, memory + 16 MiB"):
        assert part in page


def test_staff_see_each_workers_state_and_layers(web, staff):
    page = words(staff.get("/staff/workers"))
    assert "bench-1 Live" in page
    assert "seccomp on landlock off namespaces off" in page
    advance_clock(minutes=1)
    page = words(staff.get("/staff/workers"))
    assert "bench-1 Silent" in page
    assert "No worker is running" in page


def test_only_stored_files_are_served_to_workers(web):
    for name in ("0" * 64, "..", "..%2Fcookie-key"):
        assert web.worker.get(f"files/{name}").status_code == 404
