"""A real worker beside a real site, with faults between them and on the worker's machine."""

import hashlib
import re
import shutil
from contextlib import ExitStack, contextmanager
from uuid import uuid4

import pytest
import urllib3

from judge.protocol import Attempt, Claim
from judge.worker.client import ServerClient, ServerDownError
from tests.proxy import CUT, proxy_to
from tests.running_site import RunningSite, only_languages, started
from tests.servers import free_port, make_certificate, ordinary_users_folder, wait_until

PAGE = b"<html><h1>Please log in</h1></html>"
JSON = b'{"error": "Not found"}'
SUM = {
    "python3": "print(sum(map(int, input().split())))",
    "c": '#include <stdio.h>\nint main() { int a, b; scanf("%d%d", &a, &b); printf("%d", a + b); }',
}


@contextmanager
def site_with_no_worker(folder, **settings):
    (folder / "sum").mkdir()
    for name, text in {"1.in": "1 2\n", "1.out": "3\n", "statement.md": "Add them."}.items():
        (folder / "sum" / name).write_text(text)
    with RunningSite(folder).serving("--workers", 0, **settings) as site:
        with started(["import", "sum", "--data", site.data_dir], site.log) as importing:
            assert importing.wait() == 0, site.log.read_text()
        yield site


@pytest.fixture(scope="module")
def bare_site(tmp_path_factory):
    with site_with_no_worker(tmp_path_factory.mktemp("bare")) as site:
        yield site


@pytest.fixture
def empty_cache(machine, tmp_path):
    """It has only the sandbox's supervisor, which is slow to compile."""
    cache = tmp_path / "cache"
    cache.mkdir()
    for supervisor in machine.cache_dir.glob("supervisor-*"):
        shutil.copy(supervisor, cache)
    return cache


@contextmanager
def worker_of(site, folder, **settings):
    folder.mkdir(exist_ok=True)
    log = folder / "worker.log"
    settings.setdefault("languages_file", only_languages(folder, "python3"))
    assert (site.data_dir / "server-url").read_text() == site.url  # Or it would try port 8000.
    with started(["worker", "--data", site.data_dir, "--workers", 1], log, **settings) as worker:

        def wait_for(words):
            wait_until(lambda: words in log.read_text() or worker.poll() is not None, words)
            assert worker.poll() is None, log.read_text()

        worker.log, worker.wait_for = log, wait_for
        wait_for("Judging 1 at a time")
        yield worker
        assert worker.poll() is None, log.read_text()


def submit_sum(site, language="python3"):
    """Each source is new, so that no build is taken from a cache."""
    comment = "//" if language == "c" else "#"
    return site.submit("sum", language, SUM[language] + f"\n{comment} {uuid4()}")


def live_workers(site):
    headers = {"Authorization": f"Bearer {site.admin_token}"}
    metrics = urllib3.request("GET", f"{site.url}/metrics", headers=headers).data.decode()
    return int(re.search(r"(?m)^adjudge_workers (\d+)", metrics)[1])


def verdict_of_sum(site, language="python3"):
    return site.result(submit_sum(site, language))["verdict"]


@pytest.mark.parametrize("status", [200, 202, 301, 307, 401, 403, 404, 409, 413, 429, 502, 503])
def test_no_answer_of_a_proxy_is_taken_for_the_sites(status):
    with proxy_to(None) as proxy:
        client = ServerClient(lambda: proxy.url, "token")
        for body in (PAGE, JSON, b"[]"):
            proxy.faults = {"": [(status, body)] * 2}
            with pytest.raises(ServerDownError):
                client.post("judgings/1/report", Attempt(attempt=1))
            with pytest.raises(ServerDownError):
                client.claim(Claim(worker="w", languages=[]))


def test_a_worker_outlasts_a_faulty_proxy(bare_site, tmp_path, empty_cache):
    with proxy_to(bare_site.url) as proxy:
        proxy.faults = {
            "/workers": [(404, PAGE), (429, JSON)],
            "/claims": [(200, PAGE), (302, b"")],
            "/files/": [(200, PAGE), CUT, (404, JSON), (200, b"")],
            "/report": [(200, PAGE), (409, JSON), (401, PAGE)],
        }
        with worker_of(bare_site, tmp_path, server_url=proxy.url, cache_dir=empty_cache) as worker:
            assert verdict_of_sum(bare_site) == "AC"
            assert not any(proxy.faults.values())
    log = worker.log.read_text()
    assert (log.count(": AC in"), "answered 404" in log, "Traceback" in log) == (1, True, False)


