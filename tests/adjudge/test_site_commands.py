"""`serve`, `worker` and `submit`: the whole way of a submission, between real processes."""

import os
import re
import signal
import socket
import sqlite3
from contextlib import closing

import pytest

from tests.adjudge.solutions import ALWAYS_NIE, accepted
from tests.running_site import RunningSite, only_languages, started
from tests.servers import descendants, is_alive, wait_until

# Right, but slow enough to be caught in the middle.
DAWDLING = "import time; time.sleep(0.1)\n" + accepted("boardcovering", ".py").read_text()


@pytest.fixture
def new_site(tmp_path):
    return RunningSite(tmp_path)


def wait_for_second_test(site, submission):
    wait_until(lambda: site.call(f"submissions/{submission}")["tests"], "a test's result")
    assert site.call(f"submissions/{submission}")["state"] == "running"


def test_ctrl_c_leaves_no_process_and_a_restart_finishes_the_work(new_site, tmp_path):
    with new_site.serving() as site:
        interrupted = site.submit("boardcovering", "python3", DAWDLING)
        wait_for_second_test(site, interrupted)
        processes = descendants(site.process.pid)
    assert site.process.returncode == 0
    assert processes and not any(map(is_alive, processes))

    with closing(sqlite3.connect(site.data_dir / "adjudge.sqlite3")) as db:
        assert db.execute("SELECT attempt FROM judgings").fetchall() == [(1,)]  # No slot retook it.

    with new_site.serving("--workers", 0):
        assert site.call(f"submissions/{interrupted}")["state"] == "queued"
        settings = {"server_url": site.url, "languages_file": only_languages(tmp_path, "python3")}
        with started(["worker", "--data", site.data_dir], site.log, **settings):
            assert site.result(interrupted)["verdict"] == "AC"
    assert "Traceback" not in site.log.read_text()


def test_a_killed_worker_is_replaced_and_nothing_outlives_a_killed_server(new_site):
    with new_site.serving("--workers", 1) as site:
        judging_machine = descendants(site.process.pid)[0]
        os.kill(descendants(judging_machine)[0], signal.SIGKILL)
        assert site.result(site.submit("boardcovering", "python3", ALWAYS_NIE))["verdict"] == "WA"
        assert "starting it again" in site.log.read_text()

        processes = descendants(site.process.pid)
        site.process.kill()
        wait_until(lambda: not any(map(is_alive, processes)), "the orphans to end")


def test_the_first_start_prints_a_password_once(new_site):
    for _ in range(2):
        arguments = ["serve", "--data", new_site.data_dir, "--port", new_site.port, "--workers", 0]
        starts = new_site.log.read_text().count("ready") if new_site.log.exists() else 0
        with started(arguments, new_site.log):
            wait_until(lambda n=starts: new_site.log.read_text().count("ready") > n, "the site")
            [password] = re.findall(r"password (\S+)", new_site.log.read_text())
            assert new_site.log_in("admin", password)


def test_serve_names_what_stops_it(adjudge):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = adjudge("serve", "--port", taken.getsockname()[1])
    assert (done.returncode, "--port" in done.stderr) == (2, True)
    for setting in ("database_url", "broker_url"):
        done = adjudge("serve", "--port", 0, "--data", "site", **{setting: "what://"})
        assert (done.returncode, setting.upper() in done.stderr) == (2, True)


def test_a_worker_names_what_it_lacks(adjudge, site):
    done = adjudge("worker")
    assert (done.returncode, "ADJUDGE_WORKER_TOKEN" in done.stderr) == (2, True)
    done = adjudge("worker", "--data", site.data_dir, server_url=site.url, worker_token="wrong")
    assert (done.returncode, "token is wrong" in done.stderr) == (2, True)


def test_submit_follows_the_verdict(adjudge, site, tmp_path):
    def submit(*arguments, token=site.admin_token):
        return adjudge("submit", *arguments, server_url=site.url, token=token)

    (tmp_path / "old.cpp").write_bytes(b"// \xbf\r\n" + accepted("boardcovering").read_bytes())
    (tmp_path / "nie.py").write_text(ALWAYS_NIE)
    done = submit("boardcovering", "old.cpp", "--json")
    assert (done.returncode, done.json["verdict"]) == (0, "AC")
    assert done.json == site.call(f"submissions/{done.json['id']}")
    done = submit("boardcovering", "nie.py")
    assert (done.returncode, "WA (Wrong answer)" in done.stdout) == (1, True)
    done = submit("chess", "nie.py")
    assert (done.returncode, "chess" in done.stderr) == (2, True)
    for place in ("contest", "assignment"):
        done = submit("boardcovering", "nie.py", f"--{place}", 999)
        assert (done.returncode, f"no such {place}" in done.stderr) == (2, True)
    done = submit("boardcovering", "nie.py", token="")
    assert (done.returncode, "ADJUDGE_TOKEN" in done.stderr) == (2, True)
    done = submit("boardcovering", "nie.py", "--server", site.url.removeprefix("http://"))
    assert (done.returncode, "must start with http://" in done.stderr) == (2, True)


def test_run_and_submit_take_a_folder(adjudge, site, tmp_path):
    files = {
        "hw/src/main.cpp": b'#include "all.h"',
        "hw/include/all.h": accepted("boardcovering").read_bytes(),
        "hw/.git/HEAD": b"",
        "hw/report.pdf": b"%PDF-",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    for command in ("run", "submit"):
        done = adjudge(
            command, "boardcovering", "hw", "--json", server_url=site.url, token=site.admin_token
        )
        assert (done.json["verdict"], "Left out: .git/." in done.stderr) == ("AC", True)


def test_a_lost_password_is_set_from_the_servers_shell(adjudge, site):
    site.add_user("forgetful")
    for name, typed, status in [
        ("nobody", "", 2),
        ("Forgetful", "x\n", 2),
        ("forgetful", "a new one\n", 0),
    ]:
        assert (
            adjudge("password", name, "--data", site.data_dir, typed=typed * 2).returncode == status
        )
    assert site.log_in("forgetful", "a new one")
