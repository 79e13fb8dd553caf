"""Real PostgreSQL and Redis servers on free loopback ports."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg
import redis


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, timeout_s=120, ignoring=()):
    """Returns the condition's first true value. The timeout only ends a test that is stuck."""
    deadline = time.monotonic() + timeout_s
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except ignoring:
            pass
        time.sleep(0.02)
    raise TimeoutError(f"gave up waiting for {what}")


def as_ordinary_user():
    """Arguments for `subprocess` that leave root, if the tests run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@contextmanager
def ordinary_users_folder():
    with tempfile.TemporaryDirectory(prefix="adjudge-test-") as folder:
        if user := as_ordinary_user():
            os.chown(folder, user["user"], user["group"])
        yield Path(folder)


@contextmanager
def running(command, stop_signal=signal.SIGTERM, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop_signal)


@contextmanager
def postgres_server():
    debian_builds = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = Path(debian_builds[-1] if debian_builds else shutil.which("initdb")).parent
    port = free_port()
    with ordinary_users_folder() as folder:
        options = {"cwd": folder, "stderr": subprocess.DEVNULL, **as_ordinary_user()}
        create = ["-D", "data", "-U", "adjudge", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run(
            [programs / "initdb", *create], stdout=subprocess.DEVNULL, check=True, **options
        )
        serve = ["-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        with running([programs / "postgres", *serve], signal.SIGINT, **options):
            url = f"postgresql://adjudge@127.0.0.1:{port}/postgres"
            connection = wait_until(
                lambda: psycopg.connect(url), "PostgreSQL", ignoring=psycopg.OperationalError
            )
            connection.close()
            yield url


@contextmanager
def redis_server():
    port = free_port()
    with running(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]):
        url = f"redis://127.0.0.1:{port}/0"
        with redis.Redis.from_url(url) as client:
            wait_until(client.ping, "Redis", ignoring=redis.ConnectionError)
        yield url