def test_a_private_authority_is_named_until_it_is_trusted(
    bare_site, adjudge, tmp_path, monkeypatch
):
    certificate, key = make_certificate(tmp_path)
    (tmp_path / "sum.py").write_text(SUM["python3"])
    with proxy_to(bare_site.url, (certificate, key)) as proxy:
        settings = {"server_url": proxy.url, "token": bare_site.admin_token}
        done = adjudge("submit", "sum", "sum.py", **settings)
        assert (done.returncode, "SSL_CERT_FILE" in done.stderr) == (2, True)
        with worker_of(bare_site, tmp_path, server_url=proxy.url) as worker:
            worker.wait_for(f"The certificate of {proxy.url} was refused")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with worker_of(bare_site, tmp_path, server_url=proxy.url):
            assert adjudge("submit", "sum", "sum.py", **settings).returncode == 0


def test_a_worker_follows_its_site_to_another_port(tmp_path):
    site = RunningSite(tmp_path)
    with ExitStack() as running:
        with site.serving("--workers", 0, "--host", "0.0.0.0"):
            running.enter_context(worker_of(site, tmp_path))
            assert site.result(site.submit("boardcovering", "python3", "1"))["verdict"] == "WA"
        site.port = free_port()
        site.url = f"http://127.0.0.1:{site.port}"
        with site.serving("--workers", 0):
            assert site.result(site.submit("boardcovering", "python3", "2"))["verdict"] == "WA"


def test_a_damaged_or_unwritable_cache_changes_no_verdict(bare_site, tmp_path, empty_cache):
    with worker_of(bare_site, tmp_path, cache_dir=empty_cache) as worker:
        assert verdict_of_sum(bare_site) == "AC"
        files = empty_cache / "files"
        for content in (b"1 2\n", b"3\n"):
            cached = files / hashlib.sha256(content).hexdigest()
            assert cached.read_bytes() == content
            cached.write_text("7 7\n")
        assert verdict_of_sum(bare_site) == "AC"

        shutil.rmtree(files)
        files.touch()  # Not even root can write in that.
        waiting = submit_sum(bare_site)
        worker.wait_for(f"Nothing can be written in {files}")
        assert bare_site.call(f"submissions/{waiting}")["state"] == "queued"
        files.unlink()
        files.mkdir()
        assert bare_site.result(waiting)["verdict"] == "AC"


@pytest.fixture
def breakable():
    """Languages whose tools stay as they are, and read a folder that the test can spoil."""
    with ordinary_users_folder() as folder:
        folder.chmod(0o755)
        (folder / "flags").write_text("-O0")
        languages = only_languages(folder, "c", "python3")
        with languages.open("a") as file:
            file.write(f'[c]\nflags = ["@{folder}/flags"]\nreadable = ["{folder}"]\n')
            file.write(f'[python3]\nenv = {{PYTHONPATH = "{folder}"}}\nreadable = ["{folder}"]\n')
        yield languages


@pytest.mark.parametrize(
    ("language", "name", "damage"),
    [("c", "flags", "-lmissing"), ("python3", "sitecustomize.py", "import os; os._exit(1)")],
)
def test_a_toolchain_that_breaks_is_never_the_solvers_fault(
    bare_site, tmp_path, breakable, language, name, damage
):
    with worker_of(bare_site, tmp_path, languages_file=breakable) as failing:
        wait_until(lambda: live_workers(bare_site) == 1, "the worker's status")
        breakable.with_name(name).write_text(damage)
        assert verdict_of_sum(bare_site, language) == "JE"
        failing.wait_for(f"{language} has stopped working")

        sound = {"languages_file": only_languages(tmp_path, language)}
        with worker_of(bare_site, tmp_path / "sound", **sound):
            wait_until(lambda: live_workers(bare_site) == 2, "the second worker's status")
            before = failing.log.read_text()
            assert [verdict_of_sum(bare_site, language) for _ in range(2)] == ["AC", "AC"]
            assert failing.log.read_text() == before

        breakable.with_name(name).write_text("")
        failing.wait_for(f"{language} works, and is offered again")
        assert verdict_of_sum(bare_site, language) == "AC"
